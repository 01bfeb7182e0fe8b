import type { TypeName } from "libpg-query";
import { UserError } from "../../core/index.ts";
import { bindCast } from "../binding/casts.ts";
import { cast, coerce, isCharacters, isNumber, isStringLiteral } from "../binding/coercion.ts";
import { declare } from "../binding/declared.ts";
import { sqlFunctionCall } from "../binding/functions.ts";
import type { Scope } from "../binding/scope.ts";
import {
  type Column,
  choice,
  type Expression,
  integer,
  newColumn,
  nullOf,
  strictCall,
  stringOf,
  test,
  UNTYPED,
} from "../logical/expressions.ts";
import { simplify } from "../logical/simplify.ts";
import { type ColumnDefinition, declaredFor, mostCharacters, type SqlType } from "./definition.ts";
import { storedExpression } from "./stored-sql.ts";

/** A column with the name of its attribute's type. */
export interface Slot extends ColumnDefinition {
  readonly dataType: string;
}

export const columnForSlot = ({ attribute, dataType, type }: Slot): Column =>
  declare(newColumn(attribute, dataType), declaredFor(type));

const typeNameOf = ({ name, modifiers }: SqlType): TypeName => ({
  names: [{ String: { sval: name } }],
  typmods: modifiers.map((ival) => ({ A_Const: { ival: { ival } } })),
});

export const lengthOf = (value: Expression, { context }: Scope): Expression =>
  sqlFunctionCall("char_length", [value], context) as Expression;

/** Only blanks may be cut off. A value that is still too long is refused with the table's other rules. */
function fitted(value: Expression, type: SqlType | undefined, scope: Scope): Expression {
  const trimmed = strictCall("sqlrtrim", "string", value, stringOf(" "));
  if (type?.name === "bpchar") return trimmed;
  const most = mostCharacters(type);
  if (most === undefined) return value;
  const cut = strictCall("sqlleft", "string", value, integer(most));
  return choice(test("<=", lengthOf(trimmed, scope), integer(most)), cut, value);
}

/** The value as the column stores it. As in PostgreSQL, only a literal string is read as another type without a cast. */
export function assigned(value: Expression, { name, type, dataType }: Slot, scope: Scope): Expression {
  const { context } = scope;
  if (value.type === UNTYPED) return nullOf(dataType);
  const stored = nullOf(dataType);
  const isOfOneKind = (test: (each: Expression) => boolean) => test(value) === test(stored);
  if (!isStringLiteral(value) && !isCharacters(stored) && !(isOfOneKind(isNumber) && isOfOneKind(isCharacters))) {
    throw new UserError(`the column ${name} is of type ${dataType}, but the value is of type ${value.type}`, {
      hint: "cast the value",
      code: "42804",
    });
  }
  if (isCharacters(stored)) return simplify(fitted(cast(value, dataType, context), type, scope), context);
  const typed =
    type && (declaredFor(type) || type.modifiers.length > 0) ? bindCast(value, typeNameOf(type), context) : value;
  return simplify(cast(coerce(typed, dataType, context), dataType, context), context);
}

export function defaultOf(slot: Slot, scope: Scope): Expression {
  if (slot.default === undefined) return nullOf(slot.dataType);
  return assigned(storedExpression(slot.default, `the default of ${slot.name}`, scope), slot, scope);
}
