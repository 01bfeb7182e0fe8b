import { cluster } from "../../cluster/master/cluster.ts";
import type { JobStage } from "../../cluster/master/job.ts";
import type { Expression, ProgramOutput } from "../../cluster/program.ts";
import { type Argument, type Context, isStream, type Type, UserError, unwrap } from "../../core/index.ts";
import type { Piece } from "../../psfs/piece.ts";
import type { Statistics } from "../../psfs/piece-writer.ts";

/** A tuple lies on server `(hash(key) mod modulus) mod N + 1`, N being the number of the flist's servers. */
export interface Partitioning {
  /** The key, if the tuples still have it. */
  readonly attribute: string | undefined;
  readonly modulus: number;
}

export interface Row {
  readonly row: number;
  /** The server that it belongs to. A copy or a moved task may have put its pieces on others. */
  readonly home: number;
  /** By ascending column. */
  readonly cells: readonly { readonly column: number; readonly piece: Piece }[];
}

/** An expression, with its inputs for each server on which it is to run. */
export interface Computation extends Expression {
  readonly pinned: boolean;
  readonly tasks: readonly { readonly home: number; readonly inputs: readonly (readonly Piece[])[] }[];
}

/** Describes a matrix of pieces. It never changes, and is plain data, but for one whose job still runs (see `runJob`). */
export interface Flist {
  readonly name: string;
  readonly kind: "DLF" | "DLO";
  /** The data servers when it was made. */
  readonly servers: readonly { readonly id: string | undefined; readonly address: string }[];
  readonly rowCount: number;
  readonly columnCount: number;
  readonly copies: number;
  /** Those that are not absent, ascending. */
  readonly rows: readonly Row[];
  readonly present: boolean;
  /** The map of an unexecuted flist. */
  readonly pending?: (Computation & { readonly list: Uint8Array }) | undefined;
  /** The file NAME_type, if the script gave the name. */
  readonly typeFile?: Piece | undefined;
  readonly partitioning?: Partitioning | undefined;
  readonly statistics?: Statistics | undefined;
  /** Of indexes, each of which is complete for the attribute of one piece of another flist. */
  readonly indexed?: { readonly attribute: string; readonly pieces: readonly string[] } | undefined;
}

/** A reduce that begins when its flist is asked for, unless another reduce makes it a part of its own job. */
export interface Postponed {
  start(): void;
  /** Its stages, the last of which writes the output for so many tasks. Undefined if it has been run or taken before. */
  take(outputFor: (tasks: number) => ProgramOutput): JobStage[] | undefined;
}

export const postponed = new WeakMap<Flist, Postponed>();

export const flistOf = (type: Type): Type => ["flist", type];
export const homeOf = (row: number, servers: number): number => ((row - 1) % servers) + 1;
export const piecesOfRows = (rows: readonly Row[]): Piece[] =>
  rows.flatMap(({ cells }) => cells.map(({ piece }) => piece));

export function rowsOfCells(cells: readonly { row: number; column: number; home: number; piece: Piece }[]): Row[] {
  const rows = new Map<number, Row & { cells: Row["cells"][number][] }>();
  for (const { row, column, home, piece } of cells.toSorted((a, b) => a.row - b.row || a.column - b.column)) {
    if (!rows.has(row)) rows.set(row, { row, home, cells: [] });
    rows.get(row)?.cells.push({ column, piece });
  }
  return [...rows.values()];
}

/** Every piece that the flist keeps alive. */
export function piecesOf({ rows, pending, typeFile }: Flist): Piece[] {
  return [
    ...piecesOfRows(rows),
    ...(pending?.tasks.flatMap(({ inputs }) => inputs.flat()) ?? []),
    ...(typeFile ? [typeFile] : []),
  ];
}

