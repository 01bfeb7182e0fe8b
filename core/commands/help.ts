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
  select n from r where n > 1;          SQL works too: help sql

  help NAME    describes an operator, a type or a command
  @FILE        runs a script
  quit`;

const SQL = `Queries in PostgreSQL's syntax read relations and flists, and may call operators and stored functions.

  select n, count(*) from r where n > 1 group by n order by n limit 5;
  with big as (select * from r where n > 1) select max(n) from big;
  values (1, 'one'), (2, 'two');
  let x = select ...;          stores the result; so do let_, derive and update x :=
  explain select ...;          shows the plan; explain analyze runs it too

SQL only reads: relations are changed with operators such as insert. The manual's page is docs/sql.md.`;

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
    /^(sql|select|with|values|explain)$/i.test(topic) && SQL,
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
