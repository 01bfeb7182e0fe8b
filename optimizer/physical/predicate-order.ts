import { DICTIONARY_VALUES, NUMBER_TYPES } from "../costs/costs.ts";
import { type Lookup, selectivityOfAll } from "../costs/selectivity.ts";
import { argumentsOf, columnsOf, type Expression, remembered, split } from "../logical/expressions.ts";
import { mayFail } from "../logical/failure.ts";
import { asBound } from "../logical/predicates.ts";

function costOf(expression: Expression): number {
  const args = argumentsOf(expression);
  const weights = args.map(({ type }) =>
    NUMBER_TYPES.includes(type) ? 1 : type === "string" || type === "text" ? 10 : 100,
  );
  return args.reduce((sum, argument) => sum + costOf(argument), Math.max(0, ...weights));
}

/** In comparisons of numbers. */
export function costPerRow(predicate: Expression, lookup: Lookup): number {
  const [column, other] = columnsOf(predicate);
  const byDictionary =
    column && !other && ["string", "text"].includes(column.type) && lookup(column).domain <= DICTIONARY_VALUES;
  return byDictionary ? 1.5 : Math.max(1, costOf(predicate));
}

/** First those that remove the most rows for their cost. The two ends of a range count as one. Those that may fail come last, as they were written. */
export function inBestOrder(predicates: readonly Expression[], lookup: Lookup): Expression[] {
  const rangeShare = remembered((subject: Expression) =>
    selectivityOfAll(
      predicates.filter((each) => asBound(each)?.subject === subject),
      lookup,
    ),
  );
  const rank = (predicate: Expression): number => {
    const subject = asBound(predicate)?.subject;
    const own = selectivityOfAll([predicate], lookup);
    const removed = 1 - (subject ? rangeShare(subject) : own) - own / 1000;
    return -removed / costPerRow(predicate, lookup);
  };
  const ranks = new Map(predicates.map((predicate) => [predicate, rank(predicate)]));
  const [failing, safe] = split(predicates, mayFail);
  return [...safe.sort((a, b) => (ranks.get(a) as number) - (ranks.get(b) as number)), ...failing];
}
