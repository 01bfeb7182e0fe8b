// Draws shapes on a canvas, straight from their arrays: a million vertices are too many to be objects.

import { PART, POINTS, RING, TRIP, VERTEX } from "../../server/console/shapes.ts";
import type { Box, Geometry } from "./geometry.ts";

export interface Viewport {
  readonly box: Box;
  /** Units of the map for each pixel. */
  readonly resolution: number;
  readonly width: number;
  readonly height: number;
  readonly pixelRatio: number;
}

export interface Painted {
  readonly geometry: Geometry;
  colourOf(row: number): string;
}

/** A vertex this near the last that was drawn, in pixels, adds nothing. */
const GRAIN = 1.2;
/** Beyond these, lines are one pixel wide and points are squares, which is many times faster. */
const MANY_VERTICES = 40_000;
const MANY_POINTS = 10_000;
const MANY_MOVERS = 300;
const VERTICES_PER_STEP = 4000;

export class Painter {
  constructor(
    readonly pen: CanvasRenderingContext2D,
    readonly viewport: Viewport,
  ) {
    const { width, height, pixelRatio } = viewport;
    const [across, down] = [Math.round(width * pixelRatio), Math.round(height * pixelRatio)];
    if (pen.canvas.width !== across || pen.canvas.height !== down)
      Object.assign(pen.canvas, { width: across, height: down });
    pen.setTransform(pixelRatio, 0, 0, pixelRatio, 0, 0);
    pen.clearRect(0, 0, width, height);
    Object.assign(pen, { lineJoin: "round", lineCap: "round", globalAlpha: 1 });
  }

  get hairline(): number {
    return 1 / this.viewport.pixelRatio;
  }

  x(value: number): number {
    return (value - this.viewport.box[0]) / this.viewport.resolution;
  }

  y(value: number): number {
    return (this.viewport.box[3] - value) / this.viewport.resolution;
  }

  /** Pauses now and then, so that the page can answer. Areas are filled with `fill`, or else faintly in their colour. */
  *layer({ geometry, colourOf }: Painted, fill?: string): Generator<void> {
    const { pen } = this;
    const { parts, vertices } = geometry;
    const margin = 8 * this.viewport.resolution;
    const box = this.viewport.box.map((bound, i) => bound + (i < 2 ? -margin : margin)) as Box;
    const shown: number[] = [];
    let count = 0;
    for (let part = 0; part < parts.length; part += PART) {
      if (!geometry.meets(part, box)) continue;
      shown.push(part);
      count += (parts[part + 3] - parts[part + 2]) / VERTEX;
    }
    const width = count > MANY_VERTICES || fill ? this.hairline : count > MANY_VERTICES / 10 ? 1 : 1.6;
    const tripAlpha = Math.max(0.12, Math.min(0.6, 3 / Math.sqrt(geometry.trips.length)));
    let [colour, sincePause] = ["", 0];
    pen.lineWidth = width;
    pen.beginPath();
    for (let i = 0; i < shown.length; i++) {
      const part = shown[i];
      const [kind, row, start, end] = [parts[part], parts[part + 1], parts[part + 2], parts[part + 3]];
      if (colourOf(row) !== colour) pen.strokeStyle = pen.fillStyle = colour = colourOf(row);
      pen.globalAlpha = kind === TRIP ? tripAlpha : kind === POINTS ? 0.8 : 1;
      sincePause += (end - start) / VERTEX + 4;
      if (kind === POINTS) this.#points(vertices, start, end, count);
      else this.#trace(vertices, start, end);
      if (kind === RING) {
        if (parts[shown[i + 1]] === RING && parts[shown[i + 1] + 1] === row) continue;
        Object.assign(pen, fill ? { fillStyle: fill } : { globalAlpha: 0.28 });
        pen.fill("evenodd");
        pen.globalAlpha = 1;
      }
      if (kind !== POINTS) pen.stroke();
      pen.beginPath();
      if (sincePause < VERTICES_PER_STEP) continue;
      sincePause = 0;
      yield;
    }
  }

