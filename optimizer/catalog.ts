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
  UserError,
  unwrap,
} from "../core/index.ts";
import { named } from "./binding/scope.ts";
import type { ColumnEstimate } from "./costs/selectivity.ts";
import type { Column, DatabaseObject } from "./logical/expressions.ts";
import type { Flow } from "./physical/flow.ts";
import { relyOn } from "./plan-draft.ts";
import { definitionOf } from "./tables/definition.ts";
import { objectsNamed } from "./tables/naming.ts";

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
  /** On each server, for an flist of indexes. */
  readonly type: Type;
}

/** A relation, or an flist of tuples. */
export class Source {
  #indexes: readonly Index[] | undefined;

  constructor(
    readonly name: string,
    readonly schema: Schema,
    readonly rows: number,
    private readonly statistics: () => Statistics | undefined,
    readonly spread: Spread | undefined,
    readonly is: (property: Property, attribute: string) => boolean,
    private readonly findIndexes: () => Index[] = () => [],
    /** For rows that an earlier stage of the plan has computed: reads these columns of them. */
    readonly read?: (columns: readonly Column[]) => Flow,
  ) {}

  static ofFlow(name: string, schema: Schema, rows: number, read: Source["read"]): Source {
    return new Source(
      name,
      schema,
      rows,
      () => undefined,
      undefined,
      () => false,
      undefined,
      read,
    );
  }

  /** Those that are up to date. */
  get indexes(): readonly Index[] {
    this.#indexes ??= this.findIndexes();
    return this.#indexes;
  }

  estimateOf(attribute: string): ColumnEstimate {
    const [{ rows }, statistics] = [this, this.statistics()];
    const { index = 0, dataType } = this.schema.find(attribute) ?? {};
    if (!statistics || !dataType || rows === 0) return { domain: Math.max(1, rows), nulls: 0, sourceRows: rows };
    const { least, most, undefinedCount } = statistics.attributes[index];
    const bounds = typeof least === "number" && typeof most === "number" ? { least, most } : undefined;
    const possible = bounds && dataType.layout === "int" ? bounds.most - bounds.least + 1 : Infinity;
    const domain = Math.max(1, Math.min(distinctCount(statistics, index), possible));
    return { ...bounds, domain, nulls: Math.min(1, undefinedCount / rows), sourceRows: rows };
  }
}

/** The objects of the open database, for one query. */
export class Catalog {
  /** Those that are being bound. */
  readonly openViews = new Set<string>();
  readonly #sources = new Map<string, Source>();

  constructor(private readonly context: Context) {}

  /** The table or view with that name in SQL. */
  objectNamed(written: string): string | undefined {
    const { context } = this;
    const [name, other] = objectsNamed(written, context, (object) => this.isReadable(object));
    if (other)
      throw new UserError(`the relation ${written} is ambiguous`, {
        hint: `it may be ${name} or ${other}`,
        code: "42P09",
      });
    const type = name === undefined && context.objects.typeOf(written);
    if (!type) return name;
    throw new UserError(`${written} is not a relation or an flist of tuples, but of type ${describeType(type)}`, {
      code: "42809",
    });
  }

  isReadable(object: string): boolean {
    return this.holdsTuples(object) || definitionOf(object, this.context)?.kind === "view";
  }

  source(object: string): Source {
    const source = this.#sources.get(object) ?? this.#open(object);
    this.#sources.set(object, source);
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

  holdsTuples(name: string): boolean {
    const { objects, registry } = this.context;
    const type = objects.typeOf(name) as Type;
    const content = unwrap(type, "flist") ?? type;
    return registry.hasKind(content, "REL") || registry.hasKind(unwrap(content, "stream") ?? "", "TUPLE");
  }

  #open(name: string): Source {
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
      return new Source(
        name,
        schema,
        table.rowCount,
        () => table.statistics(),
        undefined,
        is,
        () =>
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
    if (!present)
      throw new UserError(`the flist ${name} has no data`, {
        hint: "it is an unexecuted map, or was created without pieces",
      });
    const servers = Math.max(1, dataServers(context));
    return new Source(
      name,
      schema,
      tuples,
      () => statistics,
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
      const type = within(objects.typeOf(name)) ?? "";
      const access = accesses.find((each) => unwrap(type, each.type));
      const attribute = access && objects.hasValue(name) && attributeOf(objects.valueOf(name));
      return access && attribute && schema.find(attribute) ? [{ name, attribute, access, type }] : [];
    });
  }
}
