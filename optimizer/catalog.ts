// What the optimizer knows of the database.

import { attributeIndexedBy, dataServers, distributionOf } from "../algebras/hadoop/index.ts";
import type { HasOrigin } from "../algebras/relational/index.ts";
import { isKnownToBe, type Property } from "../algebras/sql/index.ts";
import { distinctCount, type Statistics } from "../core/host.ts";
import {
  type Context,
  describeType,
  type IndexAccess,
  type Schema,
  type Table,
  type Type,
  tupleWithin,
  unwrap,
} from "../core/index.ts";
import { named } from "./binding/scope.ts";
import type { ColumnEstimate } from "./costs/selectivity.ts";
import type { DatabaseObject } from "./logical/expressions.ts";
import { relyOn } from "./plan-draft.ts";

/** How an flist lies on the data servers. */
export interface Spread {
  readonly servers: number;
  /** A DLO of relations; else a DLF. */
  readonly ofObjects: boolean;
  readonly onEveryServer: boolean;
  /** The attribute by whose hash, modulo the number of servers, the tuples are placed. */
  readonly key: string | undefined;
  /** The tuples of the fullest server, as a multiple of the mean. */
  readonly skew: number;
}

/** What a plan takes for granted of an object or its attribute: a property, or that the named index is current. */
export interface Assumption {
  readonly object: string;
  readonly attribute: string;
  readonly property: Property | { readonly index: string };
}

export interface Index {
  readonly name: string;
  readonly attribute: string;
  readonly access: IndexAccess;
}

/** A relation, or an flist of tuples. */
export class Source {
  #indexes: readonly Index[] | undefined;

  constructor(
    readonly name: string,
    readonly schema: Schema,
    readonly rows: number,
    private readonly statistics: Statistics | undefined,
    readonly spread: Spread | undefined,
    readonly is: (property: Property, attribute: string) => boolean,
    private readonly findIndexes: () => Index[] = () => [],
  ) {}

  /** Those that are up to date. */
  get indexes(): readonly Index[] {
    this.#indexes ??= this.findIndexes();
    return this.#indexes;
  }

  estimateOf(attribute: string): ColumnEstimate {
    const { rows, statistics } = this;
    const { index = 0, dataType } = this.schema.find(attribute) ?? {};
    if (!statistics || rows === 0) return { domain: Math.max(1, rows), nulls: 0, sourceRows: rows };
    const { least, most, undefinedCount } = statistics.attributes[index];
    const bounds = typeof least === "number" && typeof most === "number" ? { least, most } : undefined;
    const possible = bounds && dataType?.layout === "int" ? bounds.most - bounds.least + 1 : Infinity;
    const domain = Math.max(1, Math.min(distinctCount(statistics, index), possible));
    return { ...bounds, domain, nulls: Math.min(1, undefinedCount / rows), sourceRows: rows };
  }
}

type Refusal = (message: string, hint?: string) => never;

/** The objects of the open database, for one query. */
export class Catalog {
  readonly #sources = new Map<string, Source>();

  constructor(private readonly context: Context) {}

  /** In any letter case, and by preference as written. */
  sourceNamed(written: string, refuse: Refusal): Source | undefined {
    const { objects } = this.context;
    const all = [...objects.names()];
    const readable = all.filter((name) => name.toLowerCase() === written.toLowerCase() && this.#holdsTuples(name));
    const [name, other] = named(readable, String, written, () => written);
    if (other) refuse(`the relation ${written} is ambiguous`, `it may be ${name} or ${other}`);
    if (name === undefined) {
      const type = objects.typeOf(written);
      return type === undefined
        ? undefined
        : refuse(`${written} is not a relation or an flist of tuples, but of type ${describeType(type)}`);
    }
    const source = this.#sources.get(name) ?? this.#open(name, refuse);
    this.#sources.set(name, source);
    return source;
  }

  /** An object of an attribute type, which a query may use like a constant. */
  valueNamed(name: string, written: () => string): DatabaseObject | undefined {
    const { objects, registry } = this.context;
    const [found] = named([...objects.names()], String, name, written).filter((each) =>
      registry.dataType(objects.typeOf(each) as Type),
    );
    return found === undefined ? undefined : { kind: "object", name: found, type: objects.typeOf(found) as string };
  }

  #holdsTuples(name: string): boolean {
    const { objects, registry } = this.context;
    const type = objects.typeOf(name) as Type;
    const content = unwrap(type, "flist") ?? type;
    return registry.hasKind(content, "REL") || registry.hasKind(unwrap(content, "stream") ?? "", "TUPLE");
  }

  #open(name: string, refuse: Refusal): Source {
    const { context } = this;
    const type = context.objects.typeOf(name) as Type;
    const schema = context.registry.schemaOf(tupleWithin(type) as Type);
    const value = context.objects.valueOf(name);
    const is = (property: Property, attribute: string) =>
      isKnownToBe(property, type, value, attribute, context) &&
      relyOn(context, `${name}.${attribute} ${property}`, (now) =>
        isKnownToBe(property, type, now.objects.valueOf(name), attribute, now),
      );
    if (!unwrap(type, "flist")) {
      const table = value as Table;
      return new Source(name, schema, table.rowCount, table.statistics(), undefined, is, () =>
        this.#indexes(
          schema,
          (type) => type,
          (index) => {
            const { origin } = index as HasOrigin;
            return origin?.version === table.version ? origin.attribute : undefined;
          },
        ),
      );
    }
    const { kind, present, tuples, tuplesByServer, statistics, partitioning } = distributionOf(value, context);
    if (!present) refuse(`the flist ${name} has no data`, "it is an unexecuted map, or was created without pieces");
    const servers = Math.max(1, dataServers(context));
    return new Source(
      name,
      schema,
      tuples,
      statistics,
      {
        servers,
        ofObjects: kind === "DLO",
        onEveryServer: is("on every server", ""),
        key: partitioning?.modulus === servers ? partitioning.attribute : undefined,
        skew: Math.max(1, (Math.max(...tuplesByServer) * servers) / Math.max(tuples, 1)),
      },
      is,
      () =>
        this.#indexes(
          schema,
          (type) => unwrap(type, "flist"),
          (index) => attributeIndexedBy(index, value),
        ),
    );
  }

  /** `within` gives the type of index that an object of some type holds, and `attributeOf` what its value is current for. */
  #indexes(
    schema: Schema,
    within: (type: Type | undefined) => Type | undefined,
    attributeOf: (index: unknown) => string | undefined,
  ): Index[] {
    const { objects, registry } = this.context;
    const accesses = registry.algebras.flatMap(({ indexes }) => indexes ?? []);
    return [...objects.names()].flatMap((name) => {
      const access = accesses.find(({ type }) => unwrap(within(objects.typeOf(name)), type));
      const attribute = access && objects.hasValue(name) && attributeOf(objects.valueOf(name));
      return access && attribute && schema.find(attribute) ? [{ name, attribute, access }] : [];
    });
  }
}
