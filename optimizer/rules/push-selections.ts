import { type Expression, isVolatile, sizeOf, split, substitute, usesOnly } from "../logical/expressions.ts";
import { linksInputs, mayFail } from "../logical/failure.ts";
import { filter, outputsOf, type Relation } from "../logical/relations.ts";
import type { Rule } from "./rule.ts";

/** Putting definitions in the place of their columns can double an expression at each level. */
const MAX_INLINED_SIZE = 200;

export const mayInline = (original: Expression, inlined: Expression): boolean =>
  !isVolatile(inlined) && sizeOf(inlined) <= sizeOf(original) + MAX_INLINED_SIZE;

interface Passage {
  admits(predicate: Expression): boolean;
  through(predicates: readonly Expression[]): Relation;
}

/** Which predicates can pass the operator, and what it then looks like. */
function passageOf(relation: Relation): Passage | undefined {
  const below = (input: Relation, admits: Passage["admits"]): Passage => ({
    admits,
    through: (predicates) => ({ ...relation, input: filter(input, predicates) }) as Relation,
  });
  switch (relation.kind) {
    case "extend": {
      const inline = (predicate: Expression) => substitute(predicate, relation.definitions);
      return {
        admits: (predicate) => mayInline(predicate, inline(predicate)),
        through: (predicates) => ({ ...relation, input: filter(relation.input, predicates.map(inline)) }),
      };
    }
    case "join": {
      const { type, left } = relation;
      if (type === "inner") {
        return {
          admits: (predicate) => !mayFail(predicate) || linksInputs(predicate, relation),
          through: (more) => ({ ...relation, predicates: [...relation.predicates, ...more] }),
        };
      }
      return {
        admits: (predicate) =>
          type !== "full" &&
          usesOnly(predicate, outputsOf(left)) &&
          (!mayFail(predicate) || type === "left" || type === "mark" || linksInputs(predicate, left)),
        through: (predicates) => ({ ...relation, left: filter(left, predicates) }),
      };
    }
    case "union":
      return {
        admits: () => true,
        through: (predicates) => ({
          ...relation,
          branches: relation.branches.map(({ relation: branch, columns }) => {
            const own = new Map(relation.columns.map((column, i) => [column, columns[i]]));
            return {
              columns,
              relation: filter(
                branch,
                predicates.map((predicate) => substitute(predicate, own)),
              ),
            };
          }),
        }),
      };
    case "grouping":
      return below(
        relation.input,
        (predicate) => relation.keys.length > 0 && usesOnly(predicate, new Set(relation.keys)),
      );
    case "window":
      return below(relation.input, (predicate) => usesOnly(predicate, new Set(relation.partition)));
    case "limit":
      return below(relation.input, () => relation.offset === 0 && relation.count === Infinity);
    case "unnest":
      // A row without elements is dropped, which may be a guard.
      return below(
        relation.input,
        (predicate) => usesOnly(predicate, outputsOf(relation.input)) && !mayFail(predicate),
      );
    case "repeat":
      return below(relation.input, () => true);
    default:
      return undefined;
  }
}

/** Moves predicates towards the scans. Those that use an enclosing query's columns stay, for decorrelation to lift. */
export const pushSelections: Rule = {
  name: "push-selections",
  apply(relation) {
    if (relation.kind !== "filter") return undefined;
    const { input, predicates } = relation;
    if (input.kind === "filter") {
      return input.predicates.some(isVolatile) ? undefined : filter(input.input, [...input.predicates, ...predicates]);
    }
    const passage = passageOf(input);
    const canMove = (predicate: Expression) =>
      !isVolatile(predicate) && usesOnly(predicate, outputsOf(input)) && !!passage?.admits(predicate);
    // One that may fail stays behind those that could be its guard, unless a join needs it as its condition.
    const guards = predicates.filter((predicate) => !canMove(predicate));
    const isHeld = (predicate: Expression) =>
      mayFail(predicate) &&
      !linksInputs(predicate, input) &&
      guards.some((guard) => !mayFail(guard) || predicates.indexOf(guard) < predicates.indexOf(predicate));
    const [moving, staying] = split(predicates, (predicate) => canMove(predicate) && !isHeld(predicate));
    return passage && moving.length > 0 ? filter(passage.through(moving), staying) : undefined;
  },
};
