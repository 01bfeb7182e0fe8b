// What a planner may know of an flist.

import { cluster } from "../../cluster/master/cluster.ts";
import type { Context } from "../../core/index.ts";
import type { Statistics } from "../../psfs/piece-writer.ts";
import { type Flist, type Partitioning, piecesOfRows, type Row } from "./flist.ts";

export interface Distribution {
  readonly kind: Flist["kind"];
  /** False for an unexecuted map, or one that was created without data. */
  readonly present: boolean;
  readonly tuples: number;
  readonly bytes: number;
  /** By server, from server 1. */
  readonly tuplesByServer: readonly number[];
  readonly hasOnePiecePerServer: boolean;
  /** Missing for indexes and plain values, and where there is no piece. An order is that within each piece. */
  readonly statistics: Statistics | undefined;
  /**
   * Set if equal values of the attribute lie on one server. Two flists with the same modulus and keys of one type have
   * equal keys on the same server. A reduce with K tasks, like a spread over K rows, has the modulus K, or N if N divides K.
   */
  readonly partitioning: (Partitioning & { readonly attribute: string }) | undefined;
  /** The attribute by which it was spread, also if the servers have become more since. */
  readonly key: string | undefined;
}

/** The number of data servers, without starting them. */
export const dataServers = (context: Context): number => context.use(cluster).size;

/** For the value of an object whose type is an flist. */
export function distributionOf(value: unknown, context: Context): Distribution {
  const { kind, present, rows, servers, statistics, partitioning } = value as Flist;
  const total = (of: "rows" | "bytes", part = rows) => piecesOfRows(part).reduce((sum, piece) => sum + piece[of], 0);
  const { attribute, modulus = 0 } = (servers.length === dataServers(context) && partitioning) || {};
  return {
    kind,
    present,
    tuples: total("rows"),
    bytes: total("bytes"),
    tuplesByServer: servers.map((_, i) =>
      total(
        "rows",
        rows.filter(({ home }) => home === i + 1),
      ),
    ),
    hasOnePiecePerServer: new Set(rows.map(({ home }) => home)).size === piecesOfRows(rows).length,
    statistics,
    partitioning: attribute === undefined ? undefined : { attribute, modulus },
    key: partitioning?.attribute,
  };
}

/** For the values of two flists: the attribute of the second's relations which the first has on each server an index of. */
export function attributeIndexedBy(indexes: unknown, relations: unknown): string | undefined {
  const [{ indexed, rows: own }, { rows }] = [indexes as Flist, relations as Flist];
  const isIndexed = ({ home, cells }: Row, i: number) =>
    own[i]?.home === home && indexed?.pieces[i] === cells[0].piece.id;
  return rows.every(isIndexed) ? indexed?.attribute : undefined;
}
