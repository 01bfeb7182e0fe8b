/** Where the data servers of a session come from. */
export interface Fleet {
  /** Gives the address of every node by number. The master has one only if servers may call it. */
  open(): readonly [master: string | undefined, ...servers: string[]];
  /** Where the master listens if its own address is taken. */
  readonly spareAddress?: string;
  /** Starts a server afresh and waits until it listens. Missing where servers are run by someone else. */
  restart?(server: number): Promise<void>;
  close(): Promise<void>;
}
