import { compareNumbers, type DataType, dataType, hashNumber, isList, type Packing } from "../../core/index.ts";
import { formatInstant, instant } from "../datetime/index.ts";
import { compareRuns, hashNear, type Point, point } from "../spatial/index.ts";
import { bool, int, real, string } from "../standard/index.ts";
import {
  BOOL_FORM,
  INT_FORM,
  PERIOD_FORM,
  POINT_FORM,
  REAL_FORM,
  readStrings,
  readTimeline,
  stringForm,
  type UnitForm,
  writeStrings,
  writeTimeline,
} from "./list-form.ts";
import { PERIOD, POINT, REAL } from "./model/kinds.ts";
import { box2d, box3d, pathsOf } from "./model/routes.ts";
import { aligned, Words } from "./model/strings.ts";
import { type Kind, Timeline } from "./model/timeline.ts";

/** A value at an instant. */
export interface Intime<V> {
  readonly instant: number;
  readonly value: V;
}

/** The temporal types over one plain type. */
export interface Family<V = unknown> {
  readonly kind: Kind<V>;
  readonly plain: DataType<V>;
  readonly intime: DataType<Intime<V>>;
  readonly unit: DataType<Timeline>;
  readonly moving: DataType<Timeline>;
}

/** Unit by unit, each by its interval and then its coefficients; a prefix comes first. */
function compareTimelines(a: Timeline, b: Timeline): number {
  if (a === b) return 0;
  const [left, right] = [a.numbers, b.numbers];
  const { stride } = a.kind;
  for (let i = a.start, j = b.start; i < a.end && j < b.end; i += stride, j += stride) {
    let order = left[i] - right[j] || left[i + 1] - right[j + 1];
    if (a.kind === POINT) order ||= compareRuns(left, i + 2, right, j + 2, 4);
    else for (let k = 2; k < stride; k++) order ||= compareNumbers(left[i + k], right[j + k]);
    if (order !== 0) return order;
  }
  return a.count - b.count;
}

/** Of the start and the end only: that is quick, and leaves few chances for near coordinates to hash apart. */
function hashTimeline({ numbers, start, end, kind }: Timeline): number {
  if (start === end) return 0;
  const hash = hashNumber(numbers[end - kind.stride + 1], hashNumber(numbers[start], end - start));
  if (kind === POINT) return hashNear(numbers[start + 2], hashNear(numbers[end - 1], hash));
  return kind === PERIOD ? hash : hashNumber(numbers[kind === REAL ? end - 2 : end - 1], hash);
}

/** Making a view costs more than copying the three or six numbers of one unit. */
function packUnit({ numbers: n, start: at, kind }: Timeline): number[] {
  if (kind.stride === 3) return [n[at], n[at + 1], n[at + 2]];
  return [n[at], n[at + 1], n[at + 2], n[at + 3], n[at + 4], n[at + 5]];
}

const plainPacking = (kind: Kind): Packing<Timeline> => ({
  pack: ({ numbers, start, end }) => numbers.subarray(start, end),
  unpack: (numbers, start, end) => new Timeline(kind, numbers, start, end),
});

/** A trip's box, then its units. */
const tripPacking: Packing<Timeline> = {
  pack(trip) {
    const packed = new Float64Array(4 + trip.end - trip.start);
    packed.set(box2d(trip));
    packed.set(trip.numbers.subarray(trip.start, trip.end), 4);
    return packed;
  },
  unpack(numbers, start, end) {
    const trip = new Timeline(POINT, numbers, start + 4, end);
    trip.box = [numbers[start], numbers[start + 1], numbers[start + 2], numbers[start + 3]];
    return trip;
  },
};

/** The way as a line. `datetimes` has the instant of each position, as in OGC Moving Features JSON. */
function tripToGeoJson(trip: Timeline): unknown {
  const paths = pathsOf(trip);
  const coordinates = paths.map((path) => path.map((fix) => fix.position));
  const datetimes = paths.map((path) => path.map((fix) => formatInstant(fix.instant, "T")));
  if (paths.length === 1) return { type: "LineString", coordinates: coordinates[0], datetimes: datetimes[0] };
  return { type: "MultiLineString", coordinates, datetimes };
}

type Definition = Pick<DataType<Timeline>, "name" | "help" | "example"> & Partial<DataType<Timeline>>;

function timelineType(form: UnitForm, definition: Definition): DataType<Timeline> {
  return dataType<Timeline>({
    kinds: ["TEMPORAL"],
    fromList: (list) => readTimeline(form, list),
    toList: (timeline) => writeTimeline(form, timeline),
    compare: compareTimelines,
    hash: hashTimeline,
    packing: plainPacking(form.kind),
    byteLength: ({ start, end }) => 64 + 8 * (end - start),
    ...definition,
  });
}

