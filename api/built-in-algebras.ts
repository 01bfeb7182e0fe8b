import { arrayAlgebra } from "../algebras/array/index.ts";
import { btreeAlgebra } from "../algebras/btree/index.ts";
import { collectionAlgebra } from "../algebras/collection/index.ts";
import { datetimeAlgebra } from "../algebras/datetime/index.ts";
import { functionAlgebra } from "../algebras/function/index.ts";
import { geodesyAlgebra } from "../algebras/geodesy/index.ts";
import { graphAlgebra } from "../algebras/graph/index.ts";
import { hadoopAlgebra } from "../algebras/hadoop/index.ts";
import { hashAlgebra } from "../algebras/hash/index.ts";
import { imexAlgebra } from "../algebras/imex/index.ts";
import { lineAlgebra } from "../algebras/lines/index.ts";
import { postgisAlgebra } from "../algebras/postgis/index.ts";
import { proximityAlgebra } from "../algebras/proximity/index.ts";
import { randomAlgebra } from "../algebras/random/index.ts";
import { rangeAlgebra } from "../algebras/ranges/index.ts";
import { relationalAlgebra } from "../algebras/relational/index.ts";
import { rtreeAlgebra } from "../algebras/rtree/index.ts";
import { simulationAlgebra } from "../algebras/simulation/index.ts";
import { spatialAlgebra } from "../algebras/spatial/index.ts";
import { sqlAlgebra } from "../algebras/sql/index.ts";
import { standardAlgebra } from "../algebras/standard/index.ts";
import { streamAlgebra } from "../algebras/stream/index.ts";
import { temporalAlgebra } from "../algebras/temporal/index.ts";
import { textAlgebra } from "../algebras/text/index.ts";
import { tripAlgebra } from "../algebras/trips/index.ts";
import { updateAlgebra } from "../algebras/update/index.ts";
import { systemAlgebra } from "../core/host.ts";
import type { Algebra } from "../core/index.ts";

/** In the order in which overloads are tried. */
export const builtInAlgebras: readonly Algebra[] = [
  standardAlgebra,
  textAlgebra,
  datetimeAlgebra,
  streamAlgebra,
  functionAlgebra,
  relationalAlgebra,
  btreeAlgebra,
  hashAlgebra,
  updateAlgebra,
  imexAlgebra,
  spatialAlgebra,
  temporalAlgebra,
  rangeAlgebra,
  geodesyAlgebra,
  tripAlgebra,
  postgisAlgebra,
  proximityAlgebra,
  rtreeAlgebra,
  graphAlgebra,
  randomAlgebra,
  simulationAlgebra,
  lineAlgebra,
  arrayAlgebra,
  collectionAlgebra,
  hadoopAlgebra,
  sqlAlgebra,
  systemAlgebra,
];
