import {
  compareStrings,
  dataType,
  hashNumber,
  isList,
  numberIn,
  RealAtom,
  StringAtom,
  UserError,
} from "../../core/index.ts";
import { type Geoid, geoidNamed, geoidOf, KNOWN_GEOIDS } from "./model/geoid.ts";

function known(name: string): Geoid {
  const found = geoidNamed(name);
  if (found) return found;
  throw new UserError(`there is no geoid ${name}`, {
    hint: `the known ones are ${KNOWN_GEOIDS.map((each) => each.name).join(", ")}`,
  });
}

export const geoid = dataType<Geoid>({
  name: "geoid",
  help: "An ellipsoid on which longitudes and latitudes are measured: name, equatorial radius, flattening.",
  example: '("UnitSphere" 1.0 0.0)',
  samples: ["WGS1984"],
  fromList(list) {
    if (typeof list === "string") return known(list);
    if (list instanceof StringAtom) return known(list.value);
    if (!isList(list) || list.length !== 3 || !(list[0] instanceof StringAtom)) return undefined;
    return geoidOf(list[0].value, numberIn(list[1]) ?? Number.NaN, numberIn(list[2]) ?? Number.NaN);
  },
  toList: ({ name, radius, flattening }) => [new StringAtom(name), new RealAtom(radius), new RealAtom(flattening)],
  compare: (a, b) => a.radius - b.radius || b.flattening - a.flattening || compareStrings(a.name, b.name),
  hash: ({ radius, flattening }) => hashNumber(radius, hashNumber(flattening)),
});
