import { type Bucket, type JobStage, sideBySide } from "../../cluster/master/job.ts";
import type { ProgramOutput } from "../../cluster/program.ts";
import {
  type Argument,
  type Binding,
  type Call,
  type CallPlan,
  operator,
  type Type,
  tupleWithin,
} from "../../core/index.ts";
import { int, real } from "../standard/index.ts";
import {
  type Computation,
  type Flist,
  type FlistInput,
  flistOf,
  homeOf,
  newFlist,
  type Postponed,
  postponed,
} from "./flist.ts";
import { JobFunction } from "./job-function.ts";
import { jobOptions, keysIn, type OptionKind, optionsByKind, readsOfJob } from "./job-options.ts";
import { inlineAmong, outputFor, programOf, runJob, SIX_SPREAD, tasksOf, withRowsOf } from "./jobs.ts";
import { mapOver, tuplesArgument } from "./map-jobs.ts";
import { partitioningAfter, partitioningBy } from "./partitioning.ts";

/** What gives each server's tuples of the flist: its pending map, or else just reading them. */
function tuplesOf(call: Call, input: FlistInput, flist: Flist, attributes: readonly string[]): Computation {
  const read = call.plans.function([input.content], (part) => (input.isFiles ? part : call.plans.call("feed", part)));
  return flist.pending ?? mapOver([flist], new JobFunction(call, read), attributes).computation;
}

function bindReduce(call: Call, label: string, sources: readonly Argument[], allowed: readonly OptionKind[]): Binding {
  const { context } = call;
  const [list, body] = call.args.slice(sources.length);
  const inputs = sources.map((source) => tuplesArgument(source, call));
  const items = list.items();
  if (items.length < inputs.length) list.fail("expected an attribute of each flist to partition it by");
  const keys = inputs.map(({ content }, i) =>
    items[i].attributeOf(context.registry.schemaOf(tupleWithin(content) as Type)),
  );
  // Keys of unrelated types are how scripts send one copy to each task; these two would be meant to meet.
  if ([int, real].every((type) => keys.some(({ dataType }) => dataType === type))) {
    items[1].fail(
      "equal int and real keys fall into different buckets",
      "extend one side by a key of the other's type",
    );
  }
  const { plan } = body.function(inputs.map(({ content }) => content));
  const options = jobOptions(call, optionsByKind(items.slice(inputs.length), allowed, 4), plan);
  const fn = new JobFunction(call, plan);
  const count = options.tasks;

  /** The stages that end with one input's buckets. A reduce that gives the input writes those at once. */
  function shuffle(flist: Flist, side: number): JobStage[] {
    const key = keys[side].name;
    const attributes = fn.attributesOf(plan.parameters[side], options.attributes) ?? [];
    const buckets = (tasks: number): ProgramOutput => {
      const inline = inlineAmong(Math.max(count, inputs.length * tasks));
      return { form: "buckets", attributes, key, count, inline };
    };
    const earlier = postponed.get(flist)?.take(buckets);
    if (earlier) return earlier;
    const computation = tuplesOf(call, inputs[side], flist, [...attributes, key]);
    return [{ label: "shuffle", tasks: tasksOf(computation, buckets(computation.tasks.length), context) }];
  }

  /** Evaluates what the function uses now, and gives the stage for any output. */
  function reduce(sides: readonly JobStage[][], servers: number): (output: ProgramOutput) => JobStage {
    const writers = sides.map((side) => side[side.length - 1].tasks);
    if (writers.flat().length === 0) return () => ({ label: "reduce", tasks: [] });
    const forms = inputs.map(({ isFiles }) => (isFiles ? "stream" : "table"));
    const { expression, pinned, capturedOn } = fn.ship(forms, options.attributes);
    const tasks = Array.from({ length: count }, (_, key) => {
      let task = 0;
      const buckets = writers.map((side) => side.map((): Bucket => ({ task: task++, key })));
      const home = homeOf(key + 1, servers);
      return {
        row: key + 1,
        home,
        pinned: pinned || options.kind === "DLO",
        inputs: [...buckets, ...capturedOn(home)],
      };
    });
    return (output) => {
      const program = programOf(expression, output, context);
      return { label: "reduce", tasks: tasks.map((task) => ({ ...task, program })) };
    };
  }

  return {
    type: flistOf(plan.body.type),
    run(): Flist {
      const sides = inputs.map((input) => input.getEvenPending()).map(shuffle);
      const fresh = newFlist(context, options.name, options.kind);
      const servers = fresh.servers.length;
      const last = reduce(sides, servers);
      const stagesTo = (output: ProgramOutput) => [...sides.reduce(sideBySide), last(output)];
      const partitioning = partitioningAfter(
        plan,
        keys.map(({ name }) => partitioningBy(name, count, servers)),
        context,
      );
      const flist = { ...fresh, rowCount: count, columnCount: count, partitioning };
      const outline = { flist, content: plan.body.type, options, columnOf: (row: number) => row };
      const run = () => runJob(context, { label, stages: stagesTo(outputFor(options, count)) }, outline);
      return options.mayRunMeanwhile ? postpone(flist, run, (output) => stagesTo(output(count))) : run();
    },
  };
}

function postpone(outline: Flist, run: () => Flist, take: Postponed["take"]): Flist {
  let running: Flist | undefined;
  let isTaken = false;
  const start = (): Flist => {
    running ??= run();
    return running;
  };
  const flist = withRowsOf(outline, start);
  postponed.set(flist, {
    start,
    take(output) {
      if (running || isTaken) return undefined;
      isTaken = true;
      return take(output);
    },
  });
  return flist;
}

const shuffling =
  (inputs: number) =>
  ({ args }: CallPlan) => ({
    servers: true,
    exchange: `hash exchange between the servers on ${keysIn(args[inputs]).slice(0, inputs).join(" and ")}, before its function`,
  });

export const hadoopReduce = operator({
  name: "hadoopReduce",
  syntax: "_ op[list; fun]",
  implicit: ["TPARA"],
  signature: "flist(T) x [Key, name, path, DLO | DLF, tasks] x (T -> U) -> flist(U)",
  help: "Brings tuples with equal keys together in buckets, and runs the function on each bucket.",
  example: [
    `${SIX_SPREAD} hadoopReduce[Odd, DLF, 4; . sortby[Odd] groupby[Odd; Total: group feed sum[No]]] collect[] max[Total]`,
    "12",
  ],
  quotesArguments: "last",
  reads: readsOfJob,
  touches: shuffling(1),
  bind: (call) =>
    bindReduce(call, "hadoopReduce", call.arity(3).slice(0, 1), ["string", "text", "kind", "int", "mode"]),
});

export const hadoopReduce2 = operator({
  name: "hadoopReduce2",
  syntax: "_ _ op[list; fun]",
  implicit: ["TPARA", "TPARA2"],
  signature: "flist(T1) x flist(T2) x [Key1, Key2, name, path, DLO | DLF, tasks] x (T1 x T2 -> U) -> flist(U)",
  help: "Splits two flists into buckets by their keys, and runs the function on each pair of buckets.",
  example: [
    `${SIX_SPREAD} ${SIX_SPREAD} hadoopReduce2[No, Odd, DLF; . .. {b} hashjoin[No, Odd_b]] collect[] count`,
    "3",
  ],
  quotesArguments: "last",
  reads: readsOfJob,
  touches: shuffling(2),
  bind: (call) =>
    bindReduce(call, "hadoopReduce2", call.arity(4).slice(0, 2), ["string", "text", "kind", "int", "bool", "mode"]),
});
