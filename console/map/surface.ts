// The map itself. OpenLayers moves the view and fetches tiles; all else is painted here.

import { defaults } from "ol/interaction/defaults.js";
import Layer from "ol/layer/Layer.js";
import TileLayer from "ol/layer/Tile.js";
import OpenLayersMap from "ol/Map.js";
import XYZ from "ol/source/XYZ.js";
import View from "ol/View.js";
import { themeColour } from "../theme.ts";
import { drawGrid } from "./backdrop.ts";
import { type Box, type Geometry, noBox, widen } from "./geometry.ts";
import { type Painted, Painter, type Viewport } from "./painter.ts";

/** How long painting may keep the page from answering. */
const SLICE_MS = 14;
const REACH_PIXELS = 7;
const PADDING = 36;

export interface SceneLayer extends Painted {
  readonly result: number;
}

export interface Scene {
  /** From the bottom up. */
  readonly layers: readonly SceneLayer[];
  readonly isGeographic: boolean;
  readonly world: Geometry | undefined;
  readonly tileUrl: string | undefined;
}

export interface SurfaceListener {
  picked(found: { result: number; row: number } | undefined): void;
  painting(isBusy: boolean): void;
  moved(underWay: number): void;
}

// In the processor's memory, where a stroke costs its time at once and not when the frame is shown.
const newPen = () =>
  document.createElement("canvas").getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;

/** Unlike a timer, this is not slowed down when it is repeated. */
const nextTask = () =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });

