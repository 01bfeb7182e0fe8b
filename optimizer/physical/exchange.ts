// Moving rows: between the master and the data servers, and among these.

import { isList, type NestedList } from "../../core/index.ts";
import type { Column } from "../logical/expressions.ts";
import { described, type Flow, type Job, piped } from "./flow.ts";
import type { Writer } from "./writer.ts";

export type Distributed = Flow & { readonly job: Job };

export const isDistributed = (flow: Flow): flow is Distributed => flow.job !== undefined;

const replaced = (list: NestedList, symbol: string, by: NestedList): NestedList =>
  isList(list) ? list.map((item) => replaced(item, symbol, by)) : list === symbol ? by : list;

const isPlainMap = ({ inputs }: Job): boolean => inputs.length === 1 && inputs[0].key === undefined;

export class Exchange {
  constructor(
    private readonly writer: Writer,
    readonly servers: number,
  ) {}

  /** Whether rows that agree on these columns are on one server. */
  keepsTogether({ job }: Flow, columns: readonly Column[]): boolean {
    return (
      !job || (columns.length > 0 && this.servers === 1) || job.partition.some((column) => columns.includes(column))
    );
  }

  /** Closes the job. With `deferred` a map is left for the reduce that reads it to run. */
  flistOf({ list, job }: Distributed, deferred = false): NestedList {
    const { inputs } = job;
    if (isPlainMap(job) && list === inputs[0].parameter) return inputs[0].flist;
    const keys = inputs.flatMap(({ key }) => (key ? [this.writer.names.of(key)] : []));
    const operator = `hadoop${keys.length > 0 ? "Reduce" : "Map"}${inputs.length > 1 ? 2 : ""}`;
    const options = [...keys, "DLF", ...(deferred && keys.length === 0 ? [false] : [])];
    const parameters = inputs.map(({ parameter }, i) => [parameter, i === 0 ? "TPARA" : "TPARA2"]);
    return [operator, ...inputs.map(({ flist }) => flist), options, ["fun", ...parameters, list]];
  }

  /** The start of a new job on a DLF that holds the flow's rows. */
  reading(flow: Flow, flist: NestedList, layout: Pick<Job, "partition" | "aligned">, key?: Column): Distributed {
    const parameter = this.writer.names.parameter("part");
    const inputs = [{ flist, parameter, key }];
    const job = {
      partition: layout.partition,
      aligned: layout.aligned,
      inputs,
      everywhere: undefined,
      portable: false,
    };
    return { ...flow, list: parameter, ascending: [], job };
  }

  /** Runs the flow once, and gives a way to read its rows, where they are, any number of times. */
  stored(flow: Flow, name: string): () => Flow {
    if (!isDistributed(flow)) {
      const table = this.writer.bind(name, ["tconsume", flow.list]);
      return () => ({ ...flow, list: ["feed", table] });
    }
    const flist = this.writer.bind(name, this.flistOf(flow));
    return () => this.reading(flow, flist, flow.job);
  }

  gathered(flow: Flow): Flow {
    if (!isDistributed(flow)) return flow;
    return described({ ...flow, list: ["collect", this.flistOf(flow), []], ascending: [], job: undefined }, "collect");
  }

  /** With the rows on the server that the key's hash names. */
  repartitioned(flow: Flow, key: Column): Distributed {
    const name = this.writer.names.of(key);
    const layout = { partition: [key], aligned: true };
    if (!isDistributed(flow)) {
      return this.reading(
        described(flow, `spread by ${name}`),
        piped(flow, "spread", [], [name, true], []).list,
        layout,
      );
    }
    return this.reading(described(flow, `shuffle by ${name}`), this.flistOf(flow, true), layout, key);
  }

  /** All of the rows, as a stream in the function of any job. */
  everywhere(flow: Flow, label = "broadcast"): Flow {
    const list = isDistributed(flow)
      ? ["para", this.writer.bind("sent", this.flistOf(flow))]
      : ["feed", this.writer.bind("sent", ["tconsume", flow.list])];
    return described({ ...flow, list, ascending: [], job: undefined }, label);
  }

  /**
   * The two as parts of one job, each server with its own rows of both. A job runs only where it has input, so
   * `needs` says which of them must have rows for there to be a result.
   */
  together(a: Distributed, b: Distributed, needs: "both" | "first" | "neither"): [Distributed, Distributed] {
    const inOneJob = (job: Job, first: Flow = a, second: Flow = b): [Distributed, Distributed] => [
      { ...first, job: { ...job, partition: a.job.partition } },
      { ...second, job: { ...job, partition: b.job.partition } },
    ];
    const viaPara = (flow: Distributed): Flow => {
      const [{ flist, parameter }] = flow.job.inputs;
      return { ...flow, list: replaced(flow.list, parameter, ["para", flist]) };
    };
    if (b.job.portable && (needs !== "neither" || this.#runsEverywhere(a.job))) return inOneJob(a.job, a, viaPara(b));
    if (a.job.portable && (needs === "both" || this.#runsEverywhere(b.job))) return inOneJob(b.job, viaPara(a), b);

    const [keyA, keyB] = [a, b].map(({ job }) => (job.inputs.length === 1 ? job.inputs[0].key : undefined));
    const mapped = (flow: Distributed) =>
      isPlainMap(flow.job) ? flow : this.reading(flow, this.flistOf(flow), flow.job);
    const [first, second] = keyA && keyA.type === keyB?.type ? [a, b] : [mapped(a), mapped(b)];
    const inputs = [...first.job.inputs, ...second.job.inputs];
    const everywhere = first.job.everywhere ?? second.job.everywhere;
    return inOneJob({ inputs, partition: [], aligned: true, everywhere, portable: false }, first, second);
  }

  #runsEverywhere({ everywhere }: Job): boolean {
    if (everywhere) this.writer.assumptions.push({ object: everywhere, attribute: "", property: "on every server" });
    return everywhere !== undefined;
  }
}
