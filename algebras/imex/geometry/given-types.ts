// The option `types` of the readers whose formats have geometries.
import { type Context, type DataType, UserError } from "../../../core/index.ts";
import {
  type Figure,
  geography,
  geometry,
  geometryConversion,
  planarTypes,
  point,
  pointAt,
  SimpleFeature,
} from "../../spatial/index.ts";
import { givenTypes, parseOptions } from "../csv/options.ts";
import { attributeNames } from "../inference/names.ts";

export const TYPES_OPTION = { types: "Name:type,..." };
export const GEOMETRY_TYPES: readonly DataType[] = [...planarTypes, geography];

/** The type that the option gives each of the columns that may hold geometries, if any. */
export function givenGeometryTypes(option: string | undefined, headings: readonly string[], context: Context) {
  if (option === undefined) return [];
  const options = parseOptions(`types=${option}`, context);
  const [, other] = options.types.find(([, dataType]) => !GEOMETRY_TYPES.includes(dataType)) ?? [];
  if (other) {
    const hint = `it takes ${GEOMETRY_TYPES.map(({ name }) => name).join(", ")}`;
    throw new UserError(`in this format the option types is only for geometries, not for ${other.name}`, { hint });
  }
  return givenTypes(options, attributeNames(headings, context), headings);
}

/** What does not fit the type is an error. */
export function figureAs(dataType: DataType): (figure: Figure) => unknown {
  const convert = geometryConversion(geometry, dataType) as (value: SimpleFeature) => unknown;
  return (figure) => {
    const [path] = figure.paths;
    return path && dataType === point && figure.kind === "Point"
      ? pointAt(path[0], path[1])
      : convert(SimpleFeature.of(figure));
  };
}