export class Surface {
  readonly #map: OpenLayersMap;
  readonly #view = new View({
    ...{ center: [0, 0], resolution: 1, enableRotation: false },
    ...{ multiWorld: true, maxResolution: 1e15, minResolution: 1e-12 },
  });
  readonly #tiles = new TileLayer();
  /** What stands still is painted when the view has come to rest, and only stretched while it moves. */
  #still = newPen();
  #stillViewport: Viewport | undefined;
  readonly #moving = newPen();
  readonly #canvases = Object.assign(document.createElement("div"), { className: "canvases" });
  #scene: Scene = { layers: [], isGeographic: false, world: undefined, tileUrl: undefined };
  #paintings = 0;
  #time = 0;
  #trail = 0;
  #highlights: { geometry: Geometry; parts: number[] }[] = [];

  constructor(
    target: HTMLElement,
    private readonly listener: SurfaceListener,
  ) {
    this.#canvases.append(this.#still.canvas, this.#moving.canvas);
    const own = new Layer({ render: () => this.#renderFrame() });
    const interactions = defaults({ altShiftDragRotate: false, pinchRotate: false, doubleClickZoom: false });
    this.#map = new OpenLayersMap({ target, view: this.#view, layers: [this.#tiles, own], controls: [], interactions });
    this.#map.on("moveend", () => void this.#paintStill());
    this.#map.on("click", ({ coordinate: [x, y] }) => listener.picked(this.#pick(x, y)));
  }

  show(scene: Scene, fits: boolean): void {
    if (scene.tileUrl !== this.#scene.tileUrl)
      this.#tiles.setSource(scene.tileUrl ? new XYZ({ url: scene.tileUrl, maxZoom: 19, wrapX: false }) : null);
    this.#scene = scene;
    this.#map.updateSize();
    if (fits) this.fit();
    // The "moveend" that may be due comes now, and not later, when it would start the painting anew.
    this.#map.renderSync();
    void this.#paintStill();
  }

  setTime(time: number, trail: number): void {
    [this.#time, this.#trail] = [time, trail];
    this.#map.render();
  }

  /** With `reveals`, the view moves there unless it is in sight. */
  highlight(chosen: { result: number; row: number } | undefined, reveals: boolean): void {
    const layers = this.#scene.layers.filter(({ result }) => result === chosen?.result);
    this.#highlights = layers.map(({ geometry }) => ({ geometry, parts: geometry.partsOfRow(chosen?.row ?? -1) }));
    this.#map.render();
    const [box, seen] = [noBox(), this.#viewport?.box];
    for (const { geometry, parts } of this.#highlights) for (const part of parts) widen(box, geometry.boxes, part);
    if (!reveals || !seen || (box[0] >= seen[0] && box[1] >= seen[1] && box[2] <= seen[2] && box[3] <= seen[3])) return;
    this.#view.fit(box, { minResolution: this.#view.getResolution(), padding: Array(4).fill(PADDING), duration: 200 });
  }

  fit(): void {
    const { layers, isGeographic } = this.#scene;
    const box = layers.reduce((all, { geometry }) => widen(all, geometry.box), noBox());
    if (box[0] > box[2]) return;
    const isOnePlace = box[0] === box[2] && box[1] === box[3];
    const minResolution = isOnePlace ? (isGeographic ? 2000 : 1) : undefined;
    this.#view.fit(box, { padding: Array(4).fill(PADDING), minResolution });
  }

  zoom(steps: number): void {
    this.#view.animate({ resolution: (this.#view.getResolution() as number) / 2 ** steps, duration: 150 });
  }

  get #viewport(): Viewport | undefined {
    const [width, height] = this.#map.getSize() ?? [];
    if (!width || !height) return undefined;
    const box = this.#view.calculateExtent([width, height]) as Box;
    return { box, resolution: this.#view.getResolution() as number, width, height, pixelRatio: devicePixelRatio };
  }

  #pick(x: number, y: number) {
    const reach = REACH_PIXELS * (this.#view.getResolution() as number);
    const searches = [(g: Geometry) => g.moverNear(x, y, reach, this.#time), (g: Geometry) => g.rowNear(x, y, reach)];
    for (const search of searches) {
      for (const { result, geometry } of this.#scene.layers.toReversed()) {
        const row = search(geometry);
        if (row !== undefined) return { result, row };
      }
    }
    return undefined;
  }

  *#stillSteps(painter: Painter): Generator<void> {
    const { layers, isGeographic, world, tileUrl } = this.#scene;
    const border = themeColour("map-border");
    if (isGeographic && !tileUrl) {
      const { width, height } = painter.viewport;
      Object.assign(painter.pen, { fillStyle: themeColour("map-sea") }).fillRect(0, 0, width, height);
      if (world) yield* painter.layer({ geometry: world, colourOf: () => border }, themeColour("map-land"));
    }
    if (!tileUrl) drawGrid(painter, isGeographic);
    for (const layer of layers) yield* painter.layer(layer);
  }

  async #paintStill(): Promise<void> {
    const [viewport, painting] = [this.#viewport, ++this.#paintings];
    if (!viewport) return;
    this.listener.painting(true);
    const pen = newPen();
    let pause = performance.now() + SLICE_MS;
    for (const _ of this.#stillSteps(new Painter(pen, viewport))) {
      // Reading makes the browser carry out what it has only noted so far.
      pen.getImageData(0, 0, 1, 1);
      if (performance.now() < pause) continue;
      await nextTask();
      if (painting !== this.#paintings) return;
      pause = performance.now() + SLICE_MS;
    }
    this.#still.canvas.replaceWith(pen.canvas);
    [this.#still, this.#stillViewport] = [pen, viewport];
    this.#renderFrame();
    this.listener.painting(false);
  }

  #renderFrame(): HTMLElement {
    const [viewport, painted] = [this.#viewport, this.#stillViewport];
    if (!viewport) return this.#canvases;
    const painter = new Painter(this.#moving, viewport);
    if (painted) {
      const [x, y, scale] = [
        painter.x(painted.box[0]),
        painter.y(painted.box[3]),
        painted.resolution / viewport.resolution,
      ];
      this.#still.canvas.style.transform = `translate(${x}px, ${y}px) scale(${scale / painted.pixelRatio})`;
    }
    this.#moving.canvas.style.transform = `scale(${1 / viewport.pixelRatio})`;
    const [rim, colour] = [themeColour("surface"), themeColour("map-selected")];
    let underWay = 0;
    for (const layer of this.#scene.layers) underWay += painter.movers(layer, this.#time, this.#trail, rim);
    for (const { geometry, parts } of this.#highlights) painter.highlight(geometry, parts, this.#time, colour, rim);
    this.listener.moved(underWay);
    return this.#canvases;
  }
}
