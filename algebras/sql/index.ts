import { algebra } from "../../core/index.ts";
import { blockSkipping } from "../relational/index.ts";
import { assuming } from "./assumptions.ts";
import { castOperators } from "./casts.ts";
import { changeOperators } from "./changes.ts";
import { conflictOperators } from "./conflicts.ts";
import { dateOperators } from "./dates.ts";
import { likeOperators } from "./like.ts";
import { logicOperators } from "./logic.ts";
import { numberOperators } from "./numbers.ts";
import { patternOperators } from "./patterns/operators.ts";
import { recursionOperators } from "./recursion.ts";
import { seriesOperators } from "./series.ts";
import { settingOperators } from "./settings.ts";
import { singleUseOperators } from "./single-use.ts";
import { slice } from "./slice.ts";
import { stringEditingOperators } from "./string-editing.ts";
import { stringOperators } from "./strings.ts";
import { sumOperators } from "./sum.ts";
import { templateOperators } from "./templates/operators.ts";
import { timeSpanOperators } from "./time-spans.ts";
import { vectorOperators } from "./vectors.ts";
import { zoneOperators } from "./zones.ts";

export { isKnownToBe, type Property } from "./assumptions.ts";
export { conversion, type MomentKind, readMoment } from "./casts.ts";
export { assignment, changedBySql } from "./changes.ts";
export { DATE_PARTS, isFractional } from "./dates.ts";
export { parseInterval, type Qualifier, qualified } from "./interval-input.ts";
export {
  addIntervals,
  INTERVAL_FIELDS,
  type Interval,
  intervalOfDuration,
  intervalText,
  lengthOf,
  scaleInterval,
  truncateInterval,
} from "./intervals.ts";
export { divideWhole, roundAway } from "./rounding.ts";
export { plannerSettings } from "./settings.ts";
export { parseTimestamp, timestampText } from "./timestamp-text.ts";
export { type Unit, unitNamed } from "./units.ts";

/** What the plans of SQL queries need beyond the other algebras. The prefix keeps common names free for objects. */
export const sqlAlgebra = algebra({
  name: "SqlAlgebra",
  requires: ["StandardAlgebra", "FTextAlgebra", "DateTimeAlgebra", "RelationAlgebra", "HadoopAlgebra"],
  rules: [
    blockSkipping("skip-blocks-in-sql", {
      sqleq: { lower: 1, upper: 1 },
      sqllt: { upper: 1 },
      sqlle: { upper: 1 },
      sqlgt: { lower: 1 },
      sqlge: { lower: 1 },
    }),
  ],
  operators: [
    ...logicOperators,
    ...singleUseOperators,
    ...likeOperators,
    ...stringOperators,
    ...stringEditingOperators,
    ...patternOperators,
    ...vectorOperators,
    ...templateOperators,
    ...dateOperators,
    ...timeSpanOperators,
    ...zoneOperators,
    ...castOperators,
    ...numberOperators,
    ...sumOperators,
    ...seriesOperators,
    ...recursionOperators,
    slice,
    assuming,
    ...changeOperators,
    ...conflictOperators,
    ...settingOperators,
  ],
});
