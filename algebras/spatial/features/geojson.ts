import { UserError } from "../../../core/index.ts";
import { positionsOf } from "../geometry/clipping.ts";
import {
  checkedSingle,
  checkNesting,
  collection,
  type Figure,
  isCollection,
  KINDS,
  type Kind,
  memberKind,
  type Path,
} from "./figure.ts";

export function figureToCoordinates({ kind, paths, members }: Figure): unknown[] {
  if (isCollection(kind)) return members.map(figureToCoordinates);
  const lists = paths.map(positionsOf);
  return kind === "Polygon" ? lists : ((kind === "Point" ? lists[0]?.[0] : lists[0]) ?? []);
}

export const figureToGeoJson = (figure: Figure): object =>
  figure.kind === "GeometryCollection"
    ? { type: figure.kind, geometries: figure.members.map(figureToGeoJson) }
    : { type: figure.kind, coordinates: figureToCoordinates(figure) };

function listIn(value: unknown, kind: Kind): unknown[] {
  if (Array.isArray(value)) return value;
  throw new UserError(`the coordinates are not those of a ${kind}`);
}

function figureOfCoordinates(kind: Kind, coordinates: unknown): Figure {
  const items = listIn(coordinates, kind);
  const inner = memberKind(kind);
  if (inner) {
    return collection(
      kind,
      items.map((item) => figureOfCoordinates(inner, item)),
    );
  }
  const pathOf = (positions: unknown): Path =>
    listIn(positions, kind).flatMap((position) => {
      const [x, y] = listIn(position, kind) as number[];
      return [x, y];
    });
  const lists = kind === "Polygon" || items.length === 0 ? items : [kind === "Point" ? [items] : items];
  return checkedSingle(kind, lists.map(pathOf));
}

export function figureFromGeoJson(geometry: unknown, depth = 0): Figure {
  checkNesting(depth);
  const { type, coordinates, geometries } = Object(geometry) as Record<string, unknown>;
  const kind = KINDS.find((known) => known === type);
  if (!kind) throw new UserError(`a GeoJSON geometry has one of the types ${KINDS.join(", ")}`);
  if (kind !== "GeometryCollection") return figureOfCoordinates(kind, coordinates);
  return collection(
    kind,
    listIn(geometries, kind).map((member) => figureFromGeoJson(member, depth + 1)),
  );
}
