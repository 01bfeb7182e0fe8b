import { checkingLinkers } from "../algebra/call.ts";
import type { SharedContext } from "../algebra/context.ts";
import type { Registry } from "../algebra/registry.ts";
import { linkerForChecking } from "../execution/compiler.ts";
import { defaultMemory } from "../storage/default-memory.ts";
import { MemoryBudget } from "../storage/memory.ts";
import { Scope } from "./scope.ts";

/** What all sessions share: the algebras, the memory budget with its block cache, and the services of this scope. */
export class Engine extends Scope {
  readonly context: SharedContext;

  /** `memory` is in bytes. */
  constructor(
    readonly registry: Registry,
    memory = defaultMemory(),
  ) {
    super("engine", undefined, new MemoryBudget(memory));
    this.context = { registry, memory: this.memory };
    this.provide(checkingLinkers, () => linkerForChecking);
  }
}
