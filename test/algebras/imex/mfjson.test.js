import { expect, test } from "vitest";
import { translateSql } from "../../../optimizer/command.ts";
import { relation, sessionWithFiles } from "./files.js";

const s = await sessionWithFiles({ translate: translateSql });
const read = (value) => s.read(`readmfjson('${s.file(JSON.stringify(value))}')`);
const at = (...hours) => hours.map((hour) => `2024-05-01T0${hour}:00:00Z`);
const coordinates = [
  [0, 0],
  [1, 0],
  [1, 2],
];
const moving = (more) => ({ type: "MovingPoint", datetimes: at(1, 2, 3), coordinates, ...more });
const feature = (temporalGeometry, more) => ({ type: "Feature", temporalGeometry, ...more });
const unit = (from, to, closed, value) =>
  `(("2024-05-01-0${from}:00" "2024-05-01-0${to}:00" ${closed}) (${value.replace(/\d+/g, "$&.0")}))`;
const LINEAR = [unit(1, 2, "TRUE FALSE", "0 0 1 0"), unit(2, 3, "TRUE TRUE", "1 0 1 2")];

test.each([
  ["Prism", feature(moving()), LINEAR],
  [
    "Trajectory",
    {
      type: "Feature",
      geometry: { type: "LineString", coordinates },
      properties: { datetimes: at(1, 2, 3).map(Date.parse) },
    },
    LINEAR,
  ],
  [
    "steps",
    feature(moving({ interpolation: "Step" })),
    [unit(1, 2, "TRUE FALSE", "0 0 0 0"), unit(2, 3, "TRUE FALSE", "1 0 1 0"), unit(3, 3, "TRUE TRUE", "1 2 1 2")],
  ],
  [
    "single fixes",
    feature(moving({ interpolation: "Discrete" })),
    [unit(1, 1, "TRUE TRUE", "0 0 0 0"), unit(2, 2, "TRUE TRUE", "1 0 1 0"), unit(3, 3, "TRUE TRUE", "1 2 1 2")],
  ],
  [
    "MobilityDB's sequences",
    {
      type: "MovingPoint",
      interpolation: "Linear",
      sequences: [{ coordinates, datetimes: at(1, 2, 3), lower_inc: false, upper_inc: false }],
    },
    [unit(1, 2, "FALSE FALSE", "0 0 1 0"), unit(2, 3, "TRUE FALSE", "1 0 1 2")],
  ],
])("%s gives a trip", async (_, value, units) => {
  expect((await read(value)).plain).toEqual([{ Trip: `(${units.join(" ")})` }]);
});

test("temporal properties become moving reals, or else JSON", async () => {
  const speed = { type: "Measure", values: [10, 20], interpolation: "Linear" };
  const temporalProperties = [{ datetimes: at(1, 3), speed, state: { type: "Text", values: ["a", "b"] } }];
  const value = feature(moving(), { id: "x", properties: { n: 1 }, temporalProperties });
  expect((await read(value)).type).toBe("Id: string, N: int, Trip: mpoint, Speed: mreal, State: text");
  const file = s.file(JSON.stringify(value));
  expect(await s.plain(`val(readmfjson('${file}') extract[Speed] atinstant theInstant(2024, 5, 1, 2))`)).toBeCloseTo(
    15,
    9,
  );
});

test("trips with gaps, jumps and lone fixes come back from mfjsonexport, also by the file's ending", async () => {
  const units = [
    unit(1, 2, "TRUE FALSE", "0 0 1 0"),
    unit(2, 3, "TRUE TRUE", "5 5 6 6"),
    unit(4, 4, "TRUE TRUE", "7 7 7 7"),
  ];
  const path = s.pathOf("trips.mf.json");
  const written = await s.read(
    `${relation("N: int, Trip: mpoint", `((1 (${units.join(" ")})) (2 ()) (3 undefined))`)} feed mfjsonexport['${path}']`,
  );
  expect((await s.command(`select * from '${path}'`)).plain).toEqual(written.plain);
  expect((await s.read(`readgeojson('${path}')`)).warnings).toContain("only readmfjson");
});

test.each([
  [feature(moving({ datetimes: at(1, 3, 2) })), "feature 1: the times are not in order"],
  [feature({ type: "MovingGeometryCollection", prisms: [moving(), moving()] }), "not in order"],
  [feature(moving({ datetimes: at(1, 2) })), "not one time for each position"],
  [feature(moving({ interpolation: "Cubic" })), '"Cubic" is not supported'],
  [feature(moving({ type: "MovingPolygon" })), "only moving points"],
  [feature(moving(), { temporalProperties: [{ datetimes: at(1), a: { values: [] } }] }), "not one value for each time"],
  [{ type: "Point", coordinates: [1, 2] }, "neither a temporalGeometry"],
])("what is no trip is refused (%#)", (value, message) => expect(read(value)).rejects.toThrow(message));
