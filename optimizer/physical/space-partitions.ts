// Bringing neighbours together on the data servers, by dividing space and time as a sample of both inputs suggests.

import { point } from "../../algebras/spatial/index.ts";
import { mpoint, upoint } from "../../algebras/temporal/index.ts";
import { type Expression, newColumn, strictCall } from "../logical/expressions.ts";
import type { Join } from "../logical/relations.ts";
import type { Distributed } from "./exchange.ts";
import type { Flow } from "./flow.ts";
import { fixedOperands, type Nearness, withPlace } from "./near-joins.ts";
import type { Planner } from "./planner.ts";
import type { Operand } from "./writer.ts";

const isTrip = ({ type }: Expression): boolean => type === mpoint.name || type === upoint.name;

/** The input whose rows each have one home, where they meet all of their partners. */
function homeSide({ type }: Join, { places, distanceSide }: Nearness): number | undefined {
  const candidates = type === "inner" ? [0, 1] : type === "full" ? [] : [0];
  return candidates.find(
    (side) => places[side][0].type === point.name && places[side].length < 3 && distanceSide !== side,
  );
}

/** A row that goes to several servers has no partner on some of them, which only an inner join can ignore. */
export const canPartitionSpace = (relation: Join, nearness: Nearness): boolean =>
  relation.type === "inner" || homeSide(relation, nearness) !== undefined;

/**
 * Both inputs on the servers, and the tests that keep a pair from being found twice. With `keepsAll`, a row without a place
 * or with an infinite distance meets all rows of the other input.
 */
export function partitionedBySpace(
  relation: Join,
  flows: readonly Flow[],
  nearness: Nearness,
  planner: Planner,
  keepsAll = false,
) {
  const { writer, exchange } = planner;
  const home = homeSide(relation, nearness);
  const areTrips = nearness.places.every(([shape]) => isTrip(shape));
  // One input takes all of the reach, so that the boxes of two partners meet.
  const reaching = home === undefined ? Math.max(nearness.distanceSide, 0) : 1 - home;
  const geoid = nearness.options.filter(({ type }) => type === "geoid");
  const sides = flows.map((flow, side) => {
    const [placed, place, radius] = withPlace(flow, side, nearness, writer);
    const reach: Operand[] =
      side === reaching
        ? [radius as Operand, ...fixedOperands(nearness.options, writer)]
        : [0, ...fixedOperands(geoid, writer)];
    const read = exchange.repeatable(placed, "placed");
    return { read, where: [areTrips ? [place[0], place[0]] : place, reach] };
  });
  const samples = sides.map(({ read, where }) => {
    const flow = read();
    const plan = writer.call("nearsample", flow, ...where);
    return exchange.gathered({ ...flow, plan }).plan;
  });
  const sample = writer.bind("sample", writer.call("tconsume", writer.call("concat", ...samples)));
  const [left, right] = sides.map(({ read, where }, side) => {
    const [part, parts] = [newColumn("Part", "int"), newColumn("Parts", "string")];
    const division = [
      sample,
      exchange.servers,
      part,
      parts,
      ...(side === home ? ["once"] : keepsAll ? ["always"] : []),
    ];
    const routed = writer.piped(read(), "nearparts", ...where, division);
    const kept = new Set([...flows[side].columns, part, ...(home === undefined ? [parts] : [])]);
    const moved: Distributed = exchange.sentTo(writer.project(routed, kept), part, "space");
    return { moved, part, parts };
  });
  const tests = home === undefined ? [strictCall("ownspair", "bool", left.part, left.parts, right.parts)] : [];
  return { left: left.moved, right: right.moved, tests };
}