  /** The trips at a time, each with a trail over so many milliseconds. Gives how many are under way. */
  movers({ geometry, colourOf }: Painted, time: number, trail: number, rim: string): number {
    const { pen } = this;
    const { parts, vertices } = geometry;
    const recent = geometry.trips.filter(
      (trip) => geometry.startOf(trip) <= time && geometry.endOf(trip) >= time - trail,
    );
    const isCrowded = recent.length > MANY_MOVERS;
    const heads: [x: number, y: number, colour: string][] = [];
    Object.assign(pen, { lineWidth: isCrowded ? this.hairline : 2.5, globalAlpha: isCrowded ? 1 : 0.8 });
    for (const trip of recent) {
      const end = geometry.endOf(trip);
      const [x, y, passed] = geometry.placeAt(trip, Math.min(time, end));
      const colour = colourOf(parts[trip + 1]);
      if (time <= end) heads.push([x, y, colour]);
      if (trail === 0) continue;
      const [tailX, tailY, left] = geometry.placeAt(trip, Math.max(time - trail, geometry.startOf(trip)));
      pen.strokeStyle = colour;
      pen.beginPath();
      pen.moveTo(this.x(tailX), this.y(tailY));
      this.#follow(vertices, left + VERTEX, passed + VERTEX, 2 * GRAIN);
      pen.lineTo(this.x(x), this.y(y));
      pen.stroke();
    }
    Object.assign(pen, { globalAlpha: 1, lineWidth: 1.5, strokeStyle: rim });
    for (const [x, y, colour] of heads) {
      pen.fillStyle = colour;
      if (heads.length > MANY_POINTS) pen.fillRect(this.x(x) - 1.5, this.y(y) - 1.5, 3, 3);
      else this.#dot(x, y, isCrowded ? 2.5 : 4.5, !isCrowded);
    }
    return heads.length;
  }

  highlight(geometry: Geometry, chosen: readonly number[], time: number, colour: string, rim: string): void {
    const { pen } = this;
    const { parts, vertices } = geometry;
    Object.assign(pen, { globalAlpha: 1, fillStyle: colour });
    for (const part of chosen) {
      const [kind, , start, end] = parts.subarray(part, part + PART);
      pen.beginPath();
      if (kind !== POINTS) this.#trace(vertices, start, end);
      Object.assign(pen, { strokeStyle: rim, lineWidth: 5.5 }).stroke();
      Object.assign(pen, { strokeStyle: colour, lineWidth: 2.5 }).stroke();
      Object.assign(pen, { strokeStyle: rim, lineWidth: 2 });
      for (let at = start; kind === POINTS && at < end; at += VERTEX)
        this.#dot(vertices[at], vertices[at + 1], 6.5, true);
      if (kind !== TRIP || time < geometry.startOf(part) || time > geometry.endOf(part)) continue;
      const [x, y] = geometry.placeAt(part, time);
      this.#dot(x, y, 6.5, true);
    }
  }

  #dot(x: number, y: number, radius: number, hasRim: boolean): void {
    const { pen } = this;
    pen.beginPath();
    pen.arc(this.x(x), this.y(y), radius, 0, 2 * Math.PI);
    pen.fill();
    if (hasRim) pen.stroke();
  }

  #points(v: Float64Array, start: number, end: number, count: number): void {
    for (let at = start; at < end; at += VERTEX) {
      if (count > MANY_POINTS)
        this.pen.fillRect(Math.round(this.x(v[at])) - 1, Math.round(this.y(v[at + 1])) - 1, 2, 2);
      else this.#dot(v[at], v[at + 1], count > MANY_POINTS / 10 ? 2.4 : 4, false);
    }
  }

  #trace(v: Float64Array, start: number, end: number): void {
    const last = end - VERTEX;
    this.pen.moveTo(this.x(v[start]), this.y(v[start + 1]));
    this.#follow(v, start + VERTEX, last, GRAIN);
    // Never of no length, so that what is smaller than a pixel still shows.
    this.pen.lineTo(this.x(v[last]) + 0.01, this.y(v[last + 1]));
  }

  #follow(v: Float64Array, start: number, end: number, grain: number): void {
    const least = grain * this.viewport.resolution;
    let x = Infinity;
    let y = Infinity;
    for (let at = start; at < end; at += VERTEX) {
      if (Math.abs(v[at] - x) < least && Math.abs(v[at + 1] - y) < least) continue;
      x = v[at];
      y = v[at + 1];
      this.pen.lineTo(this.x(x), this.y(y));
    }
  }
}
