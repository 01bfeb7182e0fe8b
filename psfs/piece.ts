/** The number of the master among the nodes of a cluster; data servers count from 1. */
export const MASTER = 0;

/** An immutable file, of which several nodes may hold identical copies. */
export interface Piece {
  readonly id: string;
  /** The nodes that hold it. */
  readonly nodes: readonly number[];
  readonly rows: number;
  readonly bytes: number;
  /** All its bytes, where they are so few that carrying them along is cheaper than fetching them. */
  readonly content?: Uint8Array | undefined;
}

/** The database that pieces belong to. Each has a folder of its own on a node, so masters can share servers. */
export interface Owner {
  readonly home: string;
  readonly database: string;
}

/** One command of one master process. The ids of the pieces that it makes begin with it. */
export interface Scope {
  readonly session: string;
  readonly command: number;
}

export const scopePrefix = ({ session, command }: Scope): string => `${session}-${command}`;

/** Whether the piece was made by a later command of the same session. */
export function isAfter(id: string, scope: Scope): boolean {
  const [session, command] = id.split("-");
  return session === scope.session && Number(command) > scope.command;
}

/** A file that a script names. Its path only keeps equal names apart; it never leads to another folder. */
export interface NamedFile {
  readonly path: string;
  readonly name: string;
  /** Set on a copy that another node wrote. */
  readonly writer?: number | undefined;
}

/** Why one copy of a piece could not be read. */
export interface CopyFault {
  readonly node: number;
  readonly cause: "missing" | "damaged" | "unreachable";
}

export const describeNode = (node: number): string => (node === MASTER ? "the master" : `data server ${node}`);

export function describeFaults(what: string, faults: readonly CopyFault[]): string {
  const causes = faults.map(({ node, cause }) =>
    cause === "unreachable" ? `${describeNode(node)} cannot be reached` : `it is ${cause} on ${describeNode(node)}`,
  );
  return `${what} cannot be read: ${causes.join(", and ")}`;
}
