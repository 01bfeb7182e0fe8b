// Moving rows: between the master and the data servers, and among these.

import { isPlacedAsBySpread, mixedBy, placedBy } from "../../algebras/hadoop/index.ts";
import { isCall, isStream, type Partitioning, type Plan, substitute, type Type, unwrap } from "../../core/index.ts";
import { type Column, newColumn } from "../logical/expressions.ts";
import { described, type Flow, type Job } from "./flow.ts";
import type { Writer } from "./writer.ts";

export type Distributed = Flow & { readonly job: Job };

export const isDistributed = (flow: Flow): flow is Distributed => flow.job !== undefined;

/** Columns whose hash names a row's server: one under the hash of `spread`, or any number mixed by `hashparts`. */
export interface Layout {
  readonly columns: readonly Column[];
  readonly isMixed: boolean;
}

/** The slots of `hashparts` whose rows go to the servers in turn, or each to all. */
export interface HotKeys {
  readonly slots: readonly number[];
  readonly way: "deal" | "copy";
}

const isPlainMap = ({ inputs }: Job): boolean => inputs.length === 1 && inputs[0].key === undefined;

/** By the number of inputs. */
const [MAPS, REDUCES] = [
  ["hadoopMap", "hadoopMap2"],
  ["hadoopReduce", "hadoopReduce2"],
];

export class Exchange {
  constructor(
    private readonly writer: Writer,
    readonly servers: number,
  ) {}

  /** Whether rows that agree on these columns are on one server. */
  keepsTogether(flow: Flow, columns: readonly Column[]): boolean {
    if (!flow.job || (columns.length > 0 && this.servers === 1)) return true;
    return this.layoutsOf(flow).some((layout) => layout.columns.every((column) => columns.includes(column)));
  }

  /** All of these hold at once. */
  layoutsOf({ plan, job }: Flow): Layout[] {
    const { properties, names } = this.writer;
    return (job ? properties.partitionings(plan) : [])
      .filter(({ buckets }) => buckets === this.servers)
      .map((each) => ({ columns: each.attributes.map(names.column), isMixed: !isPlacedAsBySpread(each) }));
  }

  /** Closes the job. With `deferred` a map is left for the reduce that reads it to run. */
  flistOf({ plan, job }: Distributed, deferred = false): Plan {
    const { writer } = this;
    const { inputs } = job;
    if (isPlainMap(job) && plan === inputs[0].parameter) return inputs[0].flist;
    const keys = inputs.flatMap(({ key }) => key ?? []);
    const operator = (keys.length > 0 ? REDUCES : MAPS)[inputs.length - 1];
    const options = [...keys, isStream(plan.type) ? "DLF" : "DLO", ...(deferred && keys.length === 0 ? [false] : [])];
    const parameters = inputs.map(({ parameter }) => parameter);
    return writer.call(
      operator,
      ...inputs.map(({ flist }) => flist),
      options,
      writer.plans.functionOf(parameters, plan),
    );
  }

  /** Runs the flow once, and gives a way to read its rows, where they are, any number of times. */
  stored(flow: Flow, name: string): () => Flow {
    const { writer } = this;
    if (isDistributed(flow)) {
      const flist = writer.bind(name, this.#begun(flow));
      return () => this.#rereading(flow, flist);
    }
    const table = writer.bind(name, writer.call("tconsume", flow));
    writer.properties.assume(table, writer.properties.of(flow.plan));
    return () => ({ ...flow, plan: writer.call("feed", table) });
  }

  /** Like `stored`, for readers that need not agree on the rows. A plain map of an flist is just run again. */
  repeatable(flow: Flow, name: string): () => Flow {
    const isCheap = flow.job && isPlainMap(flow.job) && flow.job.inputs[0].flist.kind === "object";
    return isCheap ? () => flow : this.stored(flow, name);
  }

  gathered(flow: Flow): Flow {
    if (!isDistributed(flow)) return flow;
    return described({ ...flow, plan: this.writer.call("collect", this.flistOf(flow), []), job: undefined }, "collect");
  }

  /** For a flow on the master: the jobs that it collects from begin before it is read, beside others. */
  begunEarly(flow: Flow): Flow {
    const { writer } = this;
    const early = (part: Plan) =>
      isCall(part, "collect") && part.args[0].kind === "call"
        ? writer.call("collect", writer.bind("early", writer.call("meanwhile", part.args[0])), [])
        : undefined;
    return { ...flow, plan: substitute(flow.plan, early) };
  }

  /** With the rows that agree on the keys on one server, unless those are hot. */
  repartitioned(flow: Flow, keys: readonly Column[], hot?: HotKeys): Distributed {
    const { writer, servers } = this;
    const part = newColumn("Part", "int");
    const routed = writer.piped(flow, "hashparts", keys, [part, servers, ...(hot ? [hot.way, ...hot.slots] : [])]);
    const names = keys.map(writer.names.of);
    const note = hot ? ` (hot keys ${hot.way === "deal" ? "dealt" : "copied"} to all)` : "";
    const moved = this.#moved(routed, part, hot ? [] : [mixedBy(names, servers)], `${names.join(", ")}${note}`);
    return writer.piped(moved, "project", flow.columns);
  }

  /** With the rows where `spread` would put them, to meet those of an flist that it has made. */
  placedAsBySpread(flow: Flow, key: Column): Distributed {
    const name = this.writer.names.of(key);
    return this.#moved(flow, key, [placedBy(name, this.servers)], name);
  }

  /** With each row on the server that its `part` names. */
  sentTo(flow: Flow, part: Column, by: string): Distributed {
    return this.#moved(flow, part, [], by);
  }

  #moved(flow: Flow, key: Column, partitionings: readonly Partitioning[], by: string): Distributed {
    if (isDistributed(flow))
      return this.#reading(described(flow, `shuffle by ${by}`), this.flistOf(flow, true), partitionings, true, key);
    const flist = this.writer.call("spread", flow, [], [key, true], []);
    return this.#reading(described(flow, `spread by ${by}`), flist, partitionings, true);
  }

