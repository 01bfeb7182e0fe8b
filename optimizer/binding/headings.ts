// What PostgreSQL calls the columns of a result. Its clients get these names instead of the attributes'.

import type { Node } from "libpg-query";
import { namesIn, selectIn } from "../syntax.ts";
import type { Field } from "./scope.ts";

export const headingOf = ({ heading, folded, name }: Field): string => heading ?? folded ?? name.toLowerCase();

/** A weak name, such as a type's, gives way to one from further inside. */
type Found = readonly [name: string, isStrong: boolean];

const WORDS: Record<string, string> = {
  CoalesceExpr: "coalesce",
  GroupingFunc: "grouping",
  A_ArrayExpr: "array",
  RowExpr: "row",
};

function nameOf(node: Node | undefined): Found | undefined {
  if (!node) return undefined;
  const strong = (name: string | undefined): Found | undefined => (name === undefined ? undefined : [name, true]);
  const orElse = (inner: Found | undefined, name: string): Found => (inner?.[1] ? inner : [name, false]);
  if ("ColumnRef" in node) return strong(namesIn(node.ColumnRef.fields).at(-1));
  if ("FuncCall" in node) return strong(namesIn(node.FuncCall.funcname).at(-1));
  if ("TypeCast" in node) return orElse(nameOf(node.TypeCast.arg), namesIn(node.TypeCast.typeName?.names).at(-1) ?? "");
  if ("CaseExpr" in node) return orElse(nameOf(node.CaseExpr.defresult), "case");
  if ("CollateClause" in node) return nameOf(node.CollateClause.arg);
  if ("MinMaxExpr" in node) return strong(node.MinMaxExpr.op === "IS_GREATEST" ? "greatest" : "least");
  if ("SQLValueFunction" in node) return strong(node.SQLValueFunction.op?.replace(/^SVFOP_|_N$/g, "").toLowerCase());
  if ("A_Expr" in node) return strong(node.A_Expr.kind === "AEXPR_NULLIF" ? "nullif" : undefined);
  if (!("SubLink" in node)) return strong(WORDS[Object.keys(node)[0]]);
  const { subLinkType, subselect } = node.SubLink;
  if (subLinkType !== "EXPR_SUBLINK") return strong(subLinkType === "EXISTS_SUBLINK" ? "exists" : undefined);
  let select = selectIn(subselect);
  while (select?.larg) select = select.larg;
  const [first] = select?.targetList ?? [];
  return strong(
    first && "ResTarget" in first ? (first.ResTarget.name ?? impliedHeading(first.ResTarget.val)) : "column1",
  );
}

/** For an item of the select list that has no alias. */
export const impliedHeading = (node: Node | undefined): string => nameOf(node)?.[0] ?? "?column?";
