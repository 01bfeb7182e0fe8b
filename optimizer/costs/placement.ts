// A rough forecast of where rows will be, so that the join order can avoid moving many. physical/ makes the real choice.

import { type Column, type Expression, remembered } from "../logical/expressions.ts";
import { equatedColumns } from "../logical/predicates.ts";
import { inputsOf, type JoinType, outputsOf, type Relation } from "../logical/relations.ts";
import { TRANSFER_BYTE } from "./costs.ts";

export interface Placement {
  /** 0 on the master. */
  readonly servers: number;
  /** Each of these columns decides on which server a row is. */
  readonly partition: readonly Column[];
}

const MASTER: Placement = { servers: 0, partition: [] };
const TYPICAL_ROW_BYTES = 24;

export const placementOf: (relation: Relation) => Placement = remembered((relation) => {
  if (relation.kind === "scan") {
    const { servers = 0, key } = relation.source.spread ?? {};
    return { servers, partition: relation.columns.filter(({ name }) => name === key) };
  }
  if (relation.kind === "reference") return { ...placementOf(relation.table.relation), partition: [] };
  if (relation.kind === "grouping" && relation.keys.length === 0) return MASTER;
  const { servers, partition } =
    inputsOf(relation)
      .map(placementOf)
      .find((input) => input.servers > 0) ?? MASTER;
  return { servers, partition: partition.filter((column) => outputsOf(relation).has(column)) };
});

interface Side {
  readonly rows: number;
  readonly placement: Placement;
}

export function joinedPlacement(type: JoinType, left: Side, right: Side, predicates: readonly Expression[]) {
  const servers = Math.max(left.placement.servers, right.placement.servers);
  if (servers === 0) return { placement: MASTER, cost: 0 };
  const options: { rows: number; partition: readonly Column[] }[] = [];
  const staying = (side: Side, other: Side) => {
    if (side.placement.servers > 0) options.push({ rows: other.rows * servers, partition: side.placement.partition });
  };
  staying(left, right);
  if (type === "inner") staying(right, left);
  for (const pair of predicates.map(equatedColumns)) {
    if (!pair) continue;
    const moves = ({ placement }: Side) =>
      placement.servers === 0 || (servers > 1 && !placement.partition.some((column) => pair.includes(column)));
    const rows = [left, right].filter(moves).reduce((sum, side) => sum + side.rows, 0);
    options.push({
      rows,
      partition: [...pair, ...[left, right].flatMap((side) => (moves(side) ? [] : side.placement.partition))],
    });
  }
  const { rows, partition } = options.sort((a, b) => a.rows - b.rows)[0] ?? { rows: right.rows, partition: [] };
  return { placement: { servers, partition }, cost: rows * TYPICAL_ROW_BYTES * TRANSFER_BYTE };
}
