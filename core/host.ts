// What the layers that run the engine need of the core, beyond the plug-in interface. Not exported by the package.

export { Cancelled, messageOf, type Span } from "./errors.ts";
