import { UserError } from "../errors.ts";
import { suggestion } from "../suggest.ts";
import { COMMAND_FORMS, COMMAND_WORDS, SLOTS } from "./command-forms.ts";
import { ExpressionParser, type ParseOptions } from "./expression-parser.ts";
import { KEYWORDS } from "./keywords.ts";
import { MAX_TEXT_LENGTH } from "./limits.ts";
import { ListReader } from "./list-reader.ts";
import { atomAt, type Located, listAt } from "./located.ts";
import type { NestedList } from "./nested-list.ts";
import type { Grammar } from "./syntax.ts";

/** The list form of a command that is written in either notation. */
export function parseCommand(text: string, grammar: Grammar, options?: ParseOptions): NestedList {
  if (text.length > MAX_TEXT_LENGTH) throw new UserError(`a command may have at most ${MAX_TEXT_LENGTH} characters`);
  if (!/^\s*\(/.test(text)) return whole(new ExpressionParser(text, grammar, options), command);
  const reader = new ListReader(text, { locate: true });
  const list = reader.read();
  reader.expectEnd();
  return list;
}

export function parseExpression(text: string, grammar: Grammar, options?: ParseOptions): NestedList {
  return whole(new ExpressionParser(text, grammar, options), (parser) => parser.expression());
}

export function parseType(text: string, grammar: Grammar): NestedList {
  return whole(new ExpressionParser(text, grammar), (parser) => parser.type());
}

function whole(parser: ExpressionParser, parse: (parser: ExpressionParser) => Located): NestedList {
  const { list } = parse(parser);
  const { kind, text } = parser.tokens.peek();
  if (kind === "end") return list;
  const keyword = KEYWORDS.has(text) ? "is the ; after the previous command missing?" : undefined;
  const hint = text === ";" ? "a ; ends a command only at the end of a line" : keyword;
  return parser.tokens.unexpected("the end of the command", hint);
}

/** Follows all forms that fit so far, word by word. */
function command(parser: ExpressionParser, isInner = false): Located {
  const { tokens } = parser;
  if (tokens.at("{") || tokens.at("{{")) return sequence(parser);
  const { start } = tokens.peek();
  const items: Located[] = [];
  let forms = COMMAND_FORMS.map(({ words }) => words).filter((words) => COMMAND_WORDS.includes(words[0]));
  for (let at = 0; forms.some((words) => words.length > at); at++) {
    const choices = [...new Set(forms.map((words) => words[at]))];
    const token = tokens.peek();
    const word = choices.find((choice) => choice === token.text && !(choice in SLOTS));
    const slot = word ?? choices.find((choice) => choice in SLOTS);
    const item = word ? atomAt(word, tokens.next()) : slot && fill(parser, slot, isInner || items[0]?.list === "while");
    if (!item) return wrongWord(parser, choices, at === 0);
    items.push(item);
    forms = forms.filter((words) => words[at] === slot);
  }
  return listAt(items, { start, end: tokens.end });
}

function fill(parser: ExpressionParser, slot: string, runsLater: boolean): Located | undefined {
  if (slot === "EXPRESSION") return runsLater ? parser.laterExpression() : parser.expression();
  if (slot === "TYPE") return parser.type();
  if (slot === "COMMAND") return parser.nested(() => command(parser, true));
  const token = parser.tokens.peek();
  const word = token.kind === "word" && (slot === "FILE" || !KEYWORDS.has(token.text)) ? token.text : undefined;
  const atom = token.kind === "literal" ? token.atom : word;
  return atom !== undefined && SLOTS[slot].fits(atom) ? atomAt(atom, parser.tokens.next()) : undefined;
}

function wrongWord({ tokens }: ExpressionParser, choices: readonly string[], first: boolean): never {
  const { text, kind } = tokens.peek();
  const close =
    kind === "word"
      ? suggestion(
          text,
          choices.filter((choice) => !(choice in SLOTS)),
        )
      : undefined;
  if (first) return tokens.unexpected("a command", close ?? "to see the value of an expression, put query before it");
  const meanings = choices.map((choice) => SLOTS[choice]?.meaning ?? choice);
  const expected = [meanings.slice(0, -1).join(", "), meanings.at(-1)].filter(Boolean).join(" or ");
  const keyword = choices.includes("NAME") && KEYWORDS.has(text);
  return tokens.unexpected(expected, keyword ? `${text} is a keyword, so it cannot be a name` : close);
}

function sequence(parser: ExpressionParser): Located {
  const { tokens } = parser;
  const open = tokens.next();
  const [close, suffix] = open.text === "{" ? ["}", ""] : ["}}", "2"];
  const commands: Located[] = [];
  for (let more = !tokens.at(close); more; more = tokens.accept("|"))
    commands.push(parser.nested(() => command(parser, true)));
  tokens.expect(close, `| or ${close}`, tokens.at("}}") ? "write } } to close two single braces" : undefined);
  const span = { start: open.start, end: tokens.end };
  return listAt([atomAt(`beginseq${suffix}`, open), listAt(commands, span), atomAt(`endseq${suffix}`, span)], span);
}
