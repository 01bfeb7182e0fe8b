// Bringing the inputs of a join together, where at least one is on the data servers.

import { JOB, TRANSFER_BYTE } from "../costs/costs.ts";
import { estimateOf } from "../costs/selectivity.ts";
import { type Column, newColumn } from "../logical/expressions.ts";
import type { KeyPair } from "../logical/predicates.ts";
import { type Join, join } from "../logical/relations.ts";
import { type Distributed, isDistributed } from "./exchange.ts";
import { bytesOf, described, type Flow } from "./flow.ts";
import { type JoinInputs, joinInPlace } from "./joins.ts";
import type { Planner } from "./planner.ts";

type Side = "left" | "right";
const OTHER = { left: "right", right: "left" } as const;

/** A key with fewer values per server than this may leave some servers with most of the rows. */
const FEW_VALUES_PER_SERVER = 4;
const BLOOM_BYTES_PER_KEY = 1.2;
/** Testing a row against a Bloom filter, in bytes that could be sent for the same cost. */
const BLOOM_TEST_BYTES = 4;

/** Keys that take less than this part of what they filter are sent as they are. */
const EXACT_FILTER_RATIO = 10;

interface Option {
  /** In bytes sent. */
  readonly cost: number;
  write(): Flow;
}

export function planParallelJoin(relation: Join, inputs: JoinInputs, planner: Planner): Flow {
  return new ParallelJoin(relation, inputs, planner).best();
}

class ParallelJoin {
  constructor(
    private readonly relation: Join,
    private readonly inputs: JoinInputs,
    private readonly planner: Planner,
  ) {}

  best(): Flow {
    const { left, right, condition } = this.inputs;
    if (isDistributed(left) && isDistributed(right) && this.planner.exchange.servers === 1) {
      return this.#inOneJob(left, right, "co-partitioned");
    }
    const options = [
      ...condition.keys.map((pair) => this.#byPartition(pair)),
      ...(["right", "left"] as const).flatMap((side) => this.#byCopying(side) ?? []),
    ];
    // Working on the master is worth it only if the larger input is there already.
    const [local, remote] = left.job ? [right, left] : [left, right];
    if (options.length === 0 || (!local.job && bytesOf(remote) < bytesOf(local))) return this.#onMaster();
    return options.reduce((best, option) => (option.cost < best.cost ? option : best)).write();
  }

  #onMaster(): Flow {
    const [left, right] = [this.inputs.left, this.inputs.right].map((flow) => this.planner.exchange.gathered(flow));
    return joinInPlace(this.relation, { ...this.inputs, left, right }, this.planner);
  }

  /** One input goes to every server. It must be one whose rows without a partner are of no interest. */
  #byCopying(side: Side): Option | undefined {
    const { relation, inputs, planner } = this;
    const [copied, staying] = [inputs[side], inputs[OTHER[side]]];
    if (!staying.job || relation.type === "full" || (side === "left" && relation.type !== "inner")) return undefined;
    const isSmall = bytesOf(copied) <= planner.broadcastBytes;
    if (!isSmall && inputs.condition.keys.length > 0) return undefined;
    return {
      cost: bytesOf(copied) * planner.exchange.servers,
      write: () => {
        // Too large to hold, it streams past each server's own part, a piece at a time.
        const [strategy, label] = isSmall ? ["broadcast", "broadcast"] : ["partition-by-partition", "all partitions"];
        const sides = { ...inputs, [side]: planner.exchange.everywhere(copied, label), strategy };
        const held = isSmall ? {} : { build: OTHER[side] };
        return joinInPlace(relation, { ...sides, ...held }, planner);
      },
    };
  }

