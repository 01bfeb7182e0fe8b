import {
  type Interval,
  intervalOfDuration,
  lengthOf,
  type MomentKind,
  parseTimestamp,
  readMoment,
} from "../../algebras/sql/index.ts";
import { UserError } from "../../core/index.ts";
import { type Constant, constant, type Expression, integer, strictCall } from "../logical/expressions.ts";

/** The type of an interval with months, which is no duration. */
export const CALENDAR_INTERVAL = "interval of months or years";

/** It keeps the fields apart, which a duration cannot: 36 hours are not a day and 12 hours. */
export function intervalConstant(interval: Interval): Constant {
  const length = lengthOf(interval);
  return {
    ...(interval.months === 0 ? constant("duration", length) : constant(CALENDAR_INTERVAL, interval)),
    interval,
  };
}

const COMPUTED = "#interval";

/** Only the binder knows this call, and takes it apart wherever it is used. */
export const computedInterval = (months: Expression, rest: Expression): Expression =>
  strictCall(COMPUTED, CALENDAR_INTERVAL, months, rest);

/** The months of an interval or a duration, and the rest as a duration. */
export function partsOfInterval(period: Expression): readonly [months: Expression, rest: Expression] {
  if (period.kind === "call" && period.name === COMPUTED) return [period.args[0], period.args[1]];
  const interval = intervalIn(period);
  return interval ? [integer(interval.months), intervalConstant({ ...interval, months: 0 })] : [integer(0), period];
}

export function intervalIn(expression: Expression): Interval | undefined {
  if (expression.kind !== "constant" || expression.value === undefined) return undefined;
  return (
    expression.interval ?? (expression.type === "duration" ? intervalOfDuration(expression.value as number) : undefined)
  );
}

/** Rounding a literal that was not asked to be rounded would change what it equals. */
export function refuseMicroseconds(text: string, time: number, type: string): void {
  if (Number.isInteger(time)) return;
  throw new UserError(`'${text}' has a fraction of a millisecond, which is not supported`, {
    hint: `a cast to ${type}(3) rounds it`,
  });
}

export function momentLiteral(text: string, kind: MomentKind): Constant {
  if (kind !== "date") refuseMicroseconds(text, parseTimestamp(text).time, kind === "instant" ? "timestamp" : kind);
  return constant("instant", readMoment(text, kind));
}
