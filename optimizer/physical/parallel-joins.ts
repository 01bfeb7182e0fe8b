// Bringing the inputs of a join together, where at least one is on the data servers.

import { JOB, TRANSFER_BYTE } from "../costs/costs.ts";
import { estimateOf } from "../costs/selectivity.ts";
import { type Column, newColumn } from "../logical/expressions.ts";
import type { KeyPair } from "../logical/predicates.ts";
import { type Join, join } from "../logical/relations.ts";
import { type Distributed, isDistributed, type Layout } from "./exchange.ts";
import { bytesOf, described, type Flow } from "./flow.ts";
import { type JoinInputs, joinInPlace } from "./joins.ts";
import { type KeySample, sampleOf, storedSkew } from "./key-samples.ts";
import { nearnessOf } from "./near-joins.ts";
import type { Planner } from "./planner.ts";
import { canPartitionSpace, partitionedBySpace } from "./space-partitions.ts";

type Side = "left" | "right";
const SIDES = ["left", "right"] as const;
const OTHER = { left: "right", right: "left" } as const;

/** A key with fewer values per server than this may leave some servers with most of the rows. */
const FEW_VALUES_PER_SERVER = 4;
/** A placement that gives one server more than this multiple of the mean is not worth matching. */
const BAD_SKEW = 1.5;
/** Joining a row, in bytes that could be sent for the same cost. */
const JOIN_ROW_BYTES = 12;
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

/** Where both inputs are to be: by which of the join's keys, under which hash, and which inputs must move for that. */
interface Meeting {
  readonly pairs: readonly KeyPair[];
  readonly isMixed: boolean;
  readonly moving: readonly Side[];
  /** The slots of the keys whose rows of this input are dealt to all servers, where they meet copies of the other's. */
  readonly hot?: { readonly side: Side; readonly slots: readonly number[] };
}

export function planParallelJoin(relation: Join, inputs: JoinInputs, planner: Planner): Flow {
  return new ParallelJoin(relation, inputs, planner).best();
}

const cheapest = (options: readonly Option[]): Option =>
  options.reduce((best, option) => (option.cost < best.cost ? option : best));

class ParallelJoin {
  constructor(
    private readonly relation: Join,
    private readonly inputs: JoinInputs,
    private readonly planner: Planner,
  ) {}

