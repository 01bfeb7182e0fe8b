import { type DataType, type Signature, signature } from "../../../core/index.ts";
import { bool } from "../../standard/index.ts";
import type { Box } from "../geometry/box.ts";
import { line, point, points, rect, rect1, rect3, rect4, rect8, region } from "../types.ts";

export const shapes = [points, line, region] as const;
export const geometries = [point, ...shapes] as const;
export const boxes = [rect, rect3] as const;

export const rareBoxes = [rect1, rect4, rect8] as const;
export const allBoxes = [...boxes, ...rareBoxes] as const;

export const repeated = <T>(type: T, count: number): T[] => new Array<T>(count).fill(type);

/** The overloads of `=` or `#` that follow the types' order, and give undefined for an undefined argument. */
export const equalities = (types: readonly DataType[], wanted: boolean): Signature[] =>
  types.map((type) => signature([type, type], bool, (a, b) => (type.compare(a, b) === 0) === wanted));

export const dimensionsOf = ({ packing }: DataType<Box>): number => (packing?.width ?? 0) / 2;
