// How near a trip is to a geometry.

import { checkCancelled } from "../../../core/index.ts";
import { DAY } from "../../datetime/index.ts";
import {
  type Approach,
  alongArc,
  type Geoid,
  type Metric,
  PLANE,
  unitDuration,
  unitLength,
} from "../../geodesy/index.ts";
import type { AnyGeometry } from "../../spatial/index.ts";
import { endOf, HALF, POINT, REAL, startOf, type Timeline, TimelineBuilder } from "../../temporal/index.ts";
import { lowerEnvelope, type Piece, squareAt } from "./envelope.ts";
import { type Surroundings, surroundingsOf } from "./surroundings.ts";

/** A piece from `start` on, in the fractions of a stretch that begins so many milliseconds into its unit. */
interface Span extends Piece {
  readonly start: number;
  readonly offset: number;
  readonly duration: number;
}

const INSIDE = { a: 0, vertex: 0, least: 0 };

/** The distance during one unit. Stretches that stay at least `ignored` away may be left out. */
function* spansOf(
  n: Float64Array,
  at: number,
  around: Surroundings,
  on: Metric,
  ignored: () => number,
): Generator<Span> {
  const length = unitLength(n, at, on);
  const stretches = Math.ceil(length / around.flatWay) || 1;
  const [way, duration] = [length / stretches, unitDuration(n, at) / stretches];
  for (let i = 0; i < stretches; i++) {
    checkCancelled();
    const placeAt = (f: number) => alongArc(n, at + 2, (i + f) / stretches, on);
    const [origin, offset] = [placeAt(0), i * duration];
    const distance = around.distanceFrom(origin);
    if (distance > way && around.encloses(origin)) {
      yield { ...INSIDE, start: 0, end: 1, offset, duration };
      continue;
    }
    if (distance - way >= ignored()) continue;
    const { dx, dy, ends } = around.mapAround(origin, placeAt(1), (distance + 2 * way) * (1 + 1e-9));
    let start = 0;
    for (const piece of lowerEnvelope(dx, dy, ends)) {
      // The trip can get in or out only where a piece comes down to zero.
      const turns = distance <= way && piece.vertex > start && piece.vertex < piece.end;
      for (const end of turns ? [piece.vertex, piece.end] : [piece.end]) {
        const isInside = distance <= way && around.encloses(placeAt((start + end) / 2));
        yield { ...(isInside ? INSIDE : piece), start, end, offset, duration };
        start = end;
      }
    }
  }
}

/** Zero while the trip is in a region. Undefined if the geometry is empty. */
export function distanceOverTime(trip: Timeline, value: AnyGeometry, on?: Geoid): Timeline | undefined {
  const around = surroundingsOf(value, on);
  if (!around) return undefined;
  const { numbers: n } = trip;
  const result = new TimelineBuilder(REAL);
  for (let at = trip.start; at < trip.end; at += POINT.stride) {
    const [first, last] = [startOf(n[at]), endOf(n[at + 1])];
    for (const span of spansOf(n, at, around, on ?? PLANE, () => Infinity)) {
      const { a, vertex, offset, duration } = span;
      const from = Math.max(result.next, n[at]);
      const until = first + Math.round(offset + span.end * duration);
      const to = until >= last ? n[at + 1] : until - HALF;
      if (a === 0 || duration === 0) {
        result.merge(from, to, 0, 0, Math.sqrt(squareAt(span, 0)), 0);
      } else {
        const [f, days] = [(startOf(from) - first - offset) / duration, duration / DAY];
        result.add(from, to, a / (days * days), (2 * a * (f - vertex)) / days, squareAt(span, f), 1);
      }
    }
  }
  return result.finish();
}

/** When the trip first comes nearest, and how near. Undefined if one is empty. */
export function nearestPass(trip: Timeline, value: AnyGeometry, on?: Geoid): Approach | undefined {
  const around = surroundingsOf(value, on);
  const { numbers: n } = trip;
  let nearest: Approach | undefined;
  for (let at = trip.start; around && at < trip.end && nearest?.value !== 0; at += POINT.stride) {
    for (const span of spansOf(n, at, around, on ?? PLANE, () => nearest?.value ?? Infinity)) {
      const f = Math.min(Math.max(span.vertex, span.start), span.end);
      const distance = Math.sqrt(squareAt(span, f));
      if (nearest && distance >= nearest.value) continue;
      nearest = { instant: startOf(n[at]) + Math.round(span.offset + f * span.duration), value: distance };
    }
  }
  return nearest;
}
