import { describe } from "vitest";
import { answers, elements, refusals } from "../../support/answers.js";

const day = (number) => `"2024-05-0${number}"`;
const during = (start, end, flags = "TRUE FALSE") => `(${day(start)} ${day(end)} ${flags})`;
const instantly = (number) => during(number, number, "TRUE TRUE");
const of = (type, ...items) => `[const ${type} value (${items.join(" ")})]`;

const LEG = of("upoint", during(1, 3), "(0.0 0.0 4.0 0.0)");
const RAMP = of("ureal", during(1, 3), "(0.0 1.0 0.0 FALSE)");
const COUNTER = of("mint", `(${during(1, 2)} 3)`, `(${during(2, 3)} 3)`);
const parked = (start, end, flags) => of("mpoint", `(${during(start, end, flags)} (1.0 1.0 1.0 1.0))`);

describe("single units", () => {
  answers([
    elements(`(${LEG} at makepoint(2, 0))`, "upoint", `(${instantly(2)} (2.0 0.0 2.0 0.0))`),
    elements(`(${LEG} at makepoint(4, 0))`, "upoint"),
    elements(`(${LEG} at rectangle2(2, 9, 0, 1) rect2region)`, "upoint", `(${during(2, 3)} (2.0 0.0 4.0 0.0))`),
    elements(`(${RAMP} at 1.0)`, "ureal", `(${instantly(2)} (0.0 0.0 1.0 FALSE))`),
    elements(`(1.0 > ${RAMP})`, "ubool", `(${during(1, 2)} TRUE)`, `(${during(2, 3)} FALSE)`),
    elements(`(${RAMP} = ${RAMP})`, "ubool", `(${during(1, 3)} TRUE)`),
    [`distance(makepoint(4, 5), getunit(${parked(1, 2)}, 0))`, `(ureal (${during(1, 2)} (0.0 0.0 5.0 FALSE)))`],
    [`distance(${LEG}, ${LEG})`, `(ureal (${during(1, 3)} (0.0 0.0 0.0 FALSE)))`],
    [`final(${LEG} at rectangle2(0, 2, 0, 1) rect2region)`, `(ipoint (${day(2)} (2.0 0.0)))`],
    [`initial(${LEG} at makepoint(9, 9))`, "(ipoint undefined)"],
    [`${LEG} present theday(2024, 5, 3)`, "(bool FALSE)"],
    [`always(${RAMP} < 2.0)`, "(bool TRUE)"],
    [`isempty(getunit(${COUNTER}, 2))`, "(bool TRUE)"],
    [`speed(${of("upoint", instantly(1), "(0.0 0.0 0.0 0.0)")})`, "(ureal undefined)"],
  ]);
});

describe("merging", () => {
  answers([
    [`units(${COUNTER}) the_mvalue`, `(mint ((${during(1, 3)} 3)))`],
    [`no_components(units(${COUNTER}) transformstream makemvalue[Elem])`, "(int 2)"],
    [`no_components(${COUNTER} at 3)`, "(int 2)"],
    [`${COUNTER} >= 3`, `(mbool ((${during(1, 3)} TRUE)))`],
    [`no_components(${parked(1, 2)} feed ${parked(2, 3)} feed concat concatS)`, "(int 1)"],
    [`${parked(1, 2, "TRUE TRUE")} feed ${parked(2, 3)} feed concat concatS`, "(mpoint undefined)"],
    [`deftime(units(${parked(2, 4)}) units(${parked(1, 3)}) concat the_mvalue)`, `(periods (${during(1, 3)}))`],
    [`units(${parked(2, 4)}) units(${parked(1, 3)}) concat transformstream makemvalue[Elem]`, "(mpoint undefined)"],
    [
      `intstream(1, 4) transformstream extend[T: theInstant(2024, 5, .Elem), V: .Elem * 2.0] approximate[T, V]`,
      `(mreal ((${during(1, 4)} (0.0 2.0 2.0 FALSE))))`,
    ],
    [
      `intstream(1, 3) transformstream extend[T: theInstant(2024, 5, .Elem mod 3), P: makepoint(1, 1)] approximate[T, P]`,
      `(mpoint ((${during(1, 2)} (1.0 1.0 1.0 1.0))))`,
    ],
  ]);
});

describe("mixed and lifted types", () => {
  answers([
    [`maximum(${COUNTER} * 2)`, "(int 6)"],
    [`maximum(0.5 - ${COUNTER})`, "(real -2.5)"],
    [`maximum(${COUNTER} + ${RAMP} feed the_mvalue)`, "(real 5.0)"],
    [`deftime(isempty(${COUNTER}) at FALSE)`, `(periods (${during(1, 3)}))`],
    [`minimum(deftime(isempty(${COUNTER})))`, '(instant "begin of time")'],
    [`sometimes(makepoint(1, 1) # ${parked(1, 2)})`, "(bool FALSE)"],
    ["themonth(2024, 12)", '(periods (("2024-12-01" "2025-01-01" TRUE FALSE)))'],
    ["theperiod(theyear(2024), theyear(2020))", "(periods undefined)"],
    [`theInstant(2024, 5, 1) before ${of("periods", during(1, 2, "FALSE TRUE"))}`, "(bool TRUE)"],
  ]);
  refusals([
    [of("upoint", during(1, 2), "(0 0 1 1)"), /upoint/],
    [of("periods", during(1, 3), during(2, 4)), /overlaps/],
    [of("mbool", `(${during(2, 1)} TRUE)`), /is empty/],
    [`${COUNTER} * ${COUNTER}`, /\*/],
    ["intstream(1, 2) the_mvalue", /upoint/],
  ]);
});
