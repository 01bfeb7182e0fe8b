// What the layers that run the engine need of the core, beyond the plug-in interface. Not exported by the package.

export type { AggregateOperator } from "./algebra/aggregate.ts";
export { resultOfNoRows } from "./algebra/aggregation.ts";
export type { Objects } from "./algebra/context.ts";
export { Registry } from "./algebra/registry.ts";
export { overloadsOf } from "./algebra/signature.ts";
export { stateFormOf } from "./algebra/state-accumulator.ts";
export { type OperatorEntry, operatorEntries, type TypeEntry, typeEntries } from "./commands/documentation.ts";
export { type ChangeGuard, type Editor, sessionEditor } from "./commands/editor.ts";
export { planAsCommand } from "./commands/explain.ts";
export { type ParameterOptions, Parameters, parameters } from "./commands/parameters.ts";
export { dataFromPlain, rowsFromPlain } from "./commands/plain-rows.ts";
export {
  type Completion,
  dataToText,
  type Heading,
  listPieces,
  type Outcome,
  type Result,
  type ResultSink,
  type Rows,
  resultPieces,
  resultToList,
  rowsOf,
  rowToPlain,
  type Shape,
  type TypedValue,
  valueToPlain,
} from "./commands/result.ts";
export { type Place, type ScriptObserver, ScriptRunner } from "./commands/script-runner.ts";
export {
  type CommandTranslator,
  Session,
  type SessionOptions,
  type Translation,
} from "./commands/session.ts";
export { systemAlgebra } from "./commands/system-tables.ts";
export { expandPath, onFile, readTextFile, writeTextFile } from "./commands/text-files.ts";
export type { SessionListener } from "./commands/workspace.ts";
export { mostIn } from "./compute/hashing/arrays.ts";
export { hashKeys } from "./compute/hashing/key-hashes.ts";
export { partsByHash, rowsByGroup } from "./compute/partitioning/parts.ts";
export { Cancelled, messageOf, type Span } from "./errors.ts";
export { evaluate } from "./execution/compiler.ts";
export { exchangesOf } from "./execution/exchanges.ts";
export type { Profile } from "./execution/profile.ts";
export { compileForReuse } from "./execution/reuse.ts";
export { rewrite } from "./execution/rewrite.ts";
export { Hub } from "./lanes/hub.ts";
export { Lane } from "./lanes/lane.ts";
export type { LaneLink } from "./lanes/protocol.ts";
export type { Arbiter } from "./lanes/replicas.ts";
export { COMMAND_FORMS, COMMAND_WORDS, SLOTS } from "./language/command-forms.ts";
export { MAX_DEPTH, tooDeep } from "./language/limits.ts";
export { ListReader } from "./language/list-reader.ts";
export { isOriginalName } from "./language/names.ts";
export { parseCommand, parseExpression, parseType } from "./language/parser.ts";
export { cutScript, type ScriptCommand, ScriptCutter } from "./language/script.ts";
export { SQL_START, scanSql, statementStart } from "./language/sql-text.ts";
export { unparse } from "./language/unparse.ts";
export { SplitStream } from "./pipelines/rounds.ts";
export { groupsOfBatches, roundWithoutIds } from "./pipelines/scanning.ts";
export { takeTrace } from "./pipelines/trace.ts";
export { admitPlugIns } from "./plug-ins/admit.ts";
export { serveAsHelper } from "./pool/helper.ts";
export { ThreadPool, threadPool } from "./pool/pool.ts";
export type { HelperSetup } from "./pool/protocol.ts";
export { type Access, currentAccess, requireWriter, restrictTo, statefulCallCount } from "./scopes/access.ts";
export { Engine } from "./scopes/engine.ts";
export { type Query, runningQuery } from "./scopes/query.ts";
export { SessionScope } from "./scopes/session-scope.ts";
export { FileSink, FileSource, fileSource, syncPath } from "./storage/bytes/files.ts";
export { listFromPlain, listToPlain, packPlain, unpackPlain } from "./storage/bytes/plain.ts";
export { type ByteSink, type ByteSource, DamagedData, MemorySink, memorySource } from "./storage/bytes/source.ts";
export type { Database } from "./storage/database.ts";
export type { ObjectChange, ObjectEntry } from "./storage/database-view.ts";
export { databaseHome, Home } from "./storage/home.ts";
export { MemoryBudget } from "./storage/memory.ts";
export { readValue, writeValue } from "./storage/saved-values.ts";
export { Segment } from "./storage/segment/segment.ts";
export { distinctCount, mergeStatistics, type Statistics } from "./storage/segment/statistics.ts";
export { SegmentWriter } from "./storage/segment/writer.ts";
export { Store } from "./storage/store.ts";
export type { Difference } from "./storage/table/journal.ts";
export { uniqueId } from "./storage/unique-id.ts";
export { suggestion } from "./suggest.ts";
export { Bridge, type BridgeEnd, Moved, type PendingCall, serveBridge } from "./threads/bridge.ts";
export { CancelFlag } from "./threads/cancel-flag.ts";
export { fromPlainError, type PlainError, toPlainError } from "./threads/plain-error.ts";
export { checkExpression, checkType } from "./types/checker.ts";
export { resolveCall } from "./types/overloads.ts";
export { type PlainPlan, planFromPlain, planToPlain } from "./types/plain-plan.ts";
export { childrenOf, type ParameterPlan } from "./types/plan.ts";
export { PlanBuilder } from "./types/plan-builder.ts";
export { planToList } from "./types/plan-list.ts";
export { builtInSpelling, typeSpelling, vocabularyOf } from "./types/shadowing.ts";
export { constructorName, isFunction, spelledOut } from "./types/type.ts";
export { literalType, valueToList } from "./types/values.ts";