function intimeType<V>(plain: DataType<V>): DataType<Intime<V>> {
  const { toGeoJson } = plain;
  return dataType<Intime<V>>({
    name: `i${plain.name}`,
    help: `A value of type ${plain.name} at an instant.`,
    example: `("2024-05-01-08:30" ${plain.example})`,
    kinds: ["TEMPORAL"],
    fromList(list) {
      if (!isList(list) || list.length !== 2) return undefined;
      const [time, value] = [instant.fromList(list[0]), plain.fromList(list[1])];
      return time === undefined || value === undefined ? undefined : { instant: time, value };
    },
    toList: (intime) => [instant.toList(intime.instant), plain.toList(intime.value)],
    compare: (a, b) => a.instant - b.instant || plain.compare(a.value, b.value),
    hash: (intime) => hashNumber(intime.instant, plain.hash(intime.value)),
    ...(toGeoJson && {
      toGeoJson: ({ instant, value }) => ({
        ...(toGeoJson(value) as object),
        datetimes: [formatInstant(instant, "T")],
      }),
    }),
  });
}

const INTERVAL = '("2024-05-01" "2024-05-02" TRUE FALSE)';

interface FamilyDefinition {
  readonly unitHelp: string;
  readonly unitValue: string;
  readonly unit?: Partial<DataType<Timeline>>;
  readonly moving?: Partial<DataType<Timeline>>;
}

function family<V>(plain: DataType<V>, form: UnitForm, definition: FamilyDefinition): Family<V> {
  const example = `(${INTERVAL} ${definition.unitValue})`;
  return {
    kind: form.kind as Kind<V>,
    plain,
    intime: intimeType(plain),
    unit: timelineType(form, {
      name: `u${plain.name}`,
      help: definition.unitHelp,
      example,
      fromList: (list) => readTimeline(form, [list]),
      toList: ({ numbers, start }) => form.write(numbers, start),
      packing: { ...plainPacking(form.kind), pack: packUnit, width: form.kind.stride },
      ...definition.unit,
    }),
    moving: timelineType(form, {
      name: `m${plain.name}`,
      help: `A value of type ${plain.name} that changes over time: units of type u${plain.name} that do not overlap.`,
      example: `(${example})`,
      ...definition.moving,
    }),
  };
}

export const periods = timelineType(PERIOD_FORM, {
  name: "periods",
  help: "Intervals of time that do not overlap, each as start, end, and whether these two belong to it.",
  example: `(${INTERVAL})`,
});

export const ofPoint = family<Point>(point, POINT_FORM, {
  unitHelp: "Motion at constant speed from one position to another during an interval.",
  unitValue: "(0.0 0.0 3.0 4.0)",
  unit: { kinds: ["TEMPORAL", "SPATIAL3D"], boundingBox: box3d, toGeoJson: tripToGeoJson },
  moving: { packing: tripPacking, toGeoJson: tripToGeoJson },
});

export const ofReal = family(real, REAL_FORM, {
  unitHelp: "a t^2 + b t + c during an interval, or its square root if TRUE follows; t counts days from the start.",
  unitValue: "(0.0 2.0 1.0 FALSE)",
});

export const ofBool = family(bool, BOOL_FORM, { unitHelp: "A bool during an interval.", unitValue: "TRUE" });
export const ofInt = family(int, INT_FORM, { unitHelp: "An int during an interval.", unitValue: "7" });

/** The numbers of its units mean nothing without its list of strings, so it is stored in list form. */
const ofWords: Partial<DataType<Timeline>> = {
  packing: undefined,
  compare: (a, b) => compareTimelines(...(aligned([a, b]) as [Timeline, Timeline])),
  hash: ({ numbers, start, end }) => (start === end ? 0 : hashNumber(numbers[start], end - start)),
};

export const ofString = family(string, stringForm(new Words([])), {
  unitHelp: "A string during an interval.",
  unitValue: '"ring road"',
  unit: { ...ofWords, fromList: (list) => readStrings([list]), toList: (unit) => writeStrings(unit)[0] },
  moving: { ...ofWords, fromList: readStrings, toList: writeStrings },
});

export const interval = timelineType(PERIOD_FORM, {
  name: "interval",
  help: "One interval of time: start, end, and whether these two belong to it.",
  example: INTERVAL,
  fromList: (list) => readTimeline(PERIOD_FORM, [list]),
  toList: ({ numbers, start }) => PERIOD_FORM.write(numbers, start),
});

/** Those whose units are constant. */
export const steps: readonly Family[] = [ofBool, ofInt, ofString];
export const families: readonly Family[] = [ofPoint, ofReal, ...steps];

export const { intime: ipoint, unit: upoint, moving: mpoint } = ofPoint;
export const { intime: ireal, unit: ureal, moving: mreal } = ofReal;
export const { unit: ubool, moving: mbool } = ofBool;
export const { unit: uint, moving: mint } = ofInt;

export const unitTypes = families.map(({ unit }) => unit);
export const movingTypes = families.map(({ moving }) => moving);
