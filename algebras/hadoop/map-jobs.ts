import { cluster } from "../../cluster/master/cluster.ts";
import { encodeList, type ProgramInput } from "../../cluster/program.ts";
import {
  type Argument,
  type Binding,
  type Call,
  type FunctionPlan,
  isStream,
  operator,
  type Plan,
  streamOfRows,
  streamType,
  UserError,
  unwrap,
} from "../../core/index.ts";
import { bool, int, text } from "../standard/index.ts";
import {
  type Computation,
  type Flist,
  type FlistInput,
  flistArgument,
  flistOf,
  newFlist,
  piecesOfRows,
} from "./flist.ts";
import { JobFunction } from "./job-function.ts";
import { jobOptions, optionsByKind, readsOfJob, serverCount } from "./job-options.ts";
import { outputFor, runJob, SIX_SPREAD, tasksOf } from "./jobs.ts";
import { partitioningAfter } from "./partitioning.ts";

/** The function once on each server that holds a part of one of the flists. */
export function mapOver(
  flists: readonly Flist[],
  fn: JobFunction,
  attributes: readonly string[] | undefined,
): { computation: Computation; plan: Plan } {
  const forms = flists.map(({ kind }): ProgramInput["form"] => (kind === "DLF" ? "stream" : "value"));
  const { plan, expression, pinned, capturedOn } = fn.ship(forms, attributes);
  const homes = [...new Set(flists.flatMap(({ rows }) => rows.map(({ home }) => home)))].sort((a, b) => a - b);
  const partOf = ({ rows }: Flist, home: number) => piecesOfRows(rows.filter((row) => row.home === home));
  const computation = {
    ...expression,
    inputs: expression.inputs.map((input, i) => (i < flists.length ? { ...input, absentIsEmpty: true } : input)),
    pinned: pinned || flists.some(({ kind }) => kind === "DLO"),
    tasks: homes.map((home) => ({
      home,
      inputs: [...flists.map((flist) => partOf(flist, home)), ...capturedOn(home)],
    })),
  };
  return { computation, plan };
}

function bindMap(
  call: Call,
  label: string,
  inputs: readonly FlistInput[],
  given: ReturnType<typeof optionsByKind>,
  body: Argument,
): Binding {
  const { context } = call;
  const { plan } = body.function(inputs.map(({ content }) => content));
  const options = jobOptions(call, given, plan);
  const fn = new JobFunction(call, plan);
  const executed = options.flag ?? true;
  if (!executed && options.kind === "DLO") given.bool?.fail("only a map with the option DLF can be left unexecuted");
  return {
    type: flistOf(plan.body.type),
    run(): Flist {
      const flists = inputs.map((input) => input.get());
      if (flists.length === 2) checkAlike(flists[0], flists[1]);
      const { computation, plan: shipped } = mapOver(flists, fn, options.attributes);
      const fresh = newFlist(context, options.name, options.kind);
      const isSameCluster = flists.every(({ servers }) => servers.length === fresh.servers.length);
      const partitioning = partitioningAfter(
        plan,
        flists.map((flist) => (isSameCluster ? flist.partitioning : undefined)),
        context,
      );
      const flist = { ...fresh, partitioning };
      if (!executed)
        return { ...flist, present: false, pending: { ...computation, list: encodeList(shipped, context) } };
      const pinned = computation.pinned || options.kind === "DLO";
      const stages = [
        {
          label: "map",
          tasks: tasksOf({ ...computation, pinned }, outputFor(options, computation.tasks.length), context),
        },
      ];
      return runJob(context, { label, stages }, { flist, content: plan.body.type, options, columnOf: () => 1 });
    },
  };
}

function checkAlike(a: Flist, b: Flist): void {
  const [left, right] = [a.partitioning, b.partitioning];
  // Without its key an flist may well be one copy per server, which goes with anything that has as many rows.
  const areComparable = a.rowCount !== b.rowCount || (left?.attribute !== undefined && right?.attribute !== undefined);
  if (
    a.servers.length === b.servers.length &&
    (a.servers.length === 1 || !areComparable || left?.modulus === right?.modulus)
  )
    return;
  const layout = ({ partitioning, rowCount, servers }: Flist) =>
    `${partitioning?.modulus ?? rowCount} rows on ${servers.length} servers`;
  throw new UserError(
    `the flists are not partitioned alike: one was spread over ${layout(a)}, the other over ${layout(b)}`,
    {
      hint: "hadoopReduce2 brings equal keys together",
    },
  );
}

/** An flist of relations or of tuple streams. */
export function tuplesArgument(argument: Argument, call: Call): FlistInput {
  const input = flistArgument(argument, call.context);
  const hasTuples = input.isFiles || call.context.registry.hasKind(input.content, "REL");
  return hasTuples ? input : argument.reject("an flist of relations or of tuple streams");
}

