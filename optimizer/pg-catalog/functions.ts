// PostgreSQL's functions about its catalog and the session. Each is answered when a query is planned.

import type { TypeName } from "libpg-query";
import { UserError } from "../../core/index.ts";
import { cast, isCharacters } from "../binding/coercion.ts";
import { caseOf } from "../binding/comparisons.ts";
import { withValues } from "../binding/parameters.ts";
import type { Scope } from "../binding/scope.ts";
import { constant, type Expression, integer, nullOf, stringOf } from "../logical/expressions.ts";
import { planOnce } from "../plan-draft.ts";
import { unqualified } from "../syntax.ts";
import { serverFacts } from "./facts.ts";
import { relationsIn } from "./relations.ts";
import { OWNER, rolesIn, UTF8 } from "./tables.ts";
import { PG_TYPES } from "./types.ts";

type Build = (scope: Scope, ...args: Expression[]) => Expression;

const facts = ({ context }: Scope) => context.use(serverFacts)();
const ALL_TYPES = Object.values(PG_TYPES);

/** The name that goes with a number, or NULL. */
function nameFor(number: Expression, names: readonly (readonly [number, string])[], { context }: Scope): Expression {
  const [keys, results] = [names.map(([key]) => integer(key)), names.map(([, name]) => stringOf(name))];
  return caseOf(cast(number, "int", context), keys, [...results, nullOf("string")], context);
}

function literal(argument: Expression, { context }: Scope): string {
  const known = withValues(argument, context);
  if (known.kind === "constant" && isCharacters(known)) return String(known.value);
  throw new UserError("the name must be a constant string", { code: "0A000" });
}

function setting(name: string, scope: Scope): string | undefined {
  return facts(scope).settings.find(([known]) => known.toLowerCase() === name.toLowerCase())?.[1];
}

/** The numbers of what the types `regtype` and `regclass` name. */
const NUMBERED: Record<string, (name: Expression, scope: Scope) => number | undefined> = {
  regtype(name, scope) {
    const wanted = literal(name, scope).replace(/^(pg_catalog|public)\./, "");
    return ALL_TYPES.find((type) => type.name === wanted || type.title === wanted)?.oid;
  },
  regclass(name, scope) {
    const wanted = literal(name, scope).replace(/^public\.|"/g, "");
    return relationsIn(scope).find((relation) => relation.name.toLowerCase() === wanted.toLowerCase())?.oid;
  },
};

/** With the least and the most arguments. */
const FUNCTIONS: Record<string, readonly [least: number, most: number, Build]> = {
  version: [0, 0, (scope) => stringOf(`PostgreSQL ${setting("server_version", scope) ?? "15.0 (Terzo)"}`)],
  "current_database current_catalog": [0, 0, ({ context }) => stringOf(context.objects.databaseName.toLowerCase())],
  current_schema: [0, 0, () => stringOf("public")],
  "current_user session_user current_role user": [0, 0, (scope) => stringOf(facts(scope).user)],
  pg_backend_pid: [0, 0, (scope) => integer(facts(scope).session)],
  pg_is_in_recovery: [0, 0, () => constant("bool", false)],
  current_setting: [
    1,
    2,
    (scope, name, mayBeMissing) => {
      const value = setting(literal(name, scope), scope);
      if (value !== undefined || (mayBeMissing?.kind === "constant" && mayBeMissing.value))
        return constant("string", value);
      throw new UserError(`there is no setting ${literal(name, scope)}`, { code: "42704" });
    },
  ],
  "pg_table_is_visible pg_type_is_visible": [1, 1, () => constant("bool", true)],
  "obj_description col_description shobj_description": [1, 2, () => nullOf("string")],
  pg_get_userbyid: [
    1,
    1,
    (scope, oid) =>
      nameFor(
        oid,
        [OWNER, ...rolesIn(scope)].map((role) => [role.oid, role.name]),
        scope,
      ),
  ],
  pg_encoding_to_char: [1, 1, (scope, number) => nameFor(number, [[UTF8, "UTF8"]], scope)],
  format_type: [
    2,
    2,
    (scope, oid) =>
      nameFor(
        oid,
        ALL_TYPES.map((type) => [type.oid, type.title]),
        scope,
      ),
  ],
  to_regtype: [1, 1, (scope, name) => constant("int", NUMBERED.regtype(name, scope))],
  to_regclass: [1, 1, (scope, name) => constant("int", NUMBERED.regclass(name, scope))],
};

/** Undefined if there is no such function. */
export function catalogFunction(name: string, args: readonly Expression[], scope: Scope): Expression | undefined {
  const [, found] = Object.entries(FUNCTIONS).find(([names]) => names.split(" ").includes(name)) ?? [];
  if (!found) return undefined;
  const [least, most, build] = found;
  if (args.length < least || args.length > most)
    throw new UserError(`${name} does not take ${args.length} arguments`, { code: "42883" });
  planOnce(scope.context);
  return build(scope, ...args);
}

/** Undefined unless the type is one that only the catalog has. */
export function catalogCast(
  operand: Expression,
  { names, arrayBounds }: TypeName,
  scope: Scope,
): Expression | undefined {
  const type = unqualified(names).name;
  if (arrayBounds || scope.context.registry.dataType(type)) return undefined;
  if (type === "name") return cast(operand, "string", scope.context);
  if (type !== "oid" && !Object.hasOwn(NUMBERED, type)) return undefined;
  if (type === "oid" || !isCharacters(operand)) return cast(operand, "int", scope.context);
  planOnce(scope.context);
  const oid = NUMBERED[type](operand, scope);
  if (oid !== undefined) return integer(oid);
  const [what, code] = type === "regtype" ? ["type", "42704"] : ["relation", "42P01"];
  throw new UserError(`there is no ${what} ${literal(operand, scope)}`, { code });
}
