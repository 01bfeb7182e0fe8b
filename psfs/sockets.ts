// The only place where ZeroMQ sockets are made.

import { Dealer, Router } from "zeromq";

/** ZeroMQ drops the connection of a peer that sends a larger frame, before any of it is decoded. */
export const MAX_FRAME_BYTES = 32 << 20;

// Callers bound what is under way, so queues need no limit and a send never has to wait.
const COMMON = { linger: 0, sendHighWaterMark: 0, sendTimeout: 0, maxMessageSize: MAX_FRAME_BYTES };

export class Network {
  constructor(
    /** How long a peer may leave pings unanswered before it counts as unreachable. */
    readonly patienceMs: number,
  ) {}

  async bind(address: string): Promise<Router> {
    const socket = new Router({ ...COMMON, mandatory: true });
    try {
      await socket.bind(address);
    } catch (error) {
      socket.close();
      throw error;
    }
    return socket;
  }

  /** `onBreak` is called when an established connection ends. */
  connect(address: string, onBreak: () => void): Dealer {
    const socket = new Dealer({ ...COMMON, reconnectInterval: 25, reconnectMaxInterval: 500 });
    socket.events.on("disconnect", onBreak);
    socket.connect(address);
    return socket;
  }
}