  /** Each input that is not yet partitioned by its side of the pair is shuffled. */
  #byPartition(pair: KeyPair): Option {
    const { relation, inputs, planner } = this;
    const { exchange, estimator, writer } = planner;
    const moving = (["left", "right"] as const).filter(
      (side) => !writer.partition(inputs[side]).includes(pair[side] as Column),
    );
    const { domain } = estimateOf(pair.left, estimator.lookup(relation.left));
    const skew = domain < FEW_VALUES_PER_SERVER * exchange.servers ? exchange.servers : 1;
    return {
      // Unlike a copy, a shuffle is a stage of its own.
      cost: moving.reduce((sum, side) => sum + bytesOf(inputs[side]) * skew + JOB / TRANSFER_BYTE, 0),
      write: () => {
        const [[left, [leftKey]], [right, [rightKey]]] = [
          writer.withColumns(inputs.left, [pair.left]),
          writer.withColumns(inputs.right, [pair.right]),
        ];
        const keys = { left: leftKey, right: rightKey };
        const flows = pair.nullSafe ? { left, right } : this.#thinned({ left, right }, keys, moving);
        const [first, second] = (["left", "right"] as const).map((side) =>
          moving.includes(side) ? exchange.repartitioned(flows[side], keys[side]) : (flows[side] as Distributed),
        );
        const condition = {
          ...inputs.condition,
          keys: inputs.condition.keys.map((each) => (each === pair ? { ...pair, ...keys } : each)),
        };
        return this.#inOneJob(first, second, moving.length > 0 ? "shuffle" : "co-partitioned", condition);
      },
    };
  }

  /** Before the larger input is shuffled, drops its rows whose key the other one surely lacks, if these are many. */
  #thinned(flows: Record<Side, Flow>, keys: Record<Side, Column>, moving: readonly Side[]): Record<Side, Flow> {
    const { relation, planner } = this;
    const { exchange, estimator } = planner;
    const side = bytesOf(flows.left) > bytesOf(flows.right) ? "left" : "right";
    const mayDrop =
      side === "right"
        ? relation.type !== "full" && !relation.comparison
        : relation.type === "inner" || relation.type === "semi";
    const [large, small] = [flows[side], flows[OTHER[side]]];
    if (!mayDrop || !moving.includes(side) || !large.job) return flows;
    const { chance } = estimator.partners(join("semi", relation[side], relation[OTHER[side]], relation.predicates));
    const size = Math.ceil(small.step.rows);
    const isExact =
      bytesOf(small) * exchange.servers * EXACT_FILTER_RATIO < Math.min(bytesOf(large), planner.broadcastBytes);
    const spent =
      2 * (JOB / TRANSFER_BYTE + size * BLOOM_BYTES_PER_KEY * exchange.servers) +
      bytesOf(small) +
      large.step.rows * BLOOM_TEST_BYTES;
    if (isExact ? chance > 0.5 : bytesOf(large) * (1 - chance) <= spent) return flows;

    const read = exchange.stored(small, "kept");
    const thin = isExact
      ? this.#bySemijoin(large, keys[side], read(), keys[OTHER[side]])
      : this.#byBloomFilter(large, keys[side], read(), keys[OTHER[side]]);
    const filtered = described(thin, isExact ? "key filter" : "Bloom filter", large.step.rows * chance);
    return side === "left" ? { left: filtered, right: read() } : { left: read(), right: filtered };
  }

  #bySemijoin(large: Flow, key: Column, small: Flow, smallKey: Column): Flow {
    const { exchange, writer } = this.planner;
    const all = exchange.everywhere(small);
    return writer.piped(large, "semijoin", all, [key], [smallKey], writer.always(large.plan, all.plan));
  }

  #byBloomFilter(large: Flow, key: Column, small: Flow, smallKey: Column): Flow {
    const { exchange, writer } = this.planner;
    const own = writer.call("createbloom", small, smallKey, Math.ceil(small.step.rows));
    const united = () => {
      const column = newColumn("Bloom", own.type as string);
      const perServer = writer.continued(small, writer.call("namedtransformstream", writer.call("feed", own), column));
      return writer.call("unitebloom", exchange.gathered(perServer), column);
    };
    const bloom = writer.bind("keys", small.job ? united() : own);
    const test = writer.function([large], (write) => writer.call("maycontain", bloom, write.value(key)));
    return writer.piped(large, "filter", test);
  }

  #inOneJob(a: Distributed, b: Distributed, strategy: string, condition = this.inputs.condition): Flow {
    const { relation, planner } = this;
    const { type } = relation;
    const [left, right] = planner.exchange.together(
      a,
      b,
      type === "full" ? "neither" : type === "inner" || type === "semi" ? "both" : "first",
    );
    return joinInPlace(relation, { left, right, condition, strategy }, planner);
  }
}
