import type { Context } from "../algebra/context.ts";
import { UserError } from "../errors.ts";
import type { CommandKind, Part } from "../language/command-forms.ts";
import type { StringAtom, TextAtom } from "../language/nested-list.ts";
import type { Query } from "../scopes/query.ts";
import { Evaluator, type Planned } from "./evaluator.ts";
import { explain } from "./explain.ts";
import { history } from "./history.ts";
import * as inquiries from "./inquiries.ts";
import { at, ObjectCommands } from "./object-commands.ts";
import { Restorer } from "./restore.ts";
import type { Result, Shape } from "./result.ts";
import { Saver } from "./save.ts";
import { expandPath } from "./text-files.ts";
import type { Workspace } from "./workspace.ts";

const COMPOUND = ["if", "ifElse", "while", "repeat", "sequence", "strictSequence"] as const;
type SimpleKind = Exclude<CommandKind, (typeof COMPOUND)[number]>;
export const isSimple = (kind: CommandKind): kind is SimpleKind => !(COMPOUND as readonly string[]).includes(kind);

const NEEDS_NO_DATABASE: ReadonlySet<CommandKind> = new Set([
  ...(["createDatabase", "openDatabase", "deleteDatabase", "restoreDatabase", "listDatabases"] as const),
  ...(["listAlgebras", "listAlgebra", "listConstructors", "listOperators"] as const),
]);

const REWRITES_FLAG = "Rewrites";

const nameIn = ({ list }: Part): string => list as string;
const pathIn = (part: Part): string =>
  at(part, () => expandPath(typeof part.list === "string" ? part.list : (part.list as TextAtom).value));

/** What a command works with. */
interface Tools {
  readonly workspace: Workspace;
  readonly evaluator: Evaluator;
  readonly objects: ObjectCommands;
  readonly context: Context;
}

type Action<T> = (tools: Tools, ...parts: Planned[]) => T;

const saver = ({ workspace, objects, context }: Tools) => new Saver(workspace, objects, context);
const restorer = ({ workspace, objects, context }: Tools) => new Restorer(workspace, objects, context);

function requireTransaction({ inTransaction }: Workspace, expected: boolean): void {
  if (inTransaction === expected) return;
  throw new UserError(expected ? "no transaction is running" : "a transaction is running already");
}

/** These always change the open database. Whether a query does shows in its plan. */
const WRITES = {
  let: ({ objects }, name, expression) => objects.let(name, expression),
  replace: ({ objects }, name, expression) => objects.replace(name, expression),
  derive: ({ objects }, name, expression) => objects.let(name, expression, true),
  update: ({ objects }, name, expression) => objects.update(name, expression),
  create: ({ objects }, name, type) => objects.create(name, type),
  delete: ({ objects }, name) => objects.delete(name),
  kill: ({ objects }, name) => objects.delete(name),
  rename: ({ objects }, from, to) => objects.rename(from, to),
  defineType: ({ objects }, name, type) => objects.defineType(name, type),
  deleteType: ({ objects }, name) => objects.deleteType(name),
  restoreObject: (tools, name, file) => restorer(tools).restoreObject(name, pathIn(file)),
} satisfies Record<string, Action<void>>;

const WITHOUT_RESULT = {
  ...WRITES,
  createDatabase: ({ workspace }, name) => workspace.home.createDatabase(workspace.closedDatabase(nameIn(name))),
  openDatabase: ({ workspace }, name) => at(name, () => workspace.open(nameIn(name))),
  closeDatabase({ workspace }) {
    workspace.commit();
    workspace.close();
  },
  deleteDatabase: ({ workspace }, name) => workspace.delete(nameIn(name)),
  saveDatabase: (tools, file) => saver(tools).saveDatabase(pathIn(file)),
  restoreDatabase: (tools, name, file) => restorer(tools).restoreDatabase(nameIn(name), pathIn(file)),
  saveObject: (tools, name, file) => saver(tools).saveObject(name, pathIn(file)),
  begin({ workspace }) {
    requireTransaction(workspace, false);
    workspace.inTransaction = true;
  },
  commit({ workspace }) {
    requireTransaction(workspace, true);
    workspace.inTransaction = false;
  },
  abort({ workspace }) {
    requireTransaction(workspace, true);
    workspace.abort();
  },
  set({ workspace, context }, flag, value) {
    const name = (flag.list as StringAtom).value;
    if (name === REWRITES_FLAG) workspace.rewrites = value.list as boolean;
    else context.console.warn(`the flag "${name}" has no effect; the one that has is "${REWRITES_FLAG}"`);
  },
} satisfies Record<string, Action<void>>;

const query: Action<Result> = ({ evaluator }, expression) => ({
  kind: "value",
  ...evaluator.checkedValue(() => evaluator.check(expression)),
  ...(expression.headings && { headings: expression.headings() }),
});

const ACTIONS: Record<SimpleKind, Action<Result | Promise<void> | undefined>> = {
  ...(WITHOUT_RESULT as Record<keyof typeof WITHOUT_RESULT, Action<undefined | Promise<void>>>),
  query,
  querynt: query,
  explain: ({ evaluator }, expression) => explain(expression, evaluator, false),
  explainAnalyze: ({ evaluator }, expression) => explain(expression, evaluator, true),
  listDatabases: ({ workspace }) => inquiries.listNames("databases", workspace.home.databaseNames()),
  listObjects: ({ objects }) => inquiries.listObjects(objects.objects()),
  listTypes: ({ objects }) => inquiries.listTypes(objects.types()),
  listAlgebras: ({ context }) =>
    inquiries.listNames(
      "algebras",
      context.registry.algebras.map(({ name }) => name),
    ),
  listAlgebra: ({ context }, name) => at(name, () => inquiries.listAlgebra(nameIn(name), context.registry)),
  listConstructors: ({ context }) => inquiries.listConstructors(context.registry),
  listOperators: ({ context }) => inquiries.listOperators(context.registry),
  listCounters({ context }) {
    const { count, failures } = context.use(history);
    return inquiries.listCounters({
      Commands: count,
      FailedCommands: failures,
      ResidentBytes: process.memoryUsage.rss(),
    });
  },
};

/** Runs a command that holds no other command. */
export function runSimple(
  kind: SimpleKind,
  parts: readonly Part[],
  running: Query,
  workspace: Workspace,
): Result | Promise<void> | undefined {
  if (!NEEDS_NO_DATABASE.has(kind)) workspace.requireOpen();
  if (kind in WRITES) workspace.willWrite();
  const evaluator = new Evaluator(running, workspace);
  const objects = new ObjectCommands(workspace, evaluator);
  return ACTIONS[kind]({ workspace, evaluator, objects, context: running.context }, ...parts);
}

/** What the command would give, without running it. An inquiry changes nothing, so it is simply made. */
export async function describeCommand(
  kind: CommandKind,
  parts: readonly Planned[],
  running: Query,
  workspace: Workspace,
): Promise<Shape | Result | undefined> {
  if (kind === "explain" || kind === "explainAnalyze") return { kind: "text", text: "" };
  if (isSimple(kind) && kind.startsWith("list")) return (await runSimple(kind, parts, running, workspace)) ?? undefined;
  if (kind !== "query" && kind !== "querynt") return undefined;
  workspace.requireOpen();
  return { type: new Evaluator(running, workspace).check(parts[0]).type, headings: parts[0].headings?.() };
}
