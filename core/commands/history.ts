import { service } from "../algebra/context.ts";

export interface PastCommand {
  /** Counted from 1. */
  readonly number: number;
  readonly text: string;
  readonly elapsedSeconds: number;
  /** Of this process, all threads together. */
  readonly cpuSeconds: number | undefined;
  readonly succeeded: boolean;
}

const MAX_COMMANDS = 100_000;
const MAX_SERVED_COMMANDS = 100;
const MAX_TEXT_KEPT = 10_000;

/** The commands that a session has run. A long session forgets the oldest. */
export class History {
  readonly commands: PastCommand[] = [];
  count = 0;
  failures = 0;

  /** A server has many sessions, so each keeps few commands, and the time of its process says nothing about one. */
  constructor(private readonly isServed = false) {}

  /** Starts the clocks; the result stops them. */
  begin(command: string): (succeeded: boolean) => void {
    const [start, cpu] = [performance.now(), this.isServed ? undefined : process.cpuUsage()];
    return (succeeded) => {
      const used = cpu && process.cpuUsage(cpu);
      const cpuSeconds = used && (used.user + used.system) / 1e6;
      const elapsedSeconds = (performance.now() - start) / 1e3;
      // Copied, since a slice would keep all of a huge command alive.
      const text = command.length > MAX_TEXT_KEPT ? structuredClone(command.slice(0, MAX_TEXT_KEPT)) : command;
      if (!succeeded) this.failures++;
      this.commands.push({ number: ++this.count, text, elapsedSeconds, cpuSeconds, succeeded });
      const most = this.isServed ? MAX_SERVED_COMMANDS : MAX_COMMANDS;
      if (this.commands.length >= 2 * most) this.commands.splice(0, most);
    };
  }
}

export const history = service("history", () => new History());
