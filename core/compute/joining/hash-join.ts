import type { Context } from "../../algebra/context.ts";
import type { Batch, Stream } from "../../columns/batch.ts";
import { Cancelled, UserError } from "../../errors.ts";
import { Foreseen } from "../../pipelines/foreseen.ts";
import { type Round, roundsOf, SplitStream } from "../../pipelines/rounds.ts";
import { sourceOfBatches } from "../../pipelines/sources.ts";
import { Allowance } from "../buffering/allowance.ts";
import { Backlog } from "../buffering/backlog.ts";
import { compacted, joinedOnThreads } from "../buffering/collecting.ts";
import { Load } from "../buffering/load.ts";
import { type Partition, Partitions, stripesFor } from "../buffering/partitions.ts";
import { Cursor } from "../buffering/reader.ts";
import { isPreserved, isReversible, type Join, reversed } from "./join.ts";
import { Matcher } from "./matcher.ts";
import { probedBy } from "./probing.ts";
import { correlationOf } from "./unknowns.ts";

/** The slots of the key table, the key's words and id, and the row's place among those of its key. */
const TABLE_BYTES_PER_ROW = 48;
/** A smaller table is made so quickly that the size of the probe side does not matter. */
const ROWS_BEFORE_LOOKING_AHEAD = 1 << 15;

type Open = () => Stream;

/** What is known about the inputs of one attempt to join in memory. */
interface Attempt {
  /** How often they have been partitioned. */
  readonly level: number;
  /** Whether partitioning them again may make them smaller. */
  readonly splittable: boolean;
  /** `unknown` asks to find out whether the probe side is much the smaller one. */
  readonly probeSize: "unknown" | "small" | "any";
}

/** Joins in memory if the build side fits, and otherwise partitions both inputs. */
export function hashJoin(context: Context, join: Join, openProbe: Open, openBuild: Open): Stream {
  const probeSize = join.pure ? "unknown" : "any";
  return attempt(context, join, openProbe, openBuild, { level: 0, splittable: true, probeSize });
}

function attempt(context: Context, join: Join, openProbe: Open, openBuild: Open, known: Attempt): Stream {
  return new SplitStream(context, () => {
    const [probe, build] = [new Foreseen(context, openProbe), new Foreseen(context, openBuild)];
    return new HashJoin(context, join, { probe, build }, known).run();
  });
}

class HashJoin {
  readonly probe: Cursor;
  readonly build: Cursor;
  readonly #allowance: Allowance;
  readonly #load: Load;
  /** Probe rows that were read while the table was loaded, and the failure that ended that. */
  readonly #ahead: Load;
  #failure: UserError | undefined;

  constructor(
    readonly context: Context,
    readonly join: Join,
    readonly inputs: { readonly probe: Foreseen; readonly build: Foreseen },
    readonly known: Attempt,
  ) {
    this.probe = new Cursor(() => inputs.probe.stream);
    this.build = new Cursor(() => compacted(context, inputs.build.stream));
    this.#allowance = new Allowance(context);
    this.#load = new Load(this.#allowance, join.search?.bytesPerRow ?? TABLE_BYTES_PER_ROW);
    this.#ahead = new Load(this.#allowance, 0);
  }

