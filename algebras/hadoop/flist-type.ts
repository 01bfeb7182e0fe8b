import { cluster } from "../../cluster/master/cluster.ts";
import { decodeList } from "../../cluster/program.ts";
import {
  describeType,
  type NestedList,
  StringAtom,
  TextAtom,
  type Type,
  type TypeConstructor,
  type TypeOperator,
  UserError,
  unwrap,
  writeList,
} from "../../core/index.ts";
import { type Flist, mapPieces, piecesOf } from "./flist.ts";

const FORMAT_VERSION = 1;

/** What stands for the directory of an object. */
const IN_DATABASE = "<READ DB/>";

function toList(flist: Flist): NestedList {
  const servers = flist.servers.map(({ address }, i): NestedList => {
    const [, host = "localhost", port = 0] = /^tcp:\/\/(.*):(\d+)$/.exec(address) ?? [];
    return [i + 1, new StringAtom(host), new TextAtom(""), Number(port)];
  });
  const rows = Array.from({ length: flist.rowCount }, (): NestedList => []);
  for (const { row, home, cells } of flist.rows) {
    rows[row - 1] = [home, cells.map(({ column }) => column), new TextAtom(flist.kind === "DLO" ? IN_DATABASE : "")];
  }
  return [
    new StringAtom(flist.name),
    [[0, new StringAtom("localhost"), new TextAtom(""), 0], ...servers],
    rows,
    flist.rowCount,
    flist.columnCount,
    flist.copies,
    flist.present,
    flist.kind === "DLO" ? 1 : 2,
    flist.pending ? decodeList(flist.pending.list) : [],
  ];
}

function describe(flist: Flist, type: Type): string {
  const { partitioning, pending } = flist;
  const cells = flist.rows.flatMap(({ row, cells }) =>
    cells.map(({ column, piece }) => [row, column, piece.nodes.join(","), piece.rows, piece.bytes]),
  );
  // The count is 0 where the script gave none.
  const columns = cells.reduce((most, [, column]) => Math.max(most, column as number), flist.columnCount || 1);
  const lines = [["Row", "Column", "Servers", "Tuples", "Bytes"], ...cells];
  return [
    `${flist.name}: ${describeType(type)}`,
    `${flist.kind}, ${flist.rowCount} x ${columns}, made on ${flist.servers.length} data servers` +
      (partitioning?.attribute ? `, partitioned by ${partitioning.attribute}` : ""),
    ...(pending ? [`unexecuted: ${writeList(decodeList(pending.list))}`] : flist.present ? [] : ["without data"]),
    ...(cells.length > 0 ? lines.map((line) => line.map((field) => String(field).padStart(11)).join("")) : []),
  ].join("\n");
}

export const flist: TypeConstructor<Flist> = {
  name: "flist",
  help: "Data on the data servers: distributed local files of tuples (DLF), or distributed local objects of any storable type, one per server (DLO). The files lie in PSFS, the Parallel SECONDO File System.",
  example: "flist(stream(tuple([A: int])))",
  checkParameters: (parameters) =>
    parameters.length === 1 && !unwrap(parameters[0], "flist") ? undefined : "it wraps one type, which is not an flist",
  toList,
  describe,
  persistence: {
    save(value, _type, context) {
      const kept = context.use(cluster).keep(piecesOf(value));
      const { pending, ...rest } = mapPieces(value, (piece) => kept.get(piece.id) ?? piece);
      // A typed plan suits only this version's algebras; the list lasts.
      return {
        data: { version: FORMAT_VERSION, flist: { ...rest, pending: pending && { ...pending, plan: undefined } } },
      };
    },
    load({ data }) {
      const { version, flist } = data as { version: number; flist: Flist };
      if (version === FORMAT_VERSION) return flist;
      throw new UserError(`an flist has format version ${version}, but this Terzo reads only ${FORMAT_VERSION}`);
    },
  },
};

export const flistTypeOperators: TypeOperator[] = [
  { name: "TPARA", help: "what the first argument, an flist, wraps", resolve: ([first]) => unwrap(first, "flist") },
  {
    name: "TPARA2",
    help: "what the second argument, an flist, wraps",
    resolve: ([, second]) => unwrap(second, "flist"),
  },
];
