import { Call, checkingLinkers, Mismatch } from "../algebra/call.ts";
import type { Context } from "../algebra/context.ts";
import type { Operator } from "../algebra/operator.ts";
import { type Span, UserError } from "../errors.ts";
import { blame } from "../execution/blame.ts";
import { admitCall } from "../scopes/access.ts";
import { suggestion } from "../suggest.ts";
import type { CallPlan, Plan } from "./plan.ts";
import { describeType, spelledOut } from "./type.ts";

const MAX_SIGNATURES_SHOWN = 12;

/** The call of the first operator of that name whose type mapping accepts the arguments. */
export function resolveCall(
  name: string,
  args: readonly Plan[],
  context: Context,
  span?: Span,
  nameSpan?: Span,
): CallPlan {
  const types = args.map(({ type }) => type);
  return callOf(name, context.registry.overloads(name, types), args, context, span, nameSpan);
}

/** The call of the first of these operators that accepts the arguments. */
export function callOf(
  name: string,
  candidates: readonly Operator[],
  args: readonly Plan[],
  context: Context,
  span?: Span,
  nameSpan?: Span,
): CallPlan {
  const call = new Call(args, context, context.use(checkingLinkers)(context));
  const mismatches: Mismatch[] = [];
  const { registry } = context;
  const types = args.map(({ type }) => type);
  for (const operator of candidates) {
    if (registry.mistakes(operator, types)) continue;
    try {
      call.operator = operator;
      const binding = operator.bind(call);
      if (!binding) continue;
      const type = spelledOut(binding.type);
      if (registry.mistakes(operator, [type])) continue;
      admitCall(operator, () => registry.isPlugIn(operator));
      return { kind: "call", type, name: operator.name, operator, args, binding, span, nameSpan };
    } catch (error) {
      if (!(error instanceof Mismatch)) throw blame(error, { operator, nameSpan: nameSpan ?? span }, context);
      mismatches.push(error);
    }
  }
  throw explainRefusal(name, args, candidates, mismatches, context, nameSpan ?? span);
}

function explainRefusal(
  name: string,
  args: readonly Plan[],
  candidates: readonly Operator[],
  mismatches: readonly Mismatch[],
  context: Context,
  span: Span | undefined,
): UserError {
  // The overload that got furthest is most likely the one that was meant.
  const progress = ({ plan }: Mismatch): number =>
    plan ? (args.includes(plan) ? args.indexOf(plan) : args.length) : 0.5;
  const best = mismatches.toSorted((a, b) => progress(b) - progress(a))[0];
  const telling = best && (candidates.length === 1 || progress(best) >= 1);
  for (const suspect of telling ? [best.plan] : args) {
    const unknown = suspect && !(telling && !best.isAboutType) && unknownName(suspect, context);
    if (unknown) return unknown;
  }
  if (telling) return new UserError(`${name}: ${best.message}`, { span: best.plan?.span ?? span, hint: best.hint });

  const signatures = candidates.flatMap(({ signature }) => signature);
  const shown = signatures.slice(0, MAX_SIGNATURES_SHOWN).map((signature) => `\n  ${signature}`);
  const more = signatures.length > shown.length ? `\n  and ${signatures.length - shown.length} more` : "";
  const found = args.map(({ type }) => describeType(type)).join(" x ") || "no arguments";
  const hint = mismatches.find((mismatch) => mismatch.hint)?.hint ?? `${name} takes${shown.join("")}${more}`;
  return new UserError(`${name} does not apply to ${found}`, { span, hint });
}

/** The error for a plan that stands where a value belongs, but is a name that means nothing, or a call of one. */
export function unknownName(plan: Plan, { objects, registry }: Context): UserError | undefined {
  if (plan.kind === "identifier") {
    const { name, span } = plan;
    const syntax = registry.syntaxOf(name);
    if (syntax) return new UserError(`${name} is an operator`, { span, hint: `it is written ${syntax.pattern}` });
    const hint = suggestion(name, objects.names()) ?? suggestion(name, registry.operatorNames());
    return new UserError(`there is no object ${name}`, { span, hint });
  }
  const head = plan.kind === "list" ? plan.items[0] : undefined;
  if (head?.kind !== "identifier" || !/^[a-z]/.test(head.name)) return undefined;
  const hint = suggestion(head.name, [...registry.operatorNames(), ...objects.names(), ...registry.typeNames()]);
  return new UserError(`there is no operator, function or type ${head.name}`, { span: head.span ?? plan.span, hint });
}
