import { signature } from "../../../core/index.ts";
import { point } from "../../spatial/index.ts";
import { real } from "../../standard/index.ts";
import { mpoint, upoint } from "../../temporal/index.ts";
import { tripLength } from "../model/routes.ts";
import { geoid } from "../types.ts";
import { geographic } from "./geographic.ts";

export const measureOperators = [
  geographic({
    name: "distance",
    help: "The least distance on a geoid.",
    example: ["round(distance(makepoint(179.5, 0.0), makepoint(-179.5, 0.0), wgs84()), 0)", "111319.0"],
    overloads: [signature([point, point, geoid], real, (a, b, on) => on.distance(a.x, a.y, b.x, b.y))],
  }),
  geographic({
    name: "length",
    help: "The distance that a moving point travels on a geoid, not counting jumps.",
    example: [
      'round(length([const upoint value (("2024-05-01" "2024-05-02" TRUE TRUE) (0.0 0.0 1.0 0.0))], wgs84()), 0)',
      "111319.0",
    ],
    overloads: [signature([[mpoint, upoint], geoid], real, tripLength)],
  }),
];
