// Cuts a job's function loose from the master: whatever it uses from there becomes an input of its tasks.

import { cluster } from "../../cluster/master/cluster.ts";
import { type Expression, encodePlan, inputName, type ProgramInput } from "../../cluster/program.ts";
import {
  type Argument,
  type Call,
  type CallPlan,
  declaredBy,
  describeType,
  type FunctionPlan,
  fieldsOf,
  freeParameters,
  isCall,
  isStream,
  neededByFunction,
  type Plan,
  sameType,
  streamType,
  substitute,
  Table,
  TUPLE_IDS,
  type Type,
  tupleWithin,
  unwrap,
} from "../../core/index.ts";
import type { Piece } from "../../psfs/piece.ts";
import { isStorable } from "../../psfs/piece-writer.ts";
import { flistArgument, piecesOfRows } from "./flist.ts";

type Parameter = FunctionPlan["parameters"][number];

/** Something of the master's that the function uses. */
interface Capture {
  readonly parameter: Parameter;
  readonly form: ProgramInput["form"];
  /** It is the object on the task's own server. */
  readonly isLocal: boolean;
  /** Evaluates it, and gives the pieces for a task of each server. */
  send(input: ProgramInput): (home: number) => readonly Piece[];
}

export interface Shipped {
  /** The function's body, which reads its inputs as objects. */
  readonly plan: Plan;
  readonly expression: Expression;
  /** It reads an object of the server that it runs on. */
  readonly pinned: boolean;
  /** The inputs that follow those for the function's own parameters. */
  capturedOn(home: number): (readonly Piece[])[];
}

export class JobFunction {
  readonly #captures = new Map<unknown, Capture>();
  readonly #outer: ReadonlySet<Parameter>;
  readonly #body: Plan;

  constructor(
    private readonly call: Call,
    readonly plan: FunctionPlan,
  ) {
    this.#outer = freeParameters(plan);
    this.#body = this.#loosen(plan.body);
  }

  /** The attributes of a parameter that it takes to compute those of the result. */
  attributesOf(parameter: Parameter, ofResult: readonly string[] | undefined): string[] | undefined {
    const needed = this.#needed(parameter, ofResult);
    return fieldsOf(tupleWithin(parameter.type))?.flatMap(([name]) => (needed.has(name) ? [name] : []));
  }

