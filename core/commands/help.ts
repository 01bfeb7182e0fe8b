import type { Registry } from "../algebra/registry.ts";
import { UserError } from "../errors.ts";
import { COMMAND_FORMS } from "../language/command-forms.ts";
import { suggestion } from "../suggest.ts";
import { type OperatorEntry, operatorEntries, type TypeEntry, typeEntries } from "./documentation.ts";

const OVERVIEW = `A command ends with ; at the end of a line, or with an empty line.

  create database d;  open database d;  close database;  list databases;
  query 1 + 2;                          operators have no precedence: use parentheses
  let r = [const rel(tuple([N: int])) value ((1) (2) (3))];
  query r feed filter[.N > 1] consume;
  explain query ...;  explain analyze query ...;
  update x := ...;  delete x;  list objects;
  save database to 'file';  restore database d from 'file';
  begin transaction;  commit transaction;  abort transaction;
  list algebras;  list algebra NAME;  list operators;  list type constructors;

  help NAME    describes an operator, a type or a command
  @FILE        runs a script
  quit`;

export function helpText(topic: string | undefined, registry: Registry): string {
  if (topic === undefined) return OVERVIEW;
  const named = ({ name }: { name: string }) => name === topic;
  const forms = COMMAND_FORMS.filter(({ words }) => words[0] === topic).map(({ words }) => `${words.join(" ")};`);
  const typeOperator = registry.typeOperator(topic);
  const paragraphs = [
    ...operatorEntries(registry).filter(named).map(describeOperator),
    ...typeEntries(registry.algebras).filter(named).map(describeTypeEntry),
    typeOperator && `${topic}, as the type of a parameter, is ${typeOperator.help}`,
    forms.join("\n"),
  ].filter(Boolean);
  if (paragraphs.length > 0) return paragraphs.join("\n\n");
  const hint = suggestion(topic, [...registry.operatorNames(), ...registry.typeNames()]);
  throw new UserError(`there is no operator, type or command ${topic}`, { hint });
}

function describeOperator({ syntax, algebra, meaning, remark, signatures, example, result }: OperatorEntry): string {
  const lines = [`${meaning} ${remark}`.trim(), ...signatures, `${example};`, `  gives ${result}`];
  return [`${syntax}    (${algebra})`, ...lines].join("\n  ");
}

function describeTypeEntry({ name, algebra, meaning, kinds, exampleType, exampleValue }: TypeEntry): string {
  const example = exampleValue ? `[const ${name} value ${exampleValue}]` : exampleType;
  return [`type ${name}    (${algebra})`, meaning, `kinds: ${kinds.join(", ") || "none"}`, example].join("\n  ");
}
