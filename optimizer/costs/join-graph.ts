import type { Context } from "../../core/index.ts";
import { type Column, columnsOf, type Expression, split, test } from "../logical/expressions.ts";
import { asNearTest } from "../logical/nearness.ts";
import { asKeyPair, equatedColumns, equivalenceClasses } from "../logical/predicates.ts";
import { expressionsOf, filter, type Join, join, outputsOf, type Relation, showsRight } from "../logical/relations.ts";
import { boxJoinCost, hashJoinCost, nestedLoopCost } from "./costs.ts";
import { type Estimator, keyDivisor } from "./estimates.ts";
import { indexLookup } from "./index-choice.ts";
import { joinedPlacement, type Placement, placementOf } from "./placement.ts";
import { type Lookup, selectivityOfAll } from "./selectivity.ts";

/** A way to join some of the inputs, which are the bits of `members`. */
export interface Subplan {
  readonly members: bigint;
  readonly rows: number;
  readonly cost: number;
  readonly placement: Placement;
  /** For a single input. */
  readonly relation?: Relation;
  /** For the right input of a join that is not inner. It can only be joined, alone, to a plan with all that it `needs`. */
  readonly attachment?: Attachment | undefined;
  build(): Relation;
}

interface Attachment {
  readonly join: Join;
  readonly needs: bigint;
  readonly hasKeys: boolean;
}

/** A predicate other than an equality of columns. */
interface Edge {
  readonly predicate: Expression;
  readonly members: bigint;
}

/** Columns that are all equal, one from each of the members. */
interface KeyClass {
  readonly members: bigint;
  readonly columns: readonly { readonly column: Column; readonly member: bigint; readonly domain: number }[];
}

const covers = (all: bigint, part: bigint): boolean => (all & part) === part;

/** A cluster of joins as inputs and predicates, free of the order in which it was written. */
export class JoinGraph {
  readonly inputs: Subplan[];
  readonly #memberOf = new Map<Column, bigint>();
  readonly #edges: Edge[] = [];
  readonly #classes: KeyClass[];
  /** The rows of a set are the product of the factors whose members it has, and those of the key classes. */
  readonly #factors: { members: bigint; factor: number }[] = [];
  readonly #rows = new Map<bigint, number>();
  readonly #lookup: Lookup;

  constructor(
    root: Relation,
    isReorderable: (relation: Relation) => boolean,
    prepareInput: (relation: Relation) => Relation,
    private readonly estimator: Estimator,
    private readonly context: Context,
  ) {
    const leaves: { relation: Relation; joinedBy?: Join }[] = [];
    const predicates: Expression[] = [];
    const add = (relation: Relation, joinedBy?: Join): void => {
      const shown = joinedBy && !showsRight(joinedBy.type) ? [joinedBy.mark ?? []].flat() : outputsOf(relation);
      for (const column of shown) this.#memberOf.set(column, 1n << BigInt(leaves.length));
      leaves.push({ relation: prepareInput(relation), joinedBy });
    };
    const flatten = (relation: Relation): void => {
      if (!isReorderable(relation) || (relation.kind !== "join" && relation.kind !== "filter")) add(relation);
      else if (relation.kind === "join" && relation.type !== "inner") {
        flatten(relation.left);
        add(relation.right, relation);
      } else {
        for (const input of relation.kind === "join" ? [relation.left, relation.right] : [relation.input])
          flatten(input);
        predicates.push(...relation.predicates);
      }
    };
    flatten(root);
    this.#lookup = estimator.lookup(...leaves.map(({ relation }) => relation));

    const isPlain = (column: Column) =>
      leaves.some(({ relation, joinedBy }) => !joinedBy && outputsOf(relation).has(column));
    const [equalities, others] = split(predicates, (predicate) => equatedColumns(predicate)?.every(isPlain) ?? false);
    this.#classes = equivalenceClasses(equalities.map((each) => equatedColumns(each) as [Column, Column])).map(
      (columns) => this.#keyClass(columns, others),
    );
    const edges = others.map((predicate) => ({ predicate, members: this.#membersOf([predicate]) || 1n }));
    this.inputs = leaves.map(({ relation, joinedBy }, i) => {
      const members = 1n << BigInt(i);
      const own = joinedBy ? [] : edges.filter((edge) => edge.members === members);
      for (const edge of own) edges.splice(edges.indexOf(edge), 1);
      return this.#input(
        filter(
          relation,
          own.map(({ predicate }) => predicate),
        ),
        members,
        joinedBy,
      );
    });
    for (const edge of edges) {
      this.#edges.push(edge);
      this.#factors.push({ members: edge.members, factor: selectivityOfAll([edge.predicate], this.#lookup) });
    }
    this.#correctCompositeKeys();
  }

  /** Undefined if the two cannot be joined yet, or only by a product that is not allowed. */
  combine(a: Subplan, b: Subplan, allowsProduct: boolean): Subplan | undefined {
    if (a.attachment) return b.attachment ? undefined : this.combine(b, a, allowsProduct);
    const { attachment } = b;
    if (attachment && !covers(a.members, attachment.needs)) return undefined;
    const members = a.members | b.members;
    const classes = this.#classes.filter(
      (each) => (each.members & a.members) !== 0n && (each.members & b.members) !== 0n,
    );
    const edges = this.#edges.filter(
      (edge) =>
        covers(members, edge.members) &&
        !covers(a.members, edge.members) &&
        (attachment || !covers(b.members, edge.members)),
    );
    if (!attachment && !allowsProduct && classes.length + edges.length === 0) return undefined;

