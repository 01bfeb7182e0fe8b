import { algebra } from "../../core/index.ts";
import { geography, geometry } from "./features/types.ts";
import { constructionOperators } from "./operators/construction.ts";
import { gridOperators } from "./operators/grids.ts";
import { measureOperators } from "./operators/measures.ts";
import { partOperators } from "./operators/parts.ts";
import { predicateOperators } from "./operators/predicates.ts";
import { rectangleOperators } from "./operators/rectangles.ts";
import { setOperations } from "./operators/sets.ts";
import { cellgrid2d, cellgrid3d, line, point, points, rect, rect3, region } from "./types.ts";

export { lineOf, pointsOf, regionOf, regionOfRings } from "./coordinates.ts";
export { type Figure, singlesOf } from "./features/figure.ts";
export { figureFromGeoJson, figureToGeoJson } from "./features/geojson.ts";
export { type AnyGeometry, featureOf, figureOf, SimpleFeature } from "./features/simple-feature.ts";
export { geography, geometry, geometryConversion, planarTypes } from "./features/types.ts";
export { readWkb, writeWkb } from "./features/wkb.ts";
export { type Box, boxesIntersect } from "./geometry/box.ts";
export { onFirstUse } from "./geometry/libraries.ts";
export { type Line, lineOfDisjoint, lineOfSegments } from "./geometry/line.ts";
export { chainsOf } from "./geometry/network.ts";
export { intersection, minus, union } from "./geometry/overlay.ts";
export { type Point, type Points, pointAt, pointOf, pointSet } from "./geometry/points.ts";
export { areaOfBox, type Region } from "./geometry/region.ts";
export { norm, onSegment, type Stop, stopsAlong } from "./geometry/segments.ts";
export { compareRuns, EPSILON, hashNear, near, samePlace } from "./geometry/tolerance.ts";
export { type SpatialKey, spatialKey } from "./keys.ts";
export { equalities } from "./operators/families.ts";
export { line, point, points, rect, rect3, region };

export const spatialAlgebra = algebra({
  name: "SpatialAlgebra",
  requires: ["StandardAlgebra"],
  types: [point, points, line, region, geometry, geography, rect, rect3, cellgrid2d, cellgrid3d],
  operators: [
    ...predicateOperators,
    ...measureOperators,
    ...setOperations,
    ...constructionOperators,
    ...partOperators,
    ...rectangleOperators,
    ...gridOperators,
  ],
});
