import "reflect-metadata/lite";
import { container, type DependencyContainer, type FactoryProvider, instanceCachingFactory } from "tsyringe";
import type { Context, ScopeName, Service, SharedContext } from "../algebra/context.ts";
import { UserError } from "../errors.ts";
import type { MemoryBudget } from "../storage/memory.ts";
import { MemoryAccount } from "./memory-account.ts";

/** A lifetime with the services and the memory that belong to it. It sees the services of the scopes above it. */
export abstract class Scope {
  /** What its services are made from. */
  abstract readonly context: SharedContext;
  readonly memory: MemoryAccount;
  #parent: Scope | undefined;
  #container: DependencyContainer;
  readonly #providers = new Map<string, FactoryProvider<unknown>>();
  readonly #lastSteps: (() => void)[] = [];

  constructor(
    private readonly level: ScopeName,
    parent: Scope | undefined,
    budget: MemoryBudget,
  ) {
    this.#parent = parent;
    this.#container = (parent ? parent.#container : container).createChildContainer();
    this.memory = new MemoryAccount(budget);
    this.atEnd(() => this.memory.releaseAll());
  }

  use<T>(service: Service<T>): T {
    const { token, scope = "session" } = service;
    if (this.#container.isRegistered(token, true)) return this.#container.resolve(token);
    let owner: Scope | undefined = this;
    while (owner && owner.level !== scope) owner = owner.#parent;
    if (!owner) throw new UserError(`the service ${token} belongs to a ${scope}, and there is none here`);
    if (!owner.#providers.has(token)) owner.provide(service, (context) => service.create(context as Context));
    return owner.#container.resolve(token);
  }

  /** Makes `use(service)` give what `create` gives when first asked, here and in the scopes below. */
  provide<T>(service: Service<T>, create: (context: this["context"]) => T): void {
    const useFactory = instanceCachingFactory(() => {
      const instance = create(this.context);
      if (service.close) this.atEnd(() => service.close?.(instance));
      return instance;
    });
    this.#providers.set(service.token, { useFactory });
    this.#container.register(service.token, { useFactory });
  }

  /** A container cannot change its parent, so its services move into a new one. */
  moveUnder(parent: Scope): void {
    this.#parent = parent;
    this.#container = parent.#container.createChildContainer();
    for (const [token, provider] of this.#providers) this.#container.register(token, provider);
  }

  /** The steps are taken in reverse order. */
  atEnd(step: () => void): void {
    this.#lastSteps.push(step);
  }

  /** Takes every step, and then throws what the first one to fail threw. */
  end(): void {
    const failures: unknown[] = [];
    for (let step = this.#lastSteps.pop(); step; step = this.#lastSteps.pop()) {
      try {
        step();
      } catch (error) {
        failures.push(error);
      }
    }
    if (failures.length > 0) throw failures[0];
  }
}
