import { algebra } from "../../core/index.ts";
import { arithmeticOperators } from "./arithmetic.ts";
import { componentOperators } from "./components.ts";
import { constructionOperators } from "./construction.ts";
import { asDuration, duration, instant } from "./types.ts";

export {
  BEGIN_OF_TIME,
  DAY,
  dayOf,
  END_OF_TIME,
  existingMidnight,
  HOUR,
  MINUTE,
  midnightOf,
  monthOf,
  SECOND,
  startOfMonth,
  timeOfDay,
  UNIX_TIME_OF_ORIGIN,
  wholeDays,
  yearOf,
} from "./calendar.ts";
export { formatInstant, parseInstant } from "./instant-text.ts";
export { asDuration, duration, instant };

export const datetimeAlgebra = algebra({
  name: "DateTimeAlgebra",
  requires: ["StandardAlgebra"],
  types: [instant, duration],
  operators: [...constructionOperators, ...componentOperators, ...arithmeticOperators],
});
