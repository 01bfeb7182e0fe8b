import { algebra } from "../../core/index.ts";
import { createFList } from "./create-flist.ts";
import { ffeed, pffeed } from "./file-readers.ts";
import { fconsume, fdistribute } from "./file-writers.ts";
import { flist, flistTypeOperators } from "./flist-type.ts";
import { hashparts } from "./hash-parts.ts";
import { hadoopMap, hadoopMap2, hadoopMapAll, meanwhile, para } from "./map-jobs.ts";
import { dataServerCount, systemTables } from "./monitoring.ts";
import { hadoopReduce, hadoopReduce2 } from "./reduce-jobs.ts";
import { collect, spread, spreadFiles } from "./spread.ts";

export { attributeIndexedBy, type Distribution, dataServers, distributionOf } from "./distribution.ts";
export { type Flist, livePieces } from "./flist.ts";
export { mixedBy, partOfSlot, slotsOf } from "./hash-parts.ts";
export { isPlacedAsBySpread, placedBy } from "./partitioning.ts";

export const hadoopAlgebra = algebra({
  name: "HadoopAlgebra",
  requires: ["StandardAlgebra", "RelationAlgebra"],
  constructors: [flist],
  typeOperators: flistTypeOperators,
  operators: [
    ...[spread, collect, spreadFiles, createFList, para, dataServerCount, hashparts, meanwhile],
    ...[hadoopMap, hadoopMap2, hadoopMapAll, hadoopReduce, hadoopReduce2],
    ...[fconsume, ffeed, fdistribute, pffeed],
  ],
  systemTables,
});
