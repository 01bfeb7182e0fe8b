// A seed must give SECONDO's trips, so the draws and the order of the arithmetic are fixed: the last bit of a speed
// can decide a millisecond.

import { checkCancelled, UserError } from "../../core/index.ts";
import { DAY, END_OF_TIME } from "../datetime/index.ts";
import { binomial, exponential, type Twister } from "../random/index.ts";
import { type Line, near, norm, type Point, samePlace } from "../spatial/index.ts";
import { HALF, POINT, type Timeline, TimelineBuilder } from "../temporal/index.ts";
import type { Habits } from "./settings.ts";
import { wayAlong } from "./streets.ts";

const MOST_PIECES = 10_000_000;
const LEAST_FINAL_SPEED = 5;

const milliseconds = (days: number): number => Math.trunc(days * DAY + 0.5);

export interface Departure {
  readonly instant: number;
  readonly position: Point;
  readonly speed: number;
  readonly topSpeed: number;
}

/**
 * Drives along streets, which it cuts into short pieces. The speed on a piece depends on the bend at its end,
 * so one piece is always *pending* until the next is known.
 */
export class Vehicle {
  readonly #units = new TimelineBuilder(POINT);
  readonly #topSpeed: number;
  #time: number;
  #speed: number;
  #pieces = 0;
  /** The pending piece leads from here to x, y, and belongs to a street with this limit. */
  #fromX = 0;
  #fromY = 0;
  #x: number;
  #y: number;
  #pendingLimit = 0;
  #isAtJunction = false;

  constructor(
    private readonly habits: Habits,
    private readonly source: Twister,
    { instant, position, speed, topSpeed }: Departure,
  ) {
    this.#time = instant;
    this.#x = position.x;
    this.#y = position.y;
    this.#speed = speed;
    this.#topSpeed = topSpeed;
  }

  /** False if the street cannot be entered. */
  follow(street: Line, limit: number): boolean {
    const way = wayAlong(street, this.#x, this.#y, this.habits.startTolerance);
    if (way.length === 0) return false;
    this.#isAtJunction = true;
    let [x, y] = [this.#x, this.#y];
    for (let at = 0; at < way.length; at += 2) {
      this.#cut(x, y, way[at], way[at + 1], limit);
      [x, y] = [way[at], way[at + 1]];
    }
    return true;
  }

  /** Undefined if the trip does not end before the end of time. */
  arrive(): Timeline | undefined {
    if (this.#pieces > 0) this.#move(Math.max(this.#speed, LEAST_FINAL_SPEED));
    return this.#time <= END_OF_TIME ? this.#units.finish() : undefined;
  }

  #cut(startX: number, startY: number, endX: number, endY: number, limit: number): void {
    const { pieceLength } = this.habits;
    const length = norm(endX - startX, endY - startY);
    const most = length / pieceLength + 1;
    if (this.#pieces + most > MOST_PIECES) {
      throw new UserError(`the trip has more than ${MOST_PIECES} pieces of length ${pieceLength}`, {
        hint: "coordinates must be in metres; sim_set_event_params sets the length of a piece",
      });
    }
    const stepX = (pieceLength * (endX - startX)) / length;
    const stepY = (pieceLength * (endY - startY)) / length;
    let x = startX;
    let y = startY;
    for (let count = 0; count < most && norm(endX - x, endY - y) >= pieceLength; count++) {
      this.#takePiece(x, y, x + stepX, y + stepY, limit);
      x += stepX;
      y += stepY;
    }
    if (!samePlace(x, y, endX, endY)) this.#takePiece(x, y, endX, endY, limit);
  }

  #takePiece(fromX: number, fromY: number, toX: number, toY: number, limit: number): void {
    if (this.#pieces > 0) this.#drivePending(toX, toY, limit);
    if ((++this.#pieces & 0xffff) === 0) checkCancelled();
    this.#fromX = fromX;
    this.#fromY = fromY;
    this.#x = toX;
    this.#y = toY;
    this.#pendingLimit = limit;
    this.#isAtJunction = false;
    this.#waitIfAtRest();
  }

  /** The next piece ends at nextX, nextY, and its street has this limit. */
  #drivePending(nextX: number, nextY: number, limit: number): void {
    const { habits, source } = this;
    let stops = false;
    if (this.#isAtJunction) {
      stops = source.uniform() <= this.#chanceOfStop(limit);
      this.#waitIfAtRest();
    }
    let wanted = this.#pendingLimit;
    if (source.uniform() > habits.eventConstant / limit) wanted = Math.min(this.#speed + habits.acceleration, limit);
    else if (source.uniform() <= habits.stopShare) stops = true;
    else wanted = Math.max((wanted * binomial(source, 20, 0.5)) / 20, 1);
    const speed = Math.min(wanted, this.#topSpeed, this.#straightness(nextX, nextY) * limit);
    this.#move(speed);
    this.#speed = stops ? 0 : speed;
  }

  #chanceOfStop(nextLimit: number): number {
    const { classLimits, junctionStops } = this.habits;
    const from = classLimits.findIndex((highest) => this.#pendingLimit <= highest);
    const to = classLimits.findIndex((highest) => nextLimit <= highest);
    return from < 0 || to < 0 ? 0 : junctionStops[3 * from + to];
  }

  /** 1 where the way goes straight on, 0.5 at a right angle. */
  #straightness(nextX: number, nextY: number): number {
    const a = norm(nextX - this.#x, nextY - this.#y);
    const b = norm(nextX - this.#fromX, nextY - this.#fromY);
    const c = norm(this.#x - this.#fromX, this.#y - this.#fromY);
    const cosine = (a * a + c * c - b * b) / (2 * a * c);
    if (!(cosine > -1)) return 1;
    const angle = (180 * Math.acos(Math.min(cosine, 1))) / Math.PI;
    const bend = Math.abs(angle - 180);
    return bend === 180 ? 1 : 1 - bend / 180;
  }

  #waitIfAtRest(): void {
    if (!near(this.#speed, 0)) return;
    this.#spend(exponential(this.source, this.habits.meanWait / DAY), this.#fromX, this.#fromY);
  }

  #move(speed: number): void {
    this.#spend(norm(this.#x - this.#fromX, this.#y - this.#fromY) / speed / 24000, this.#x, this.#y);
  }

  /** Goes from the start of the pending piece to x, y. */
  #spend(days: number, x: number, y: number): void {
    const start = this.#time;
    this.#time += Math.max(milliseconds(days), 0);
    this.#units.merge(start, this.#time - HALF, this.#fromX, this.#fromY, x, y);
  }
}