export const hadoopMap = operator({
  name: "hadoopMap",
  syntax: "_ op[list; fun]",
  implicit: ["TPARA"],
  signature: "flist(T) x [name, path, DLO | DLF, tasks, executed] x (T -> U) -> flist(U)",
  help: "Runs the function on each data server's part of the flist.",
  example: [`${SIX_SPREAD} hadoopMap[DLF; . filter[.No > 2]] collect[] count`, "4"],
  quotesArguments: "last",
  reads: readsOfJob,
  touches: { servers: true, exchange: "stays on its servers" },
  bind(call) {
    const [source, list, body] = call.arity(3);
    const input = flistArgument(source, call.context);
    return bindMap(
      call,
      "hadoopMap",
      [input],
      optionsByKind(list.items(), ["string", "text", "kind", "int", "bool"], 3),
      body,
    );
  },
});

export const hadoopMap2 = operator({
  name: "hadoopMap2",
  syntax: "_ _ op[list; fun]",
  implicit: ["TPARA", "TPARA2"],
  signature: "flist(T1) x flist(T2) x [name, path, DLO | DLF, executed] x (T1 x T2 -> U) -> flist(U)",
  help: "Runs the function on each data server's parts of two flists that are partitioned alike.",
  example: [`${SIX_SPREAD} ${SIX_SPREAD} hadoopMap2[DLF; . .. {b} hashjoin[No, No_b]] collect[] count`, "6"],
  quotesArguments: "last",
  reads: readsOfJob,
  touches: { servers: true, exchange: "stays on its servers" },
  bind(call) {
    const [left, right, list, body] = call.arity(4);
    const inputs = [tuplesArgument(left, call), tuplesArgument(right, call)];
    return bindMap(
      call,
      "hadoopMap2",
      inputs,
      optionsByKind(list.items(), ["string", "text", "kind", "bool"], 4),
      body,
    );
  },
});

export const hadoopMapAll = operator({
  name: "hadoopMapAll",
  signature: "D -> stream(tuple([Row: int, DS: int, Column: int, Path: text, Success: bool, Result: D]))",
  help: "Evaluates the expression once on every data server.",
  example: ["hadoopMapAll(6 * 7) max[Result]", "42"],
  quotesArguments: "last",
  touches: { servers: true, exchange: "gather from the servers" },
  bind(call) {
    const { context } = call;
    const [argument] = call.arity(1);
    const dataType = argument.dataType();
    const homes = Array.from({ length: serverCount(call) }, (_, i) => i + 1);
    const fn = new JobFunction(call, call.plans.function([], () => argument.plan) as FunctionPlan);
    const columns = { Row: int, DS: int, Column: int, Path: text, Success: bool, Result: dataType };
    const schema = call.schema(Object.entries(columns).map(([name, dataType]) => ({ name, dataType })));
    return {
      type: streamType(schema.type),
      run() {
        const master = context.use(cluster);
        const { expression, capturedOn } = fn.ship([], undefined);
        const computation = {
          ...expression,
          pinned: true,
          tasks: homes.map((home) => ({ home, inputs: capturedOn(home) })),
        };
        const stages = [{ label: "map", tasks: tasksOf(computation, { form: "value" }, context) }];
        const values = master
          .start({ label: "hadoopMapAll", stages }, context)()
          .map((output) => output && master.fetch(output.piece, argument.type));
        return streamOfRows(
          schema,
          homes.map((home, i) => [home, home, 1, "", true, values[i]]),
        );
      },
    };
  },
});

export const para = operator({
  name: "para",
  signature: ["flist(T) -> T", "D -> D"],
  help: "In a job's function: all files of a DLF, or the object of a DLO that lies on the task's own server.",
  example: [`${SIX_SPREAD} within[fun(f: ANY) hadoopMapAll(para(f) count) max[Result]]`, "6"],
  reads: "named",
  touches: ({ type }) => (isStream(type) ? { exchange: "broadcast between the servers" } : {}),
  bind(call) {
    const [argument] = call.arity(1);
    const type = unwrap(argument.type, "flist") ?? (argument.hasKind("DATA") ? argument.type : undefined);
    return {
      type:
        type ??
        argument.reject("an flist or an attribute value", "any other object of the master is named without para"),
      run() {
        throw new UserError("para has a meaning only in the function of a job");
      },
    };
  },
});

export const meanwhile = operator({
  name: "meanwhile",
  signature: "flist(T) -> flist(T)",
  help: "Lets the job that makes an unnamed DLF run while the query goes on, until the flist is read.",
  example: [`meanwhile(${SIX_SPREAD} hadoopMap[DLF; . filter[.No > 2]]) within[fun(f: ANY) f collect[] count]`, "4"],
  // Naming the attributes tells the job that an operator reads its result, and not `let`.
  reads: "named",
  bind(call) {
    const [argument] = call.arity(1);
    return { type: argument.type, run: flistArgument(argument, call.context).get };
  },
});