  /** All of the rows, as a stream in the function of any job. */
  everywhere(flow: Flow, label = "broadcast"): Flow {
    const { writer } = this;
    const plan = isDistributed(flow)
      ? writer.call("para", writer.bind("sent", this.#begun(flow)))
      : writer.call("feed", writer.bind("sent", writer.call("tconsume", flow)));
    return described({ ...flow, plan, job: undefined }, label);
  }

  /**
   * The two as parts of one job, each server with its own rows of both. A job runs only where it has input, so
   * `needs` says which of them must have rows for there to be a result.
   */
  together(a: Distributed, b: Distributed, needs: "both" | "first" | "neither"): [Distributed, Distributed] {
    const inOneJob = (job: Job, first: Flow, second: Flow): [Distributed, Distributed] => [
      { ...first, job },
      { ...second, job },
    ];
    if (b.job.portable && (needs !== "neither" || this.#runsEverywhere(a.job)))
      return inOneJob(a.job, a, this.#viaPara(b));
    if (a.job.portable && (needs === "both" || this.#runsEverywhere(b.job)))
      return inOneJob(b.job, this.#viaPara(a), b);

    const [keyA, keyB] = [a, b].map(({ job }) => (job.inputs.length === 1 ? job.inputs[0].key : undefined));
    const mapped = (flow: Distributed) => (isPlainMap(flow.job) ? flow : this.#rereading(flow, this.flistOf(flow)));
    const [first, second] = keyA && keyA.type === keyB?.type ? [a, b] : [mapped(a), mapped(b)];
    const inputs = [...first.job.inputs, ...second.job.inputs];
    const everywhere = first.job.everywhere ?? second.job.everywhere;
    return inOneJob({ inputs, aligned: true, everywhere, portable: false }, first, second);
  }

  /** The flist, whose job runs beside those that are written after it until one of them reads it. */
  #begun(flow: Distributed): Plan {
    const flist = this.flistOf(flow);
    return flist.kind === "call" ? this.writer.call("meanwhile", flist) : flist;
  }

  /** The start of a new job on a DLF that holds the flow's rows. */
  #reading(
    flow: Flow,
    flist: Plan,
    partitionings: readonly Partitioning[],
    aligned: boolean,
    key?: Column,
  ): Distributed {
    const parameter = this.writer.plans.parameter("part", unwrap(flist.type, "flist") as Type);
    this.writer.properties.assume(parameter, { partitionings });
    const job = { inputs: [{ flist, parameter, key }], aligned, everywhere: undefined, portable: false };
    return { ...flow, plan: parameter, job };
  }

  /** The same for a DLF that has them where the flow does. */
  #rereading(flow: Distributed, flist: Plan): Distributed {
    return this.#reading(flow, flist, this.writer.properties.partitionings(flow.plan), flow.job.aligned);
  }

  /** The work of a map of a DLO, for the function of another job. */
  #viaPara(flow: Distributed): Flow {
    const { writer } = this;
    const [{ flist, parameter }] = flow.job.inputs;
    const own = writer.call("para", flist);
    writer.properties.assume(own, writer.properties.of(parameter));
    return { ...flow, plan: substitute(flow.plan, (part) => (part === parameter ? own : undefined)) };
  }

  #runsEverywhere({ everywhere }: Job): boolean {
    if (everywhere) this.writer.assumptions.push({ object: everywhere, attribute: "", property: "on every server" });
    return everywhere !== undefined;
  }
}
