import { describe } from "vitest";
import { answers, refusals } from "../../support/answers.js";

describe("instants", () => {
  answers([
    ["theInstant(2023, 14)", '(instant "2024-02-01")'],
    ["theInstant(2024, 1, 0)", '(instant "2023-12-31")'],
    ["theInstant(9007199254740991)", "(instant undefined)"],
    ["theInstant([const int value undefined])", "(instant undefined)"],
    ["maxInstant() + create_duration(0, 1)", "(instant undefined)"],
    ["(maxInstant() - minInstant()) = maxDuration()", "(bool TRUE)"],
    ["create_instant(instant2real(maxInstant()))", '(instant "end of time")'],
    ["create_instant(-1.5)", '(instant "2000-01-01-12:00")'],
    ["weekday_of(theInstant(1999, 12, 27, 5))", '(string "Monday")'],
    ["millisecond_of(create_instant(0.0) - create_duration(0, 1))", "(int 999)"],
    ["1500 leapyear", "(bool TRUE)"],
    ["4000000 leapyear", "(bool TRUE)"],
    ["[const instant value today] <= [const instant value currenttime]", "(bool TRUE)"],
    ['str2instant("7:08:09,5 on 2/1/2020", "h:m:s.f D.M.Y")', '(instant "2020-01-02-07:08:09.500")'],
    ['str2instant("2020 1 2 3", "Y M D h")', "(instant undefined)"],
    ['str2instant("2020 1", "Y M D")', "(instant undefined)"],
    ['str2instant("2020 2 30", "Y M D")', "(instant undefined)"],
  ]);
  refusals([
    ["[const instant value (1 1 2020 5)]", /not a value of type instant/],
    ["theInstant(1, 2, 3, 4, 5, 6, 7, 8)", /1 to 7 arguments/],
  ]);
});

describe("durations", () => {
  answers([
    ["tostring(create_duration(1, 0))", '(string "1 d 0 h 0 m")'],
    ["tostring(create_duration(0, 0))", '(string "")'],
    ["tostring(create_duration(0, 5))", '(string "5 ms")'],
    ["tostring(create_duration(0, 60005))", '(string "1 m 0 s 5 ms")'],
    ['tostring(create_duration(-1, "h"))', '(string "-1 d 23 h 0 m")'],
    ['create_duration(int2longint(-3), "ms") div 2', "(duration (-1 86399999))"],
    ["create_duration(1, 0) div 0", "(duration undefined)"],
    ["maxDuration() * 2", "(duration undefined)"],
  ]);
});
