import { type Operator, operator } from "../../core/index.ts";
import { bindSearchJoin, inputsOf, PARTNER_JOINS, partnerJoinHeading } from "../relational/index.ts";
import { nearSearch } from "./near-search.ts";
import { placesIn, reachList, withReach } from "./places.ts";

/** Points at 1 and 2 as A, and at 2.5 and 3.5 as B. */
export const EXAMPLE_POINTS = "intstream(1, 2) ts[A: makepoint(., 0)] intstream(2, 3) ts[B: makepoint(. + 0.5, 0.0)]";

export const PLACES = "(Place [, Time [, End]]) x (Place [, Time [, End]])";

const EXAMPLE_COUNTS: Record<string, string | undefined> = {
  leftouterjoin: "2",
  rightouterjoin: "2",
  fullouterjoin: "3",
  markjoin: "2",
};

export const nearJoins: Operator[] = Object.entries(PARTNER_JOINS).map(([name, kind]) => {
  const { marks, ending, ...declarations } = partnerJoinHeading(kind);
  const own = name === "innerjoin" ? "nearjoin" : `near${name}`;
  return operator({
    ...declarations,
    name: own,
    syntax: `_ _ op[list; list; list; fun${marks ? "; _" : ""}]`,
    signature: `stream(Tuple1) x stream(Tuple2) x ${PLACES} x (distance [, geoid] [, lag]) x ${ending}`,
    help: `Like ${name}, through an index on space and time, for a predicate that holds only within the distance and the lag.`,
    example: [
      `${EXAMPLE_POINTS} ${own}[A; B; 1.0; dwithin(.A, ..B, 1.0)${marks ? "; M" : ""}] count`,
      EXAMPLE_COUNTS[name] ?? "1",
    ],
    bind(call) {
      const [, , a, b, options, predicate, markName] = call.arity(marks ? 7 : 6);
      const schemas = inputsOf(call).map(({ schema }) => schema);
      const { places, reach } = withReach(placesIn([a, b], schemas), schemas, ...reachList(options));
      return bindSearchJoin(call, kind, { search: nearSearch(places, reach, call.context), predicate, markName });
    },
  });
});