    const columnIn = ({ columns }: KeyClass, side: Subplan): Column => {
      const own = columns.filter(({ member }) => (member & side.members) !== 0n).map(({ column }) => column);
      return own.find((column) => side.placement.partition.includes(column)) ?? own[0];
    };
    const keys = classes.map((each) => test("=", columnIn(each, a), columnIn(each, b)));
    const predicates = [...keys, ...edges.map(({ predicate }) => predicate)];
    const conditions = attachment ? expressionsOf(attachment.join) : predicates;
    const rows = this.#rowsOf(members);
    const hasKeys = attachment?.hasKeys ?? (keys.length > 0 || edges.some((edge) => this.#isKey(edge, a, b)));
    const { placement, cost: moving } = joinedPlacement(attachment?.join.type ?? "inner", a, b, conditions);
    const keyless = conditions.some(asNearTest) ? boxJoinCost : nestedLoopCost;
    const scanning = a.cost + b.cost + (hasKeys ? hashJoinCost(a.rows, b.rows, rows) : keyless(a.rows, b.rows));
    const cost = attachment
      ? scanning
      : Math.min(scanning, this.#lookingUp(a, b, predicates), this.#lookingUp(b, a, predicates));
    const build = (): Relation =>
      attachment
        ? filter({ ...attachment.join, left: a.build(), right: b.build() }, predicates)
        : { ...join("inner", a.build(), b.build(), predicates), rows };
    return { members, rows, cost: cost + moving, placement, build };
  }

  #lookingUp(outer: Subplan, { relation }: Subplan, predicates: readonly Expression[]): number {
    const lookup =
      relation && !outer.placement.servers && indexLookup(relation, predicates, outer, this.#lookup, this.context);
    return lookup ? outer.cost + lookup.cost : Infinity;
  }

  #isKey({ predicate }: Edge, a: Subplan, b: Subplan): boolean {
    const columnsIn = ({ members }: Subplan) =>
      new Set(columnsOf(predicate).filter((column) => covers(members, this.#memberOf.get(column) ?? 0n)));
    return asKeyPair(predicate, columnsIn(a), columnsIn(b)) !== undefined;
  }

  #membersOf(expressions: readonly Expression[]): bigint {
    return expressions.flatMap(columnsOf).reduce((members, column) => members | (this.#memberOf.get(column) ?? 0n), 0n);
  }

  /** Two columns of one input are compared there, by a predicate that is added to `predicates`. */
  #keyClass(equal: readonly Column[], predicates: Expression[]): KeyClass {
    const columns: KeyClass["columns"][number][] = [];
    for (const column of equal) {
      const member = this.#memberOf.get(column) as bigint;
      const sibling = columns.find((other) => other.member === member);
      if (sibling) predicates.push(test("=", sibling.column, column));
      else columns.push({ column, member, domain: Math.max(1, this.#lookup(column).domain) });
    }
    return { members: this.#membersOf(equal), columns: columns.sort((a, b) => a.domain - b.domain) };
  }

  #input(relation: Relation, members: bigint, joinedBy: Join | undefined): Subplan {
    const { estimator } = this;
    const rows = estimator.rows(relation);
    this.#factors.push({ members, factor: joinedBy ? estimator.fanOut({ ...joinedBy, right: relation }) : rows });
    const attachment = joinedBy && {
      join: joinedBy,
      needs: this.#membersOf(
        expressionsOf(joinedBy)
          .flatMap(columnsOf)
          .filter((column) => !outputsOf(relation).has(column)),
      ),
      hasKeys: expressionsOf(joinedBy).some((each) => asKeyPair(each, outputsOf(joinedBy.left), outputsOf(relation))),
    };
    const placement = placementOf(relation);
    return { members, rows, cost: estimator.work(relation), placement, relation, attachment, build: () => relation };
  }

  /** Where two inputs share several classes, their columns count as one composite key. */
  #correctCompositeKeys(): void {
    for (const [i, { members: later }] of this.inputs.entries()) {
      for (const { members: earlier } of this.inputs.slice(0, i)) {
        const shared = this.#classes.filter((each) => covers(each.members, earlier | later));
        if (shared.length < 2) continue;
        const [a, b] = [earlier, later].map((side) =>
          shared.flatMap(({ columns }) =>
            columns.filter(({ member }) => member === side).map(({ column }) => this.#lookup(column)),
          ),
        );
        const independent = a.reduce((product, column, k) => product * keyDivisor([column], [b[k]]), 1);
        this.#factors.push({ members: earlier | later, factor: independent / keyDivisor(a, b) });
        break;
      }
    }
  }

  #rowsOf(members: bigint): number {
    let rows = this.#rows.get(members);
    if (rows !== undefined) return rows;
    // In logarithms, since the product of many inputs would overflow before the keys divide it.
    let magnitude = 0;
    for (const each of this.#factors) if (covers(members, each.members)) magnitude += Math.log(each.factor);
    for (const { columns } of this.#classes) {
      for (const { domain } of columns.filter(({ member }) => (member & members) !== 0n).slice(1))
        magnitude -= Math.log(domain);
    }
    rows = Math.min(Math.max(1, Math.exp(magnitude)), Number.MAX_SAFE_INTEGER);
    this.#rows.set(members, rows);
    return rows;
  }
}
