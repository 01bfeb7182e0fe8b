// The plug-in interface: all that an algebra, built in or not, may use of the core.

export {
  type AggregateDefinition,
  aggregate,
  aggregating,
  foldAll,
  requestFor,
} from "./algebra/aggregate.ts";
export {
  type Accumulator,
  type Aggregation,
  aggregatedAttributes,
  type RecordTally,
  stateTypesOf,
  type Tally,
} from "./algebra/aggregation.ts";
export { type Algebra, algebra, type RewriteRule, type SystemTable } from "./algebra/algebra.ts";
export { assumptions } from "./algebra/assumptions.ts";
export {
  type Argument,
  type Call,
  type CompiledFunction,
  type GroupStates,
  type MergeableStates,
  type StreamInput,
  TUPLE_IDS,
} from "./algebra/call.ts";
export { type Context, type Service, service } from "./algebra/context.ts";
export { countedWarnings } from "./algebra/counted-warnings.ts";
export {
  compareNumbers,
  compareValues,
  type DataType,
  dataType,
  hashNumber,
  type Packing,
} from "./algebra/data-type.ts";
export type { Declarations, OrderKey, Partitioning } from "./algebra/declarations.ts";
export type { IndexAccess, IndexSearch } from "./algebra/index-access.ts";
export {
  type Binding,
  type Operator,
  operator,
  type Proximity,
} from "./algebra/operator.ts";
export { overloaded, scalar } from "./algebra/scalar.ts";
export { type Signature, signature, streamOf } from "./algebra/signature.ts";
export { aggregationOf, stateAccumulator } from "./algebra/state-accumulator.ts";
export { bytesOfStates } from "./algebra/state-size.ts";
export { type Row, streamOperator } from "./algebra/stream-operator.ts";
export type { TypeConstructor, TypeOperator } from "./algebra/type-constructor.ts";
export { allocate } from "./columns/allocator.ts";
export { BATCH_ROWS, Batch, type Stream, Tuple } from "./columns/batch.ts";
export { ABSENT, type Column, columnOf, NumberColumn, ObjectColumn, StringColumn } from "./columns/column.ts";
export { computedPieces, mapComputing } from "./columns/computing.ts";
export { compact, concatBatches, concatVectors } from "./columns/concat.ts";
export { compareStrings, Dictionary, detached, hashBytes, hashString } from "./columns/dictionary.ts";
export { gatherInt32, rowRange } from "./columns/gather.ts";
export { coalesced, mapBatches, paced, streamOfRows, streamOfValues, tuplesOf, valuesOf } from "./columns/streams.ts";
export { ABSENT_VECTOR, Vector } from "./columns/vector.ts";
export { BATCH_BYTES, loadedWeightOf, weigherOf } from "./columns/weights.ts";
export { dataFromPlain } from "./commands/plain-rows.ts";
export { dataToPlain, dataToText, listPieces } from "./commands/result.ts";
export { Allowance } from "./compute/buffering/allowance.ts";
export { Backlog } from "./compute/buffering/backlog.ts";
export { joined, Load } from "./compute/buffering/load.ts";
export { type Cursor, withCursors } from "./compute/buffering/reader.ts";
export { distinctRows } from "./compute/grouping/distinct.ts";
export {
  type GroupFold,
  groupResults,
  isMergeable,
  type MergeableFold,
  mergingStates,
  oneGroup,
  storedGroupSpecs,
} from "./compute/grouping/group-state.ts";
export { GroupTable, type MergeableGrouping } from "./compute/grouping/group-table.ts";
export { hashGroups, singleGroup } from "./compute/grouping/hash-grouping.ts";
export { partialGroups } from "./compute/grouping/partial-grouping.ts";
export { mix, Scratch } from "./compute/hashing/arrays.ts";
export { StringTable } from "./compute/hashing/interning.ts";
export { hashKeys, hashOfWord, wordOfNumber } from "./compute/hashing/key-hashes.ts";
export { KeyTable } from "./compute/hashing/key-table.ts";
export { hashJoin } from "./compute/joining/hash-join.ts";
export { type Join, type Pairs, reversed, type Search, type Singles } from "./compute/joining/join.ts";
export { padding, withPadding } from "./compute/joining/padding.ts";
export { undefinedRows } from "./compute/joining/unknowns.ts";
export { bucketsOf } from "./compute/partitioning/placement.ts";
export { sortStream } from "./compute/sorting/external-sort.ts";
export { sortedPartitions } from "./compute/sorting/in-parts.ts";
export { columnComparator, firstNot, isOrdered, rowComparator, type SortKey } from "./compute/sorting/order.ts";
export { RadixSorter } from "./compute/sorting/radix.ts";
export { topK } from "./compute/sorting/top-k.ts";
export { UserError } from "./errors.ts";
export { conjunctsOf } from "./execution/compiled-function.ts";
export { neededByFunction } from "./execution/demand.ts";
export { readList } from "./language/list-reader.ts";
export {
  isList,
  type NestedList,
  numberIn,
  numbersIn,
  RealAtom,
  StringAtom,
  TextAtom,
  writeList,
} from "./language/nested-list.ts";
export { broadcastJoin, type Pairing } from "./pipelines/broadcast.ts";
export { preparedOnThreads } from "./pipelines/gathering.ts";
export { partReader, type StreamPart } from "./pipelines/parts.ts";
export { scanTable } from "./pipelines/scanning.ts";
export { inStretches } from "./pipelines/stretches.ts";
export { collectTable } from "./pipelines/tables.ts";
export { searchFor, userFile } from "./scopes/access.ts";
export { checkCancelled } from "./scopes/query.ts";
export type { BlobWriter, Extent, StoredBlob } from "./storage/blob.ts";
export type { Reservation } from "./storage/memory.ts";
export type { Persistence, Saved } from "./storage/persistence.ts";
export { persistenceOf } from "./storage/saved-values.ts";
export { columnsFromBytes, columnsToBytes } from "./storage/segment/column-codec.ts";
export type { SpillFile } from "./storage/store.ts";
export { type ScanRange, Table } from "./storage/table.ts";
export { firstToMerge } from "./storage/tiers.ts";
export { dataFromList, dataToList, rowFromList, rowToList } from "./types/data-lists.ts";
export {
  type CallPlan,
  type FunctionPlan,
  freeParameters,
  isCall,
  isPure,
  type Plan,
  substitute,
} from "./types/plan.ts";
export type { PlanBuilder } from "./types/plan-builder.ts";
export { attributeNamesOf, copiesIn, declaredBy, PlanProperties } from "./types/properties.ts";
export { type Attribute, type AttributeSpec, Schema } from "./types/schema.ts";
export {
  describeType,
  fieldsOf,
  isStream,
  sameType,
  streamType,
  type Type,
  tupleWithin,
  unwrap,
} from "./types/type.ts";
export { hasListForm, valueFromList, valueToList } from "./types/values.ts";
