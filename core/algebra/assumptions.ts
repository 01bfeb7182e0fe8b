import { Cancelled } from "../errors.ts";
import { type Context, service } from "./context.ts";
import { countedWarnings } from "./counted-warnings.ts";

class Refuted extends Error {}

/**
 * What operators have taken for granted in their type mappings, such as the types in a file's later rows. If the command
 * fails or one of them is wrong, it starts again without any, and nothing of its first attempt shows.
 */
export class Assumptions {
  #areAllowed = false;
  #tests: (() => boolean)[] = [];
  #held: string[] = [];

  /** False where a second start would show. */
  get areAllowed(): boolean {
    return this.#areAllowed;
  }

  /** @internal */
  get areMade(): boolean {
    return this.#tests.length > 0;
  }

  /** `holds` is asked when the value is complete, or before anything with effects runs. */
  add(holds: () => boolean): void {
    this.#tests.push(holds);
  }

  /** @internal After this, there is no second start. */
  settle({ console }: Context): void {
    this.#areAllowed = false;
    if (!this.#tests.every((holds) => holds())) throw new Refuted();
    this.#tests = [];
    for (const warning of this.#held.splice(0)) console.warn(warning);
  }

  /**
   * @internal For planning that comes before the attempts. The function that this gives has the result for each attempt:
   * with assumptions where they are allowed, and otherwise worked out again without.
   */
  ahead<T>(work: () => T): () => T {
    const tests = this.#tests;
    this.#areAllowed = true;
    try {
      const result = work();
      return () => {
        if (tests.length > 0 && !this.#areAllowed) return work();
        this.#tests.push(...tests);
        return result;
      };
    } catch (error) {
      if (tests.length === 0 || error instanceof Cancelled) throw error;
      this.#areAllowed = false;
      const result = work();
      return () => result;
    } finally {
      [this.#areAllowed, this.#tests] = [false, []];
    }
  }

  /** @internal */
  allowIn<T>(context: Context, work: () => T): T {
    const { console } = context;
    let [said, repeats] = [0, 0];
    const warn = (warning: string): void => {
      if (this.#tests.length > 0) this.#held.push(warning);
      else if (++said > repeats) console.warn(warning);
    };
    const [print, progress] = [console.print.bind(console), console.progress.bind(console)];
    Object.assign(context, { console: { print, progress, warn } });
    this.#areAllowed = true;
    try {
      const result = work();
      this.settle(context);
      return result;
    } catch (error) {
      if (this.#tests.length === 0 || error instanceof Cancelled) throw error;
      [this.#areAllowed, this.#tests, this.#held, repeats, said] = [false, [], [], said, 0];
      context.use(countedWarnings).take();
      return work();
    } finally {
      [this.#areAllowed, this.#tests, this.#held] = [false, [], []];
      Object.assign(context, { console });
    }
  }
}

export const assumptions = service("assumptions", () => new Assumptions());
