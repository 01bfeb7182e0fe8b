// What the layers that run the engine need of the core, beyond the plug-in interface. Not exported by the package.

export { Registry } from "./algebra/registry.ts";
export { Cancelled, messageOf, type Span } from "./errors.ts";
export { evaluate } from "./execution/compiler.ts";
export type { Profile } from "./execution/profile.ts";
export { rewrite } from "./execution/rewrite.ts";
export { Bridge, type BridgeEnd, Moved, type PendingCall, serveBridge } from "./threads/bridge.ts";
export { CancelFlag } from "./threads/cancel-flag.ts";
export { fromPlainError, type PlainError, toPlainError } from "./threads/plain-error.ts";
export { checkExpression, checkType } from "./types/checker.ts";
export { planToList } from "./types/plan-list.ts";
