import { describeFaults, describeNode } from "../../psfs/piece.ts";
import type { ReplyOf } from "../../psfs/rpc.ts";
import type { Assignment, Stage } from "../master/runner.ts";
import type { Report } from "../protocol.ts";
import type { DispatchProtocol } from "./protocol.ts";

/**
 * Answers the tasks of the Spark job that runs one stage. When the stage fails, as by a user's error, they are told
 * that nothing is left to do: Spark retries only what another attempt could mend.
 */
export class Dispatch {
  /** Whether Spark has started any task. */
  hasBegun = false;
  readonly #unsettled = new Map<string, { readonly task: number; readonly assignment: Assignment }>();

  constructor(
    readonly stage: Stage,
    private readonly fail: (error: unknown) => void,
  ) {}

  async assign(task: number): Promise<ReplyOf<DispatchProtocol, "assign">> {
    this.hasBegun = true;
    // A speculative attempt would gain nothing on the server that holds up the first.
    const rival = [...this.#unsettled.values()].findLast((attempt) => attempt.task === task);
    const assignment = await this.stage.assign(task, rival?.assignment.order.node).catch(this.fail);
    if (!assignment) return undefined;
    this.#unsettled.set(assignment.order.id, { task, assignment });
    return { address: assignment.address, order: assignment.order };
  }

  /** Gives a reason if the task needs another attempt. */
  settle(id: string, report: Report): string | undefined {
    const { assignment } = this.#unsettled.get(id) ?? {};
    if (!assignment) return "the attempt is unknown";
    this.#unsettled.delete(id);
    try {
      return assignment.settle(report) ? undefined : reasonOf(report, assignment.order.node);
    } catch (error) {
      return void this.fail(error);
    }
  }
}

function reasonOf(report: Report, server: number): string {
  if (report.kind === "lost") return `${describeNode(server)} ${report.reason}`;
  if (report.kind === "unreadable") return describeFaults(`piece ${report.piece}`, report.faults);
  return "an input was computed again meanwhile";
}