  best(): Flow {
    const { left, right } = this.inputs;
    if (isDistributed(left) && isDistributed(right) && this.planner.exchange.servers === 1) {
      return this.#inOneJob(left, right, "co-partitioned");
    }
    const bySpace = this.#bySpace();
    if (bySpace) return bySpace;
    const meetings = this.#meetings();
    const copyings = (["right", "left"] as const).flatMap((side) => this.#byCopying(side) ?? []);
    const options = [...meetings.map((meeting) => this.#byPartition(meeting)), ...copyings];
    // Working on the master is worth it only if the larger input is there already.
    const [local, remote] = left.job ? [right, left] : [left, right];
    if (options.length === 0 || (!local.job && bytesOf(remote) < bytesOf(local))) return this.#onMaster();
    const guess = cheapest(options);
    const side = bytesOf(left) > bytesOf(right) ? "left" : "right";
    // A sample costs a job, so it is drawn only once the larger input is known to move.
    if (!meetings[options.indexOf(guess)]?.moving.includes(side)) return guess.write();
    return cheapest([...meetings.flatMap((meeting) => this.#sampled(meeting, side)), ...copyings]).write();
  }

  /** For a join on nearness whose equalities say little, unless one input is small enough to be copied. */
  #bySpace(): Flow | undefined {
    const { relation, inputs, planner } = this;
    const { condition } = inputs;
    const nearness = nearnessOf(relation, condition, planner);
    const isSmall = (side: Side) => bytesOf(inputs[side]) <= planner.broadcastBytes && this.#byCopying(side);
    if (!nearness || !canPartitionSpace(relation, nearness) || SIDES.some(isSmall)) return undefined;
    const [local, remote] = inputs.left.job ? [inputs.right, inputs.left] : [inputs.left, inputs.right];
    if (!local.job && bytesOf(remote) < bytesOf(local)) return undefined;
    const { left, right, tests } = partitionedBySpace(relation, [inputs.left, inputs.right], nearness, planner);
    return this.#inOneJob(left, right, "space-partitioned", {
      ...condition,
      residual: [...condition.residual, ...tests],
    });
  }

  /** As one input lies already, or else by all keys. */
  #meetings(): Meeting[] {
    const { relation, inputs, planner } = this;
    const { keys } = inputs.condition;
    const liesSo = (side: Side, pairs: readonly KeyPair[], isMixed: boolean) => (layout: Layout) =>
      layout.isMixed === isMixed &&
      layout.columns.length === pairs.length &&
      layout.columns.every((column, i) => column === pairs[i][side]);
    const matching = SIDES.flatMap((side) =>
      planner.exchange.layoutsOf(inputs[side]).flatMap(({ columns, isMixed }): Meeting[] => {
        const pairs = columns.flatMap((column) => keys.find((pair) => pair[side] === column) ?? []);
        if (pairs.length < columns.length) return [];
        const other = OTHER[side];
        if (planner.exchange.layoutsOf(inputs[other]).some(liesSo(other, pairs, isMixed)))
          return [{ pairs, isMixed, moving: [] }];
        const isLopsided = !isMixed && storedSkew(relation[side], columns[0]) > BAD_SKEW;
        return isLopsided ? [] : [{ pairs, isMixed, moving: [other] }];
      }),
    );
    return keys.length === 0 ? [] : [...matching, { pairs: keys, isMixed: true, moving: SIDES }];
  }

  /** The ways to meet so, given a sample of the keys of that input. */
  #sampled(meeting: Meeting, side: Side): Option[] {
    const { relation, inputs, planner } = this;
    const keys = meeting.pairs.map((pair) => pair[side]);
    const sample = meeting.moving.includes(side)
      ? sampleOf(relation[side], keys, inputs[side].step.rows, planner)
      : undefined;
    const plain = this.#byPartition(meeting, sample);
    // As for a broadcast, the copied rows must be of no interest without a partner.
    const mayCopy = relation.type === "inner" || (side === "left" && relation.type !== "full");
    if (!sample?.hotSlots.length || !mayCopy || meeting.moving.length < 2) return [plain];
    const hot = { side, slots: sample.hotSlots };
    return [plain, this.#byPartition({ ...meeting, hot }, { ...sample, mixedSkew: 1 })];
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

  #byPartition({ pairs, isMixed, moving, hot }: Meeting, sample?: KeySample): Option {
    const { relation, inputs, planner } = this;
    const { exchange, estimator, writer } = planner;
    const domains = pairs.map((pair) => estimateOf(pair.left, estimator.lookup(relation.left)).domain);
    const hasFewValues = domains.reduce((all, each) => all * each) < FEW_VALUES_PER_SERVER * exchange.servers;
    const skew = sample?.[isMixed ? "mixedSkew" : "spreadSkew"] ?? (hasFewValues ? exchange.servers : 1);
    // The others wait while the fullest server joins its surplus.
    const waiting = sample ? (skew - 1) * Math.max(inputs.left.step.rows, inputs.right.step.rows) * JOIN_ROW_BYTES : 0;
    const move = (flow: Flow, side: Side, keys: readonly Column[]): Distributed => {
      if (!moving.includes(side)) return flow as Distributed;
      if (!isMixed) return exchange.placedAsBySpread(flow, keys[0]);
      return exchange.repartitioned(flow, keys, hot && { slots: hot.slots, way: side === hot.side ? "deal" : "copy" });
    };
    return {
      // Unlike a copy, a shuffle is a stage of its own.
      cost: moving.reduce((sum, side) => sum + bytesOf(inputs[side]) * skew + JOB / TRANSFER_BYTE, waiting),
      write: () => {
        const [[left, leftKeys], [right, rightKeys]] = SIDES.map((side) =>
          writer.withColumns(
            inputs[side],
            pairs.map((pair) => pair[side]),
          ),
        );
        const keysOf = (i: number) => ({ left: leftKeys[i], right: rightKeys[i] });
        const widest = domains.indexOf(Math.max(...domains));
        const flows = pairs[widest].nullSafe ? { left, right } : this.#thinned({ left, right }, keysOf(widest), moving);
        const [first, second] = [move(flows.left, "left", leftKeys), move(flows.right, "right", rightKeys)];
        const keys = inputs.condition.keys.map((pair) =>
          pairs.includes(pair) ? { ...pair, ...keysOf(pairs.indexOf(pair)) } : pair,
        );
        const strategy = moving.length > 0 ? "shuffle" : "co-partitioned";
        return this.#inOneJob(first, second, strategy, { ...inputs.condition, keys });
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