  /** Evaluates and sends what the function uses. `forms` says what its own parameters are made of. */
  ship(forms: readonly ProgramInput["form"][], ofResult: readonly string[] | undefined): Shipped {
    const own = this.plan.parameters;
    const captures = [...this.#captures.values()];
    const parameters = [...own, ...captures.map(({ parameter }) => parameter)];
    const formOf = (i: number) => forms[i] ?? captures[i - own.length].form;
    const isCopied = (i: number) => (i < own.length ? forms[i] === "table" : !captures[i - own.length].isLocal);
    const streamed = parameters.filter((parameter, i) => isCopied(i) && this.#isOnlyFed(parameter, ofResult));
    const inputs = parameters.map((parameter, i): ProgramInput => {
      const common = { label: parameter.name, attributes: this.attributesOf(parameter, ofResult) };
      if (streamed.includes(parameter))
        return { ...common, form: "stream", type: streamType(tupleWithin(parameter.type) as Type) };
      return { ...common, form: formOf(i), type: parameter.type };
    });
    const objects = inputs.map(({ type }, i): Plan => ({ kind: "object", name: inputName(i), type }));
    const plan = substitute(this.#body, (part) => {
      const parameter = streamed.find((each) => isFeedOf(part, each)) ?? (part.kind === "parameter" && part.parameter);
      return parameter ? objects[parameters.indexOf(parameter)] : undefined;
    });
    const sent = captures.map((capture, i) => capture.send(inputs[own.length + i]));
    return {
      plan,
      expression: { plan: encodePlan(plan, this.call.context), type: plan.type, inputs },
      pinned: captures.some(({ isLocal }) => isLocal),
      capturedOn: (home) => sent.map((piecesFor) => piecesFor(home)),
    };
  }

  #needed(parameter: Parameter, ofResult: readonly string[] | undefined): Set<string> {
    const fn: FunctionPlan = { ...this.plan, parameters: [parameter], body: this.#body };
    const all = fieldsOf(tupleWithin(this.#body.type))?.map(([name]) => name);
    return neededByFunction(fn, new Set(ofResult ?? all));
  }

  /** A relation that is only ever fed can travel as a stream of the attributes that are read. */
  #isOnlyFed(parameter: Parameter, ofResult: readonly string[] | undefined): boolean {
    if (!this.call.context.registry.hasKind(parameter.type, "REL")) return false;
    const rest = substitute(this.#body, (part) => (isFeedOf(part, parameter) ? this.call.plans.list([]) : undefined));
    return !freeParameters(rest).has(parameter) && !this.#needed(parameter, ofResult).has(TUPLE_IDS);
  }

  #loosen(plan: Plan): Plan {
    return substitute(plan, (part) => {
      const argument = this.call.argumentFor(part);
      if (part.kind === "call" && part.name === "para") {
        const [inner] = part.args;
        return unwrap(inner.type, "flist") ? this.#capture(inner, part.type, this.#distributed) : this.#loosen(inner);
      }
      if (this.#isMasterValue(part)) return this.#capture(part, part.type, this.#value);
      if (part.kind !== "call") return undefined;
      const { touches } = declaredBy(part, this.call.context);
      if (touches?.servers) argument.fail(`${part.name} runs on the master, so a job's function cannot use it`);
      const mayChange = (each: Plan, i: number) =>
        this.call.argumentFor(each).hasKind("REL") && !touches?.reads?.includes(i);
      const changed = part.operator.effects && part.args.some(mayChange);
      if (changed)
        argument.fail(`${part.name} would change a relation, which a job cannot do`, "make a new flist instead");
      if (!part.args.some((each) => this.#isOnlyNamed(each, part))) return undefined;
      const args = part.args.map((each) =>
        each.kind === "object" && this.#isOnlyNamed(each, part)
          ? this.call.plans.identifier(each.name)
          : this.#loosen(each),
      );
      return { ...part, args };
    });
  }

  /** Whether the call takes just the object's name, as for a suffix: a bare name would do, and its value would not. */
  #isOnlyNamed(operand: Plan, parent: CallPlan): boolean {
    if (operand.kind !== "object") return false;
    const { plans } = this.call;
    const accepts = (standIn: Plan): boolean =>
      sameType(plans.typeWith(parent, parent.args.with(parent.args.indexOf(operand), standIn)) ?? [], parent.type);
    const value: Plan = { kind: "parameter", type: operand.type, parameter: { name: "value", type: operand.type } };
    return accepts(plans.identifier(operand.name)) && !accepts(value);
  }

  #isMasterValue(part: Plan): boolean {
    if (part.kind === "object") return true;
    if (part.kind === "parameter") return this.#outer.has(part.parameter);
    // The list form of anything larger than a number or a string is slow, and may not be exact.
    if (part.kind === "constant") return typeof part.value === "object";
    return part.kind === "call" && "field" in part.binding && this.#isMasterValue(part.args[0]);
  }

  #capture(source: Plan, type: Type, make: (argument: Argument, label: string) => Omit<Capture, "parameter">): Plan {
    const name =
      source.kind === "object" ? source.name : source.kind === "parameter" ? source.parameter.name : undefined;
    const key = source.kind === "parameter" ? source.parameter : (name ?? source);
    const parameter = { name: name ?? "a value", type };
    const made = make.call(this, this.call.argumentFor(source), parameter.name);
    const capture = this.#captures.get(key) ?? { ...made, parameter };
    this.#captures.set(key, capture);
    return { kind: "parameter", type, parameter: capture.parameter };
  }

  #value(argument: Argument, label: string): Omit<Capture, "parameter"> {
    const { context } = this.call;
    const { type } = argument;
    if (unwrap(type, "flist"))
      argument.fail(`${label} is an flist`, `para(${label}) gives its data to a job's function`);
    const form = isStream(type) ? "stream" : isStorable(type, context) ? "value" : "table";
    if (form === "table" && !argument.hasKind("REL")) {
      argument.fail(`${label} cannot be sent to the data servers, as a ${describeType(type)} cannot be stored`);
    }
    const value = argument.any();
    return {
      form,
      isLocal: false,
      send(input) {
        const whole = value();
        const isScanned = argument.hasKind("REL") && input.form !== "value";
        // What a query has just computed has a new version each time, but may have the same rows.
        const version = whole instanceof Table && argument.plan.kind === "object" ? whole.version : undefined;
        const [sentType, sent] = isScanned
          ? [streamType(tupleWithin(type) as Type), (whole as Table).scan()]
          : [type, whole];
        const piece = context.use(cluster).broadcast(label, sentType, sent, input.attributes, version);
        return () => [piece];
      },
    };
  }

  #distributed(argument: Argument): Omit<Capture, "parameter"> {
    if ([...freeParameters(argument.plan)].some((parameter) => !this.#outer.has(parameter))) {
      argument.fail("para takes an flist of the master, which cannot depend on the function's parameters");
    }
    const { isFiles, get } = flistArgument(argument, this.call.context);
    return {
      form: isFiles ? "stream" : "value",
      isLocal: !isFiles,
      send() {
        const flist = get();
        return (home) => piecesOfRows(isFiles ? flist.rows : flist.rows.filter((row) => row.home === home));
      },
    };
  }
}

const isFeedOf = (part: Plan, parameter: Parameter): boolean =>
  isCall(part, "feed") && part.args[0].kind === "parameter" && part.args[0].parameter === parameter;
