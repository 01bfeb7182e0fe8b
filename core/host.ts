// What the layers that run the engine need of the core, beyond the plug-in interface. Not exported by the package.

export { Cancelled, messageOf, type Span } from "./errors.ts";
export { Bridge, type BridgeEnd, Moved, type PendingCall, serveBridge } from "./threads/bridge.ts";
export { CancelFlag } from "./threads/cancel-flag.ts";
export { fromPlainError, type PlainError, toPlainError } from "./threads/plain-error.ts";
