// All that a main thread needs of the core. Importing it does not load the engine.

export { strictDecoder } from "./commands/decoding.ts";
export { Cancelled, messageOf, type Span, UserError } from "./errors.ts";
export { onOneLine, type ScriptCommand, ScriptCutter } from "./language/script.ts";
export { looksLikeSql } from "./language/sql-text.ts";
export { isWithin, withoutLinks } from "./scopes/access.ts";
export { tryLock } from "./storage/bytes/file-lock.ts";
export { attempt } from "./storage/bytes/files.ts";
export { defaultMemory } from "./storage/default-memory.ts";
export { uniqueId } from "./storage/unique-id.ts";
export { Bridge, type BridgeEnd, Moved, type PendingCall, serveBridge } from "./threads/bridge.ts";
export { CancelFlag } from "./threads/cancel-flag.ts";
export { collectGarbage } from "./threads/garbage.ts";
export { fromPlainError, type PlainError, toPlainError } from "./threads/plain-error.ts";
