// Each spatial attribute of each result can be a layer. Its shapes are fetched when it is first shown.

import { computed, signal } from "@preact/signals";
import type { Failure, TableResult } from "../../server/console/protocol.ts";
import { type Shapes, unpackShapes } from "../../server/console/shapes.ts";
import { call, failureOf } from "../api.ts";
import { whole } from "../format.ts";
import { current, results } from "../state.ts";
import { isDark } from "../theme.ts";
import { colouringOf, type Values } from "./colours.ts";
import { Geometry } from "./geometry.ts";

export const NO_COLUMN = -1;

export class MapLayer {
  /** What the user has ticked, if anything. */
  readonly wish = signal<boolean>();
  readonly shapes = signal<Shapes>();
  readonly failure = signal<Failure>();
  readonly colourColumn = signal(NO_COLUMN);
  readonly #coloured = signal<{ column: number; values: Values }>();
  readonly colouring = computed(() => {
    // The colours are the theme's.
    void isDark.value;
    const coloured = this.#coloured.value;
    return coloured && colouringOf(coloured.values, this.result.columns[coloured.column]);
  });
  readonly #geometries = new Map<boolean, Geometry>();
  #isRequested = false;

  constructor(
    readonly result: TableResult,
    readonly column: number,
  ) {}

  load(): void {
    if (this.#isRequested) return;
    this.#isRequested = true;
    call("shapes", { result: this.result.id, column: this.column }).then((packed) => {
      this.shapes.value = unpackShapes(packed);
    }, this.#fail);
  }

  async colourBy(column: number): Promise<void> {
    this.colourColumn.value = column;
    const { rowStep: step, rowsRead } = this.shapes.value as Shapes;
    const wanted = { result: this.result.id, column, step, count: Math.ceil(rowsRead / step) };
    const values = column === NO_COLUMN ? undefined : await call("values", wanted).catch(this.#fail);
    if (this.colourColumn.value === column) this.#coloured.value = values && { column, values };
  }

  /** Once its shapes are there. */
  geometry(isProjected: boolean): Geometry {
    const geometry = this.#geometries.get(isProjected) ?? new Geometry(this.shapes.value as Shapes, isProjected);
    this.#geometries.set(isProjected, geometry);
    return geometry;
  }

  get fitsTheGlobe(): boolean {
    const [left, bottom, right, top] = this.geometry(false).box;
    return left >= -180 && right <= 180 && bottom >= -90 && top <= 90;
  }

  /** What had to be left out, if anything. */
  get simplification(): string | undefined {
    const { rowStep = 1, vertexStep = 1, rowsRead = Infinity } = this.shapes.value ?? {};
    const cuts = [
      rowsRead < this.result.fullCount && `the first ${whole(rowsRead)} rows`,
      rowStep > 1 && `one row in ${whole(rowStep)}`,
      vertexStep > 1 && `one vertex in ${whole(vertexStep)}`,
    ].filter(Boolean);
    return cuts.length > 0 ? `Simplified to ${cuts.join(", and ")}.` : undefined;
  }

  readonly #fail = (error: unknown): undefined => {
    this.failure.value = failureOf(error);
  };
}

const known = new WeakMap<TableResult, MapLayer[]>();

export const allLayers = computed(() =>
  results.value.flatMap((result) => {
    if (result.kind !== "table") return [];
    const own =
      known.get(result) ?? result.columns.flatMap(({ role }, i) => (role === "shape" ? [new MapLayer(result, i)] : []));
    known.set(result, own);
    return own;
  }),
);

let lastShown: MapLayer[] = [];

/** Those that are ticked, and those of the results that were run together with the one in view. */
export const shownLayers = computed(() => {
  const all = allLayers.value;
  const { run } = (all.find(({ result }) => result === current.value) ?? all.at(-1))?.result ?? {};
  const shown = all.filter((layer) => layer.wish.value ?? layer.result.run === run);
  // The same array for the same layers, so that a result without any has the map painted no second time.
  if (shown.length !== lastShown.length || shown.some((layer, i) => layer !== lastShown[i])) lastShown = shown;
  return lastShown;
});
