import { childrenOf, rewrite } from "../../core/host.ts";
import { type Context, declaredBy, describeType, isPure, type Plan, sameType, UserError } from "../../core/index.ts";
import type { Program } from "../program.ts";
import { decodePlan, decodeProgram, decoding } from "./decode-program.ts";

const MOST_PROGRAMS = 256;
/** A larger one is mostly constants, and unlikely to come again. */
const MOST_PROGRAM_BYTES = 64 << 10;

/** A program, with its plan from the first task that has run it. */
export class PreparedProgram {
  #kept: { readonly plan: Plan; readonly context: Context } | undefined;

  constructor(readonly program: Program) {}

  /** Typed and rewritten. */
  planFor(context: Context): Plan {
    if (this.#kept) {
      // What a binding has kept must see this task, and not the one that has ended.
      Object.assign(this.#kept.context, context);
      return this.#kept.plan;
    }
    let hasReadInput = false;
    const { objects } = context;
    const readInput = (name: string): unknown => {
      hasReadInput = true;
      return objects.valueOf(name);
    };
    const watched = new Proxy(objects, {
      get: (_, key: keyof typeof objects) => {
        const member = key === "valueOf" ? readInput : objects[key];
        return typeof member === "function" ? member.bind(objects) : member;
      },
    });
    const own = { ...context, objects: watched };
    const plan = checkedPlan(this.program, own);
    own.objects = objects;
    if (!hasReadInput && isPure(plan) && !needsItsTask(plan, own)) this.#kept = { plan, context: own };
    return plan;
  }
}

/** As the readers of named files do, whose types may differ from task to task. */
const needsItsTask = (plan: Plan, context: Context): boolean =>
  (plan.kind === "call" && declaredBy(plan, context).touches?.session === true) ||
  childrenOf(plan).some((child) => needsItsTask(child, context));

function checkedPlan(program: Program, context: Context): Plan {
  const { type } = program;
  const plan = decoding(() => decodePlan(program, context));
  if (sameType(plan.type, type)) return rewrite(plan, context).plan;
  throw new UserError(`the function gives ${describeType(plan.type)} here, but ${describeType(type)} on the master`);
}

/** The programs that a slot has run last, by their bytes. */
export class PreparedPrograms {
  readonly #programs = new Map<string, PreparedProgram>();

  of(packed: Uint8Array): PreparedProgram {
    if (packed.length > MOST_PROGRAM_BYTES) return new PreparedProgram(decodeProgram(packed));
    const key = Buffer.from(packed.buffer, packed.byteOffset, packed.length).toString("latin1");
    const prepared = this.#programs.get(key) ?? new PreparedProgram(decodeProgram(packed));
    this.#programs.delete(key);
    this.#programs.set(key, prepared);
    if (this.#programs.size > MOST_PROGRAMS) this.#programs.delete(this.#programs.keys().next().value as string);
    return prepared;
  }
}
