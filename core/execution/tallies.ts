import type { RecordTally, Tally } from "../algebra/aggregation.ts";
import type { Batch } from "../columns/batch.ts";
import { type Column, type NumberArray, NumberColumn } from "../columns/column.ts";
import type { Vector } from "../columns/vector.ts";
import { type Plan, samePlan } from "../types/plan.ts";
import type { CodeWriter } from "./code-writer.ts";
import { GroupNumbers } from "./group-numbers.ts";
import type { Kernel } from "./kernel.ts";
import type { Loop, LoopText } from "./loops.ts";

type AnyTally = Tally | RecordTally;

/** A tally of `values`, or of the rows themselves, over the rows that meet `condition`. */
export interface TallyRequest {
  readonly tally: AnyTally;
  readonly condition: Plan | undefined;
  readonly values: readonly Plan[];
}

/** The states of several aggregates. The lists have one item for each aggregate. */
export interface StatesOfSeveral {
  add(batch: Batch, groups: Int32Array, groupCount: number): void;
  merge(states: readonly (readonly Vector[])[], groups: Int32Array, groupCount: number): void;
  stored(groupCount: number): Column[][];
  finish(groupCount: number): Column[];
}

/** `rows`, `skipped` and `fields` are positions in a group's record. */
interface Section {
  readonly condition: Plan | undefined;
  readonly rows: number;
  readonly inputs: Input[];
}

interface Input {
  readonly values: readonly Plan[];
  /** Counting the rows with an undefined value rather than the others costs nothing where there are none. */
  readonly skipped: number;
  readonly states: State[];
}

interface State {
  readonly tally: AnyTally;
  readonly fields: readonly number[];
}

/** Where one request's numbers are. Requests share what they can. */
interface Place {
  readonly tally: AnyTally;
  readonly section: Section;
  readonly input?: Input;
  readonly state?: State | undefined;
}

const isRecord = (tally: AnyTally): tally is RecordTally => Array.isArray(tally.start);
const stepOf = (tally: AnyTally): object | undefined => (isRecord(tally) ? tally.add : tally.step);
const startOf = (tally: AnyTally): readonly number[] => (isRecord(tally) ? tally.start : [tally.start ?? 0]);

const same = (a: Plan | undefined, b: Plan | undefined): boolean => (a && b ? samePlan(a, b) : a === b);
const allSame = <T>(a: readonly T[], b: readonly T[], equal: (a: T, b: T) => boolean): boolean =>
  a.length === b.length && a.every((item, k) => equal(item, b[k]));

/** Runs many tallies in one loop, in which equal conditions, values and steps are computed once. */
export class Tallies {
  /** All that the loop evaluates. */
  readonly plans: Plan[] = [];
  readonly #initial: number[] = [];
  readonly #sections: Section[] = [];
  readonly #places: Place[];

  constructor(requests: readonly TallyRequest[]) {
    this.#places = requests.map((request) => this.#place(request));
  }

