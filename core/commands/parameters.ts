// Values that a program gives beside a command's text.

import { type Context, service } from "../algebra/context.ts";
import type { DataType } from "../algebra/data-type.ts";
import { messageOf, UserError } from "../errors.ts";
import type { NestedList } from "../language/nested-list.ts";
import { dataToList } from "../types/data-lists.ts";
import { typeSpelling } from "../types/shadowing.ts";
import { spelledOut, type Type } from "../types/type.ts";
import { dataFromPlain } from "./plain-rows.ts";

export interface ParameterOptions {
  /** Plain values, as `load` takes them. */
  readonly params?: readonly unknown[] | undefined;
  /** The names of their types, where neither the value nor the command is to decide. */
  readonly types?: readonly (string | null | undefined)[] | undefined;
}

/** Positions count from 1. */
export class Parameters {
  /** Missing while a command is only described. */
  values: readonly unknown[] | undefined = [];
  /** Set by SQL: the type that each has in the plan. */
  inferred: readonly string[] = [];
  /** The command is not to be carried out. */
  onlyDescribes = false;
  #types: NonNullable<ParameterOptions["types"]> = [];

  constructor(private readonly context: Context) {}

  give({ params = [], types = [] }: ParameterOptions): void {
    if (!Array.isArray(params) || !Array.isArray(types)) throw new UserError("params and types are arrays");
    [this.values, this.#types] = [params, types];
  }

  /** Undefined for NULL. */
  plain(position: number): unknown {
    const { values } = this;
    if (position >= 1 && position <= (values?.length ?? MAX_PARAMETERS)) return values?.[position - 1] ?? undefined;
    throw new UserError(`there is no value for parameter ${position}`, {
      hint: "a program gives values with run(command, { params: [...] })",
    });
  }

  /** The type that was given, or that the value shows. A string, an object or NULL shows none. */
  typeOf(position: number): string | undefined {
    const plain = this.plain(position);
    const given = this.#types[position - 1];
    if (given) return this.#dataType(given).name;
    if (typeof plain === "bigint") return Number.isSafeInteger(Number(plain)) ? "int" : "longint";
    if (typeof plain === "number") return Number.isSafeInteger(plain) ? "int" : "real";
    return typeof plain === "boolean" ? "bool" : plain instanceof Date ? "instant" : undefined;
  }

  /** Equal for parameters that plan alike. */
  get signature(): string {
    return Array.from(this.values ?? this.#types, (_, i) => this.typeOf(i + 1)).join();
  }

  valueAs(position: number, type: Type): unknown {
    const [given, dataType] = [this.plain(position), this.#dataType(type)];
    const plain = typeof given === "bigint" && dataType.layout !== "object" ? Number(given) : given;
    try {
      return dataFromPlain(dataType, plain);
    } catch (error) {
      throw new UserError(`parameter ${position}: ${messageOf(error)}`);
    }
  }

  /** As a constant of the executable language. */
  constant(position: number, wanted: Type | undefined): NestedList {
    const type = wanted ?? this.typeOf(position) ?? (typeof this.plain(position) === "string" ? "string" : undefined);
    if (type === undefined) {
      throw new UserError(`the value of parameter ${position} does not tell its type`, {
        hint: `write [const TYPE value $$${position}]`,
      });
    }
    const dataType = this.#dataType(type);
    return [typeSpelling(spelledOut(dataType.name), this.context), dataToList(dataType, this.valueAs(position, type))];
  }

  #dataType(type: Type): DataType {
    const found = this.context.registry.dataType(type);
    if (!found) throw new UserError(`a parameter has an attribute type, which ${String(type)} is not`);
    return found;
  }
}

/** As in PostgreSQL's protocol. */
const MAX_PARAMETERS = 65_535;

export const parameters = service("parameters", (context) => new Parameters(context), { scope: "query" });