export function mapPieces(flist: Flist, replace: (piece: Piece) => Piece): Flist {
  const { rows, pending, typeFile } = flist;
  const tasks = pending?.tasks.map(({ home, inputs }) => ({ home, inputs: inputs.map((input) => input.map(replace)) }));
  return {
    ...flist,
    rows: rows.map((row) => ({
      ...row,
      cells: row.cells.map(({ column, piece }) => ({ column, piece: replace(piece) })),
    })),
    pending: pending && { ...pending, tasks: tasks ?? [] },
    typeFile: typeFile && replace(typeFile),
  };
}

/** The flists of the open database, each with its content's type. */
export function* storedFlists({ objects }: Context): Generator<{ flist: Flist; content: Type }> {
  for (const name of objects.names()) {
    const content = unwrap(objects.typeOf(name), "flist");
    if (content !== undefined && objects.hasValue(name)) yield { flist: objects.valueOf(name) as Flist, content };
  }
}

/** The ids of the pieces that the open database refers to. */
export const livePieces = (context: Context): Set<string> =>
  new Set([...storedFlists(context)].flatMap(({ flist }) => piecesOf(flist).map(({ id }) => id)));

export interface FlistInput {
  /** The type of a piece. */
  readonly content: Type;
  readonly isFiles: boolean;
  readonly label: string;
  /** An flist whose pieces exist. */
  get(): Flist;
  /** The same, or an unexecuted or postponed one. */
  getEvenPending(): Flist;
}

export function flistArgument(argument: Argument, context: Context): FlistInput {
  const content = unwrap(argument.type, "flist") ?? argument.reject("an flist", "spread turns a stream into an flist");
  const { plan } = argument;
  const label = plan.kind === "object" ? plan.name : plan.kind === "parameter" ? plan.parameter.name : "the flist";
  const value = argument.any() as () => Flist;
  // Otherwise the job would only say that there are no servers, and not which are needed.
  if (plan.kind === "object" && context.use(cluster).size === 0) checkServers(value(), label, []);
  const getEvenPending = () => {
    const flist = value();
    if (!flist.present && !flist.pending) throw new UserError(`${label} was created without data`);
    checkServers(flist, label, context.use(cluster).roster);
    return flist;
  };
  const get = () => {
    const flist = getEvenPending();
    postponed.get(flist)?.start();
    if (!flist.pending) return flist;
    throw new UserError(`${label} is an unexecuted map, which only hadoopReduce and hadoopReduce2 can read`, {
      hint: "leave FALSE out of the map's options",
    });
  };
  return { content, isFiles: isStream(content), label, get, getEvenPending };
}

/** A server must have the number that it had, since that decides where a row belongs. More servers do no harm. */
function checkServers(flist: Flist, label: string, roster: Flist["servers"]): void {
  if (flist.servers.every(({ id }, i) => i < roster.length && id === roster[i].id)) return;
  const homes = [...flist.rows, ...(flist.pending?.tasks ?? [])].map(({ home }) => home);
  const wrong = [...new Set(homes)].filter((server) => {
    const [then, now] = [flist.servers[server - 1], roster[server - 1]];
    return !now || (then.id !== undefined && now.id !== undefined && then.id !== now.id);
  });
  if (wrong.length === 0) return;
  const needed = wrong
    .sort((a, b) => a - b)
    .map((server) => `data server ${server} (id ${flist.servers[server - 1].id})`);
  throw new UserError(
    `${label} was made on ${flist.servers.length} data servers and needs ${needed.join(", ")}, which this cluster lacks`,
    {
      hint: `start Terzo with the servers that it was made on: --servers ${flist.servers.length}, or the same --cluster`,
    },
  );
}

/** The start of a new flist's descriptor. */
export function newFlist(context: Context, name: string | undefined, kind: Flist["kind"]): Flist {
  const master = context.use(cluster);
  const servers = master.roster.map(({ id, address }) => ({ id, address }));
  return {
    name: name ?? master.newName(),
    kind,
    servers,
    rowCount: servers.length,
    columnCount: 1,
    copies: 1,
    rows: [],
    present: true,
  };
}