  *run(): Generator<Round> {
    const { join, known } = this;
    try {
      const outcome = this.#fill(known.probeSize === "unknown");
      const keyed = join.probe.singles === "inMarked" ? correlationOf(join) : join;
      if (outcome === "complete") yield* this.#inMemory();
      else if (outcome === "smallProbe") yield* roundsOf(this.#withSmallProbe());
      else if (known.probeSize === "small" && isReversible(join)) yield* roundsOf(this.#reversed());
      else if (known.splittable && keyed.build.keys.length > 0) yield* roundsOf(this.#partitioned(keyed));
      else yield* roundsOf(this.#inParts());
    } finally {
      this.#allowance.release();
      for (const each of [this.probe, this.build, this.inputs.probe, this.inputs.build]) each.close();
    }
  }

  /** Loads build rows until they end, memory is full, or the probe side turns out to be much smaller. */
  #fill(lookAhead: boolean): "complete" | "full" | "smallProbe" {
    const { build } = this;
    const isSmallProbe = (buildRows: number) =>
      buildRows >= ROWS_BEFORE_LOOKING_AHEAD && this.#probeEndsBefore(buildRows);
    if (lookAhead && isSmallProbe(this.inputs.build.expectedRows)) return "smallProbe";
    let fits = true;
    while (build.hasRow()) {
      if (lookAhead && isSmallProbe(this.#load.rowCount)) return "smallProbe";
      if (!fits) return "full";
      fits = this.#load.add(build.take());
    }
    return "complete";
  }

  #probeEndsBefore(buildRows: number): boolean {
    const ahead = this.#ahead;
    const mostRows = buildRows * (this.join.anyOrder ? 1 / 2 : 1 / 8);
    const mostBytes = Math.max(this.#load.byteLength, this.context.memory.limit / 8);
    try {
      // Once read from, the probe side's pipeline ends before the join, so a guess says whether to try.
      if (this.#failure || this.inputs.probe.expectedRows > mostRows / 2) return false;
      while (ahead.rowCount < mostRows && ahead.byteLength <= mostBytes) {
        if (this.probe.hasRow()) ahead.add(this.probe.take());
        else return true;
      }
    } catch (error) {
      if (!(error instanceof UserError) || error instanceof Cancelled) throw error;
      // The consumer may be content with the rows before the failing one.
      this.#failure = error;
    }
    return false;
  }

  #probeRows(): Stream {
    return this.probe.hasStarted || this.#failure ? this.#restOfProbe() : this.inputs.probe.stream;
  }

  *#restOfProbe(): Stream {
    if (!this.#failure) return yield* this.probe.rest(this.#ahead.drain());
    yield* this.#ahead.drain();
    throw this.#failure;
  }

  /** All build rows, for a plan that does without the loaded ones. */
  #buildRows(): Stream {
    this.#allowance.release();
    return this.build.hasStarted ? this.build.rest(this.#load.drain()) : this.inputs.build.stream;
  }

  #loaded(): Batch | undefined {
    return this.#load.rowCount > 0 ? joinedOnThreads(this.context, this.#load.drain()) : undefined;
  }

  #matcher(): Matcher {
    return new Matcher(this.context, this.join, this.#loaded());
  }

  *#inMemory(): Generator<Round> {
    if (this.#load.rowCount === 0 && this.join.pure && !isPreserved(this.join.probe)) return;
    yield* probedBy(this.context, this.join, this.#loaded(), this.#probeRows());
  }

  #reversed(): Stream {
    const [buildRows, probeRows] = [this.#buildRows(), this.#probeRows()];
    const known: Attempt = { ...this.known, probeSize: "any" };
    return attempt(
      this.context,
      reversed(this.join),
      () => buildRows,
      () => probeRows,
      known,
    );
  }

  /** Where the order must be kept, the small side cannot become the table, but it can thin the other out. */
  #withSmallProbe(): Stream {
    const { context, join } = this;
    if (join.anyOrder && isReversible(join)) return this.#reversed();
    const probeRows: Batch[] = this.#ahead.drain();
    const all = this.#buildRows();
    const thinning: Join = {
      ...join,
      probe: { ...join.build, singles: "matched" },
      build: { ...join.probe, singles: "none" },
      pairs: false,
      predicate: undefined,
    };
    const known: Attempt = { ...this.known, probeSize: "any" };
    const mayThin = isReversible(join) && !isPreserved(join.build);
    const openBuild = () =>
      mayThin
        ? attempt(
            context,
            thinning,
            () => all,
            () => probeRows,
            known,
          )
        : all;
    const openProbe = () => new SplitStream(context, () => [{ input: sourceOfBatches(probeRows), layers: [] }]);
    return attempt(context, join, openProbe, openBuild, { ...known, probeSize: "small" });
  }

  /** The hybrid hash join: the first partitions of the build side return to memory, so their probe rows never spill. */
  *#partitioned(keyed: Join): Stream {
    const { context, join, known } = this;
    const stripes = known.level === 0 ? stripesFor(this.#load.batches, keyed.build.keys[0]) : undefined;
    const [probes, builds] = [keyed.probe, keyed.build].map(
      ({ schema, keys }) => new Partitions(context, schema, keys, known.level, stripes),
    );
    try {
      const room = this.#allowance.held;
      for (const batch of this.#buildRows()) builds.write(batch);
      const buildParts = builds.finish();
      const resident = this.#loadPartitions(buildParts, room);
      yield* this.#probeResident(probes, resident);
      const probeParts = probes.finish();
      for (let at = resident; at < buildParts.length; at++) {
        const swap = isReversible(join) && costOf(probeParts[at]) < costOf(buildParts[at]);
        const [streamed, loaded] = swap ? [buildParts, probeParts] : [probeParts, buildParts];
        // A partition with half of all rows consists mostly of one key, which no hash will split.
        const splittable =
          stripes !== undefined || 2 * loaded[at].rowCount < loaded.reduce((rows, part) => rows + part.rowCount, 0);
        const next: Attempt = { level: known.level + 1, splittable, probeSize: "any" };
        const part = { ...(swap ? reversed(join) : join), pure: true };
        yield* attempt(
          context,
          part,
          () => streamed[at].read(),
          () => loaded[at].read(),
          next,
        );
        streamed[at].remove();
        loaded[at].remove();
      }
    } finally {
      probes.remove();
      builds.remove();
    }
  }

  /** Gives the number of partitions that it has loaded. */
  #loadPartitions(parts: readonly Partition[], room: number): number {
    let count = 0;
    for (let left = room; count < parts.length; count++) {
      left -= costOf(parts[count]);
      if (left < 0) break;
      for (const batch of parts[count].read()) this.#load.add(batch);
      parts[count].remove();
    }
    return count;
  }

  *#probeResident(probes: Partitions, resident: number): Stream {
    const matcher = this.#matcher();
    for (const batch of this.#probeRows()) {
      const kept = probes.write(batch, resident);
      if (kept.length > 0) yield* matcher.probe(kept);
    }
    yield* matcher.finish();
    this.#allowance.release();
  }

  /** The block nested loop: the probe side is set aside, and meets the build side a memory's worth at a time. */
  *#inParts(): Stream {
    const backlog = new Backlog(this.context, this.join.probe.schema);
    try {
      backlog.addAll(this.#probeRows());
      const marks: (Uint8Array | undefined)[] = [];
      for (; this.#load.rowCount > 0; this.#fill(false)) {
        yield* this.#meet(this.#matcher(), backlog, marks, !this.build.hasRow());
        this.#allowance.release();
      }
    } finally {
      backlog.remove();
    }
  }

  *#meet(matcher: Matcher, backlog: Backlog, marks: (Uint8Array | undefined)[], last: boolean): Stream {
    let at = 0;
    for (const batch of backlog.read()) {
      marks[at] ??= matcher.newMarks(batch);
      yield* matcher.probe(batch, marks[at++], last);
    }
    yield* matcher.finish();
  }
}

const costOf = ({ rowCount, byteLength }: Partition): number => 2 * byteLength + rowCount * TABLE_BYTES_PER_ROW;
