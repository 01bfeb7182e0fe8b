import { type FunctionPlan, fieldsOf, isCall, type Plan, tupleWithin } from "../../core/index.ts";
import type { Partitioning } from "./flist.ts";

/** Operators whose tuples each take their attributes from one tuple of the first argument, unless they drop them. */
const KEEP_FIRST = [
  ...["feed", "consume", "tconsume", "filter", "head", "sort", "sortby", "sortbyh", "rdup", "krdup", "rduph"],
  ...["project", "feedproject", "remove", "extend", "extendstream", "loopjoin"],
  ...["semijoin", "antijoin", "markjoin", "injoin", "leftouterjoin"],
];
const KEEP_BOTH = ["product", "hashjoin", "mergejoin", "sortmergejoin", "symmjoin", "innerjoin"];
/** These keep the attributes in their first list, and may define others of the same names as those they drop. */
const KEEP_LISTED = ["projectextend", "projectextendstream", "groupby", "groupby2"];

export const partitioningBy = (attribute: string | undefined, parts: number, servers: number): Partitioning => ({
  attribute,
  modulus: parts % servers === 0 ? servers : parts,
});

/** A map leaves its output on the server of its input, but the key may be gone or have another name. */
export function partitioningAfter(fn: FunctionPlan, inputs: readonly (Partitioning | undefined)[]) {
  const after = inputs.map((input, i) => {
    const follow = (plan: Plan): string | undefined =>
      plan.kind === "parameter" && plan.parameter === fn.parameters[i] ? input?.attribute : keyOf(plan, follow);
    return input && { modulus: input.modulus, attribute: follow(fn.body) };
  });
  return after.find((each) => each?.attribute) ?? after[0];
}

const namesOf = (plan: Plan): string[] => fieldsOf(tupleWithin(plan.type))?.map(([name]) => name) ?? [];

function keyOf(plan: Plan, keyOfInput: (input: Plan) => string | undefined): string | undefined {
  if (plan.kind !== "call" || plan.args.length === 0) return undefined;
  const [first, second] = plan.args;
  const key = keyOfInput(first);
  if (plan.name === "rename") return key && namesOf(plan)[namesOf(first).indexOf(key)];
  if (KEEP_BOTH.includes(plan.name)) return key ?? keyOfInput(second);
  const isListed =
    second?.kind === "list" && second.items.some((item) => item.kind === "identifier" && item.name === key);
  const isKept = isCall(plan, ...KEEP_FIRST) || (isListed && isCall(plan, ...KEEP_LISTED));
  return isKept && namesOf(plan).includes(key ?? "") ? key : undefined;
}
