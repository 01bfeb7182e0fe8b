import { algebra } from "../../core/index.ts";
import { geography, geometry } from "./features/types.ts";
import { constructionOperators } from "./operators/construction.ts";
import { derivedOperators } from "./operators/derived.ts";
import { gridOperators } from "./operators/grids.ts";
import { measureOperators } from "./operators/measures.ts";
import { moreBoxOperators } from "./operators/more-boxes.ts";
import { partOperators } from "./operators/parts.ts";
import { predicateOperators } from "./operators/predicates.ts";
import { rectangleOperators } from "./operators/rectangles.ts";
import { setOperations } from "./operators/sets.ts";
import { sline } from "./sline-type.ts";
import { cellgrid2d, cellgrid3d, line, point, points, rect, rect1, rect3, rect4, rect8, region } from "./types.ts";

export { coordinatesOf, lineOf, pointsOf, regionOf, regionOfRings } from "./coordinates.ts";
export * from "./features/figure.ts";
export { figureFromGeoJson, figureToCoordinates, figureToGeoJson } from "./features/geojson.ts";
export { areaOf, centroidOf, dimensionOf, sumOverRings } from "./features/measures.ts";
export { differenceOf, intersectionOf, symmetricDifferenceOf, unionOfAll } from "./features/overlay.ts";
export { BOUNDARY, EXTERIOR, endsOf, INTERIOR, placeIn, relate } from "./features/relate.ts";
export { type AnyGeometry, featureOf, figureOf, SimpleFeature, shapesOf } from "./features/simple-feature.ts";
export { readGeoJson, readHexWkb } from "./features/text.ts";
export { geography, geometry, geometryConversion, inDegrees, planarTypes, WGS84_SRID } from "./features/types.ts";
export { readWkb, writeWkb } from "./features/wkb.ts";
export { readWkt, rounded, writeWkt } from "./features/wkt.ts";
export { type Box, boxAround, boxDistance, boxesIntersect, boxInside, boxUnion, padded } from "./geometry/box.ts";
export { buffered, type Surface } from "./geometry/buffer.ts";
export { closed, contactsOf } from "./geometry/contacts.ts";
export { onFirstUse } from "./geometry/libraries.ts";
export { addPath, Line, lineOfDisjoint, lineOfSegments } from "./geometry/line.ts";
export { chainsOf } from "./geometry/network.ts";
export { intersection, minus, union } from "./geometry/overlay.ts";
export { hullCorners, type Point, type Points, pointAt, pointOf, pointSet, pointsIn } from "./geometry/points.ts";
export { areaOfBox, Region, regionOfValid } from "./geometry/region.ts";
export { distance, distanceFromPoint, holds, intersects, shapeOf } from "./geometry/relations.ts";
export { ifValid, regionOfFaces } from "./geometry/repair.ts";
export { distanceToSegment, norm, onSegment, type Segments, type Stop, stopsAlong } from "./geometry/segments.ts";
export type { Shape } from "./geometry/shape.ts";
export { SLine } from "./geometry/sline.ts";
export { step } from "./geometry/steps.ts";
export { compareRuns, EPSILON, hashNear, near, samePlace } from "./geometry/tolerance.ts";
export { type SpatialKey, spatialKey } from "./keys.ts";
export { unionAggregate } from "./operators/derived.ts";
export { equalities } from "./operators/families.ts";
export { line, point, points, rect, rect3, region, sline };

export const spatialAlgebra = algebra({
  name: "SpatialAlgebra",
  requires: ["StandardAlgebra"],
  types: [
    point,
    points,
    line,
    sline,
    region,
    geometry,
    geography,
    rect,
    rect3,
    rect1,
    rect4,
    rect8,
    cellgrid2d,
    cellgrid3d,
  ],
  operators: [
    ...predicateOperators,
    ...measureOperators,
    ...setOperations,
    ...derivedOperators,
    ...constructionOperators,
    ...partOperators,
    ...rectangleOperators,
    ...moreBoxOperators,
    ...gridOperators,
  ],
});
