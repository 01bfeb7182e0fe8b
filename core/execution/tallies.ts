import type { GroupStates } from "../algebra/call.ts";
import type { Tally } from "../algebra/operator.ts";
import { type Plan, samePlan } from "../types/plan.ts";
import type { CodeWriter } from "./code-writer.ts";
import { GroupNumbers } from "./group-numbers.ts";
import type { Kernel } from "./kernel.ts";
import type { Loop, LoopText } from "./loops.ts";

/** A tally of `value`, or of the rows themselves, over the rows that meet `condition`. */
export interface TallyRequest {
  readonly tally: Tally;
  readonly condition: Plan | undefined;
  readonly value: Plan | undefined;
}

/** The numbers below are positions in a group's record. */
interface Section {
  readonly condition: Plan | undefined;
  readonly rows: number;
  readonly values: TalliedValue[];
}

interface TalliedValue {
  readonly plan: Plan;
  /** Counting undefined values rather than defined ones costs nothing where there are none. */
  readonly undefinedCount: number;
  readonly steps: { readonly tally: Tally; readonly state: number }[];
}

const same = (a: Plan | undefined, b: Plan | undefined): boolean => (a && b ? samePlan(a, b) : a === b);

/** Runs many tallies in one loop, in which equal conditions, values and steps are computed once. */
export class Tallies {
  /** All that the loop evaluates. */
  readonly plans: Plan[] = [];
  readonly #initial: number[] = [];
  readonly #sections: Section[] = [];
  readonly #results: { tally: Tally; rows: number; undefinedCount?: number; state?: number }[];

  constructor(requests: readonly TallyRequest[]) {
    this.#results = requests.map((request) => this.#place(request));
  }

  start(kernel: Kernel): GroupStates {
    const numbers = new GroupNumbers(this.#initial);
    return {
      add: (batch, groups, groupCount) => {
        kernel.run(
          groupCount === 1 ? this.#oneGroup : this.#manyGroups,
          [batch],
          batch.length,
          numbers.reach(groupCount),
          groups,
        );
      },
      finish: (groupCount) =>
        this.#results.map(({ tally, rows, undefinedCount, state }) => {
          const counts = numbers.field(rows, groupCount);
          if (undefinedCount !== undefined) {
            const { data } = numbers;
            const width = this.#initial.length;
            for (let group = 0; group < groupCount; group++) counts[group] -= data[group * width + undefinedCount];
          }
          return tally.finish(state === undefined ? counts : numbers.field(state, groupCount), counts);
        }),
    };
  }

  #place({ tally, condition, value: plan }: TallyRequest) {
    const field = (initial = 0): number => this.#initial.push(initial) - 1;
    const noted = <T extends Plan | undefined>(part: T): T => {
      if (part) this.plans.push(part);
      return part;
    };
    const section = findOrAdd(
      this.#sections,
      (other) => same(other.condition, condition),
      () => ({ condition: noted(condition), rows: field(), values: [] }),
    );
    if (!plan) return { tally, rows: section.rows };
    const value = findOrAdd(
      section.values,
      (other) => samePlan(other.plan, plan),
      () => ({ plan: noted(plan), undefinedCount: field(), steps: [] }),
    );
    const step =
      tally.step &&
      findOrAdd(
        value.steps,
        (other) => other.tally.step === tally.step && other.tally.start === tally.start,
        () => ({ tally, state: field(tally.start) }),
      );
    return { tally, rows: section.rows, undefinedCount: value.undefinedCount, state: step?.state };
  }

  readonly #manyGroups: Loop = {
    name: "many",
    write: (writer) => ({
      row: `const at = groups[i] * ${this.#initial.length}; ${this.#update(writer, (field) => `out[at + ${field}]`)}`,
    }),
  };

  // The record of a single group stays in registers.
  readonly #oneGroup: Loop = {
    name: "one",
    write: (writer): LoopText => ({
      before: this.#initial.map((_, field) => `let n${field} = out[${field}];`).join(" "),
      row: this.#update(writer, (field) => `n${field}`),
      after: this.#initial.map((_, field) => `out[${field}] = n${field};`).join(" "),
    }),
  };

  #update(writer: CodeWriter, number: (field: number) => string): string {
    const sections = this.#sections.map(({ condition, rows, values }) => {
      // All values are computed first: after a store, V8 would read their columns again.
      const computed = values.map(({ plan }, k) => `const x${k} = ${writer.write(plan).text};`);
      const updates = values.map(({ undefinedCount, steps }, k) => {
        const stepped = steps.map(
          ({ tally, state }) => `${number(state)} = ${writer.callable(tally.step as object)}(${number(state)}, x${k});`,
        );
        return `if (x${k} === undefined) ${number(undefinedCount)} += 1; else { ${stepped.join(" ")} }`;
      });
      const test = condition ? `if (${writer.write(condition).text} === true)` : "";
      return `${test} { ${computed.join("\n")} ${number(rows)} += 1; ${updates.join("\n")} }`;
    });
    return sections.join("\n");
  }
}

function findOrAdd<T>(items: T[], fits: (item: T) => boolean, make: () => T): T {
  return items.find(fits) ?? items[items.push(make()) - 1];
}
