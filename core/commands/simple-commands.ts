import { UserError } from "../errors.ts";
import type { CommandKind, Part } from "../language/command-forms.ts";
import type { StringAtom, TextAtom } from "../language/nested-list.ts";
import type { Evaluator } from "./evaluator.ts";
import { explain } from "./explain.ts";
import { history } from "./history.ts";
import * as inquiries from "./inquiries.ts";
import { at, ObjectCommands } from "./object-commands.ts";
import { Restorer } from "./restore.ts";
import type { Result } from "./result.ts";
import { Saver } from "./save.ts";
import { expandPath } from "./text-files.ts";
import type { Workspace } from "./workspace.ts";

const COMPOUND = ["if", "ifElse", "while", "repeat", "sequence", "strictSequence"] as const;
export type SimpleKind = Exclude<CommandKind, (typeof COMPOUND)[number]>;
export const isSimple = (kind: CommandKind): kind is SimpleKind => !(COMPOUND as readonly string[]).includes(kind);

type Action = (...parts: Part[]) => Result | undefined;

export const NEEDS_NO_DATABASE: ReadonlySet<CommandKind> = new Set([
  ...(["createDatabase", "openDatabase", "deleteDatabase", "restoreDatabase", "listDatabases"] as const),
  ...(["listAlgebras", "listAlgebra", "listConstructors", "listOperators"] as const),
]);

/** These always change the open database. Whether a query does shows in its plan. */
export const WRITES: ReadonlySet<CommandKind> = new Set([
  ...(["let", "replace", "derive", "update", "create", "delete", "kill", "rename"] as const),
  ...(["defineType", "deleteType", "restoreObject"] as const),
]);

const REWRITES_FLAG = "Rewrites";

const nameIn = ({ list }: Part): string => list as string;
const pathIn = (part: Part): string =>
  at(part, () => expandPath(typeof part.list === "string" ? part.list : (part.list as TextAtom).value));

/** What each command does that holds no other command. */
export function simpleCommands(workspace: Workspace, evaluator: Evaluator): Record<SimpleKind, Action> {
  const { context } = evaluator;
  const { registry } = context;
  const objects = new ObjectCommands(workspace, evaluator);
  const saver = new Saver(workspace, objects, context);
  const restorer = () => new Restorer(workspace, objects, context);
  const query: Action = (expression) => ({ kind: "value", ...evaluator.value(evaluator.check(expression)) });
  const inTransaction = (expected: boolean): void => {
    if (workspace.inTransaction === expected) return;
    throw new UserError(expected ? "no transaction is running" : "a transaction is running already");
  };

  const changes = {
    createDatabase: (name) => workspace.home.createDatabase(workspace.closedDatabase(nameIn(name))),
    openDatabase: (name) => at(name, () => workspace.open(nameIn(name))),
    closeDatabase() {
      workspace.commit();
      workspace.close();
    },
    deleteDatabase: (name) => workspace.delete(nameIn(name)),
    saveDatabase: (file) => saver.saveDatabase(pathIn(file)),
    restoreDatabase: (name, file) => restorer().restoreDatabase(nameIn(name), pathIn(file)),
    let: (name, expression) => objects.let(name, expression),
    replace: (name, expression) => objects.replace(name, expression),
    derive: (name, expression) => objects.let(name, expression, true),
    update: (name, expression) => objects.update(name, expression),
    create: (name, type) => objects.create(name, type),
    delete: (name) => objects.delete(name),
    kill: (name) => objects.delete(name),
    rename: (from, to) => objects.rename(from, to),
    defineType: (name, type) => objects.defineType(name, type),
    deleteType: (name) => objects.deleteType(name),
    saveObject: (name, file) => saver.saveObject(name, pathIn(file)),
    restoreObject: (name, file) => restorer().restoreObject(name, pathIn(file)),
    begin() {
      inTransaction(false);
      workspace.inTransaction = true;
    },
    commit() {
      inTransaction(true);
      workspace.inTransaction = false;
    },
    abort() {
      inTransaction(true);
      workspace.abort();
    },
    set(flag, value) {
      const name = (flag.list as StringAtom).value;
      if (name === REWRITES_FLAG) workspace.rewrites = value.list as boolean;
      else context.console.warn(`the flag "${name}" has no effect; the one that has is "${REWRITES_FLAG}"`);
    },
  } satisfies Partial<Record<SimpleKind, (...parts: Part[]) => void>>;

  return {
    ...(changes as Record<keyof typeof changes, () => undefined>),
    query,
    querynt: query,
    explain: (expression) => ({ kind: "text", text: explain(expression, evaluator, false) }),
    explainAnalyze: (expression) => ({ kind: "text", text: explain(expression, evaluator, true) }),
    listDatabases: () => inquiries.listNames("databases", workspace.home.databaseNames()),
    listObjects: () => inquiries.listObjects(objects.objects()),
    listTypes: () => inquiries.listTypes(objects.types()),
    listAlgebras: () =>
      inquiries.listNames(
        "algebras",
        registry.algebras.map(({ name }) => name),
      ),
    listAlgebra: (name) => at(name, () => inquiries.listAlgebra(nameIn(name), registry)),
    listConstructors: () => inquiries.listConstructors(registry),
    listOperators: () => inquiries.listOperators(registry),
    listCounters() {
      const { count, failures } = context.use(history);
      return inquiries.listCounters({
        Commands: count,
        FailedCommands: failures,
        ResidentBytes: process.memoryUsage.rss(),
      });
    },
  };
}
