import type { Connection, OpenOptions } from "./types.ts";

/** Starts a session in a thread of its own. */
export async function open(options: OpenOptions = {}): Promise<Connection> {
  // A plug-in imports the same entry, and needs none of this.
  const { connect } = await import("./connection.ts");
  return connect(options);
}