  start(kernel: Kernel): StatesOfSeveral {
    const numbers = new GroupNumbers(this.#initial);
    const read = ({ section, input, state }: Place, groupCount: number) => ({
      counts: input
        ? numbers.difference(section.rows, input.skipped, groupCount)
        : numbers.field(section.rows, groupCount),
      fields: state?.fields.map((field) => numbers.field(field, groupCount)) ?? [],
    });
    return {
      add: (batch, groups, groupCount) => {
        const loop = groupCount === 1 ? this.#oneGroup : this.#manyGroups;
        kernel.run(loop, [batch], batch.length, numbers.reachFor(groups, groupCount), groups);
      },
      merge: (states, groups, groupCount) => {
        const columns = states.map((vectors) => vectors.map(numbersOf));
        kernel.run(
          this.#merging,
          [],
          groups.length,
          { numbers: numbers.reachFor(groups, groupCount), columns },
          groups,
        );
      },
      stored: (groupCount) =>
        this.#places.map((place) => {
          const { counts, fields } = read(place, groupCount);
          const layout = isRecord(place.tally) && place.tally.whole ? "int" : "real";
          return [new NumberColumn("int", counts), ...fields.map((field) => new NumberColumn(layout, field))];
        }),
      finish: (groupCount) =>
        this.#places.map((place) => {
          const { counts, fields } = read(place, groupCount);
          const { tally } = place;
          return isRecord(tally) ? tally.finish(fields, counts) : tally.finish(fields[0] ?? counts, counts);
        }),
    };
  }

  #place({ tally, condition, values }: TallyRequest): Place {
    const field = (initial = 0): number => this.#initial.push(initial) - 1;
    const section = findOrAdd(
      this.#sections,
      (other) => same(other.condition, condition),
      () => ({ condition, rows: field(), inputs: [] }),
    );
    for (const plan of [condition, ...values]) if (plan && !this.plans.includes(plan)) this.plans.push(plan);
    if (values.length === 0) return { tally, section };
    const input = findOrAdd(
      section.inputs,
      (other) => allSame(other.values, values, samePlan),
      () => ({ values, skipped: field(), states: [] }),
    );
    const state =
      stepOf(tally) &&
      findOrAdd(
        input.states,
        ({ tally: other }) =>
          stepOf(other) === stepOf(tally) &&
          other.merge === tally.merge &&
          allSame(startOf(other), startOf(tally), Object.is),
        () => ({ tally, fields: startOf(tally).map((start) => field(start)) }),
      );
    return { tally, section, input, state };
  }

  readonly #manyGroups: Loop = {
    name: "many",
    write: (writer) => ({
      row: `const at = groups[i] * ${this.#initial.length};
        ${this.#update(writer, "at + ", (field) => `out[at + ${field}]`)}`,
    }),
  };

  // The numbers of a single group stay in registers, except those that a record's functions change in place.
  readonly #oneGroup: Loop = {
    name: "one",
    write: (writer): LoopText => {
      const inPlace = this.#places.flatMap(({ tally, state }) => (state && isRecord(tally) ? state.fields : []));
      const fields = [...this.#initial.keys()].filter((field) => !inPlace.includes(field));
      return {
        before: fields.map((field) => `let n${field} = out[${field}];`).join(" "),
        row: this.#update(writer, "", (field) => `n${field}`),
        after: fields.map((field) => `out[${field}] = n${field};`).join(" "),
      };
    },
  };

  #update(writer: CodeWriter, offset: string, number: (field: number) => string): string {
    const sections = this.#sections.map(({ condition, rows, inputs }) => {
      // All values are computed first: after a store, V8 would read their columns again.
      const computed = inputs.flatMap(({ values }, k) =>
        values.map((plan, n) => `const x${k}_${n} = ${writer.write(plan).text};`),
      );
      const updates = inputs.map(({ values, skipped, states }, k) => {
        const names = values.map((_, n) => `x${k}_${n}`);
        const steps = states.map(({ tally, fields: [first] }) => {
          const step = writer.callable(stepOf(tally) as object);
          return isRecord(tally)
            ? `${step}(out, ${offset}${first}, ${number(rows)} - ${number(skipped)}, ${names.join(", ")});`
            : `${number(first)} = ${step}(${number(first)}, ${names.join(", ")});`;
        });
        const isUndefined = names.map((name) => `${name} === undefined`).join(" || ");
        return `if (${isUndefined}) ${number(skipped)} += 1; else { ${steps.join(" ")} }`;
      });
      const test = condition ? `if (${writer.write(condition).text} === true)` : "";
      return `${test} { ${computed.join("\n")} ${number(rows)} += 1; ${updates.join("\n")} }`;
    });
    return sections.join("\n");
  }

  /** Numbers that requests share are merged once, from the columns of the first. Its column 0 is its count. */
  readonly #merging: Loop = {
    name: "merge",
    write: (writer): LoopText => {
      const before = ["const { numbers, columns } = out;"];
      const cell = (fits: (place: Place) => boolean, column: number): string => {
        const request = this.#places.findIndex(fits);
        if (request < 0) return "0";
        const name = `m${before.length}`;
        before.push(`const ${name} = columns[${request}][${column}];`);
        return `${name}[i]`;
      };
      const number = (field: number): string => `numbers[at + ${field}]`;
      const sections = this.#sections.map((section) => {
        const inputs = section.inputs.map((input) => {
          const merges = input.states.map((state) => {
            const { tally, fields } = state;
            const merge = writer.callable(tally.merge as object);
            const other = fields.map((_, k) => cell((place) => place.state === state, k + 1)).join(", ");
            const count = `${number(section.rows)} - ${number(input.skipped)}`;
            return isRecord(tally)
              ? `${merge}(numbers, at + ${fields[0]}, ${count}, added, ${other});`
              : `${number(fields[0])} = ${merge}(${number(fields[0])}, ${other});`;
          });
          // Where no request counts the rows, only their difference from the skipped ones is kept right.
          return `{ const added = ${cell((place) => place.input === input, 0)};
            ${number(input.skipped)} += rows - added; if (added > 0) { ${merges.join("\n")} } }`;
        });
        const rows = cell((place) => place.section === section && !place.input, 0);
        return `{ const rows = ${rows}; ${number(section.rows)} += rows; ${inputs.join("\n")} }`;
      });
      return {
        before: before.join(" "),
        row: `const at = groups[i] * ${this.#initial.length}; ${sections.join("\n")}`,
      };
    },
  };
}

/** An undefined number reads as 0, so an undefined state is that of no rows. */
const numbersOf = ({ column }: Vector): NumberArray => (column as NumberColumn).data;

function findOrAdd<T>(items: T[], fits: (item: T) => boolean, make: () => T): T {
  return items.find(fits) ?? items[items.push(make()) - 1];
}
