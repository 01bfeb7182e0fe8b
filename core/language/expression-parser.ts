import { type Span, UserError } from "../errors.ts";
import { suggestion } from "../suggest.ts";
import { defer, skipExpression } from "./deferred.ts";
import { KEYWORDS } from "./keywords.ts";
import { MAX_DEPTH, tooDeep } from "./limits.ts";
import { atomAt, type Located, listAt, spanOf } from "./located.ts";
import { qualified, unqualified } from "./names.ts";
import type { NestedList } from "./nested-list.ts";
import { OperandStack, StrayOperand, type Warning } from "./operand-stack.ts";
import { describeSyntax, type Grammar, type Pattern, patternOf, type Section } from "./syntax.ts";
import { type Token, Tokens } from "./tokenizer.ts";

export interface ParseOptions {
  /** Whether an implicit parameter must not get this name, because an object has it. */
  isTaken?(name: string): boolean;
  isNamedType?(name: string): boolean;
  /** Candidates for a misspelt operator. */
  operatorNames?(): Iterable<string>;
  /** Without this, a constant of an unknown type would pass for some other list. */
  checkConstantType?(type: Located): void;
  /** The constant for `$$1` and so on, of the type if one is written. */
  givenValue?(position: number, type: NestedList | undefined): NestedList;
  readonly warn?: ((warning: Warning) => void) | undefined;
}

/** For one command; more would only bury the first. */
const MAX_WARNINGS = 3;

type Postfix = Extract<Pattern, { position: "postfix" }>;

/** Turns text into nested lists, guided only by the operators' syntax patterns. */
export class ExpressionParser {
  readonly tokens: Tokens;
  /** The names that `.`, `..`, `$3` and so on stand for. */
  #implicit: readonly string[] = [];
  #namesMade = 0;
  #wordsInText: Set<string> | undefined;
  readonly #parameterNames = new Set<NestedList>();
  readonly #stacks: OperandStack[] = [];
  #nesting = 0;
  #warnings = 0;

  constructor(
    text: string,
    readonly grammar: Grammar,
    readonly options: ParseOptions = {},
  ) {
    this.tokens = new Tokens(text, grammar);
  }

  expression(): Located {
    return this.#operands(1)[0];
  }

  /** An expression that runs after other commands, which may change what its names mean. */
  laterExpression(): Located {
    const { tokens, grammar, options } = this;
    const mayChange = (word: string) => options.isTaken !== undefined && grammar.yields?.(word) === true;
    const { start } = tokens.peek();
    if (!this.#wordsAhead().some(mayChange)) {
      tokens.moveTo(start);
      return this.expression();
    }
    const { end } = tokens;
    let { warn } = options;
    return defer(tokens, start, () => {
      const parser = new ExpressionParser(tokens.text.slice(0, end), grammar, { ...options, warn });
      warn = undefined;
      parser.tokens.moveTo(start);
      const { list } = parser.expression();
      return parser.tokens.peek().kind === "end" ? list : parser.tokens.unexpected("the end of the command");
    });
  }

  /** None if they cannot be read: parsing says better what is wrong. */
  #wordsAhead(): string[] {
    try {
      return skipExpression(this.tokens);
    } catch (error) {
      if (error instanceof UserError) return [];
      throw error;
    }
  }

  type(): Located {
    return this.nested(() => {
      const { tokens } = this;
      const first = tokens.peek();
      if (this.#atLabel()) return this.#listFrom(first, [this.#label(), this.type()]);
      if (tokens.accept("["))
        return this.#listFrom(
          first,
          this.#separated(() => this.type(), "]"),
        );
      if (tokens.accept("("))
        return this.#listFrom(
          first,
          this.#separated(() => this.type(), ")"),
        );
      if (first.kind === "literal" && typeof first.atom !== "object") return atomAt(first.atom, tokens.next());
      if (first.kind !== "word" || (KEYWORDS.has(first.text) && first.text !== "tuple" && first.text !== "typeOf")) {
        tokens.unexpected("a type");
      }
      const name = atomAt(first.text, tokens.next());
      if (!tokens.accept("(")) return name;
      const parameter = () => (first.text === "typeOf" ? this.expression() : this.type());
      return this.#listFrom(first, [name, ...this.#separated(parameter, ")")]);
    });
  }

  /** Guards the recursion of the parser itself. */
  nested<T>(parse: () => T): T {
    if (++this.#nesting > MAX_DEPTH) throw tooDeep(spanOf(this.tokens.peek()));
    const result = parse();
    this.#nesting--;
    return result;
  }

  #operands(most: number): Located[] {
    const stack = new OperandStack(this.tokens.text, (warning) => {
      if (this.#warnings++ < MAX_WARNINGS) this.options.warn?.(warning);
    });
    this.#stacks.push(stack);
    this.nested(() => {
      while (this.#step(stack));
    });
    this.#stacks.pop();
    if (stack.available === 0) this.tokens.unexpected("an expression", this.#keywordHint());
    try {
      return stack.finish(most);
    } catch (error) {
      if (!(error instanceof StrayOperand)) throw error;
      error.hint = this.#strayHint(error);
      throw this.#unknownOperator(error.operand.start) ?? error;
    }
  }

  /** Takes one operand or operator; false where the expression ends. */
  #step(stack: OperandStack): boolean {
    const { tokens } = this;
    const token = tokens.peek();
    const isName = token.kind === "literal" || this.#isShadowed(token.text) || this.#standsAlone(stack);
    const pattern = patternOf(this.grammar, isName ? "" : token.text);
    if (token.kind === "literal") stack.push(atomAt(token.atom, tokens.next()));
    else if (token.kind === "given") stack.push(this.#given(undefined));
    else if (token.kind === "parameter") stack.push(this.#parameter(token.position, token.attribute));
    else if (token.text === "tuple" || token.text === "group") stack.push(this.#parameter(1, undefined));
    else if (token.text === "fun") this.#function(stack);
    else if (token.text === "(") stack.push(this.#parenthesized());
    else if (token.text === "[") stack.push(this.#bracketAfter(stack));
    else if (token.text === "{" && stack.available > 0) stack.push(this.#suffix(stack));
    else if (pattern.position === "infix") stack.pushInfix(tokens.next());
    else if (pattern.position === "postfix") stack.push(this.#postfix(stack, pattern));
    else if (token.kind === "word" ? !KEYWORDS.has(token.text) : this.grammar.syntaxOf(token.text)) {
      const name = atomAt(token.text, tokens.next());
      stack.push(tokens.accept("(") ? this.#listFrom(token, [name, ...this.#elements(")")]) : name);
    } else return false;
    return true;
  }

  /** Whether the user has taken this built-in name for something else. */
  #isShadowed(name: string): boolean {
    if (!this.grammar.yields?.(name)) return false;
    const { isTaken, isNamedType } = this.options;
    return isTaken?.(name) || isNamedType?.(name) || this.#stacks.some((stack) => stack.declares(name));
  }

  /** A word that is all of an argument, as in `rename[path]`, needs no object to be a name. */
  #standsAlone(stack: OperandStack): boolean {
    const { tokens } = this;
    return !stack.top && this.grammar.yields?.(tokens.peek().text) === true && /^[,;\]]$/.test(tokens.peek(1).text);
  }

  /** In list form, a constant of a type is not told from a call of an object or operator with the type's name. */
  #constantType(type: Located): Located {
    const [head, ...rest] = [type.list].flat();
    if (typeof head !== "string" || this.options.isNamedType?.(head)) return type;
    if (!this.#isShadowed(head) && !this.grammar.syntaxOf(head)) return type;
    return { ...type, list: typeof type.list === "string" ? qualified(head) : [qualified(head), ...rest] };
  }

  #parameter(position: number, attribute: string | undefined): Located {
    const token = this.tokens.next();
    const name = this.#implicit[position - 1];
    if (name === undefined) {
      const which = position === 1 ? "an implicit parameter" : `${position} implicit parameters`;
      throw new UserError(`${token.text} stands for nothing here: no operator around it has ${which}`, {
        span: spanOf(token),
        hint: this.#implicit.length > 0 ? "to use an outer tuple, name it: fun(t: TUPLE) ... attr(t, A)" : undefined,
      });
    }
    const parameter = atomAt(name, token);
    if (attribute === undefined) return parameter;
    return listAt([atomAt("attr", token), parameter, atomAt(attribute, token)], token);
  }

  #function(stack: OperandStack): void {
    const { tokens } = this;
    const keyword = tokens.next();
    if (tokens.peek().kind === "word") {
      stack.push({ list: tokens.next().text, start: keyword.start, end: tokens.end });
      return;
    }
    tokens.expect("(", "( and the parameters, or the name of a function");
    const parameter = () => (this.#atLabel() ? this.type() : tokens.unexpected("a parameter such as x: int"));
    const parameters = this.#separated(parameter, ")");
    for (const { list } of parameters) this.#parameterNames.add((list as NestedList[])[0]);
    stack.pushFunctionHead(keyword, parameters);
  }

  #parenthesized(): Located {
    const { start } = this.tokens.next();
    const inner = this.expression();
    this.tokens.expect(")", "an operator or )", this.#keywordHint());
    return { ...inner, start, end: this.tokens.end };
  }

  /** A bracket that makes no sense by itself most likely belongs to a misspelt operator before it. */
  #bracketAfter(stack: OperandStack): Located {
    const previous = stack.available > 1 && this.tokens.peek(1).text !== "const" ? stack.top : undefined;
    try {
      return this.#bracketed();
    } catch (error) {
      throw (typeof previous?.list === "string" && this.#unknownOperator(previous.start)) || error;
    }
  }

  #bracketed(): Located {
    const { tokens } = this;
    const open = tokens.next();
    if (!tokens.accept("const")) return this.#listFrom(open, this.#elements("]"));
    const type = tokens.at("(") ? tokens.nestedList() : this.type();
    this.options.checkConstantType?.(type);
    tokens.expect("value");
    const ahead = tokens.text.slice(tokens.end, tokens.end + 80);
    if (/^\s*\]/.test(ahead)) tokens.unexpected("a value");
    const given = /^\s*\$\$\d/.test(ahead) ? this.#given(type.list) : undefined;
    const value = given ?? tokens.nestedList();
    tokens.expect("]", "]", "the value is one nested list: (1 2), with blanks and no commas");
    return given ?? this.#listFrom(open, [this.#constantType(type), value]);
  }

  #given(type: NestedList | undefined): Located {
    const { text, start, end } = this.tokens.peek();
    try {
      const list = this.options.givenValue?.(Number(text.slice(2)), type) ?? this.tokens.unexpected("a value");
      this.tokens.next();
      return { list, start, end };
    } catch (error) {
      if (error instanceof UserError) error.span ??= { start, end };
      throw error;
    }
  }

  /** `{x}` renames; `{3}`, `{0.1, 2.5}` and `{memory 64}` are hints. */
  #suffix(stack: OperandStack): Located {
    const { tokens } = this;
    const [operand] = stack.take(1) as Located[];
    const open = tokens.next();
    const number = (): Located => {
      const token = tokens.peek();
      if (token.kind !== "literal" || !/^[-+.\d]/.test(token.text)) tokens.unexpected("a suffix for the attributes");
      return atomAt((token as Token & { kind: "literal" }).atom, tokens.next());
    };
    let items: Located[];
    if (tokens.accept("memory")) items = [atomAt("memory", open), number(), operand];
    else if (tokens.peek().kind === "word") items = [atomAt("rename", open), operand, this.#word()];
    else {
      const numbers = [number(), ...(tokens.accept(",") ? [number()] : [])];
      items = [atomAt(numbers.length > 1 ? "predinfo" : "counter", open), ...numbers, operand];
    }
    tokens.expect("}", "}", tokens.at("}}") ? "write } } to close two single braces" : undefined);
    return this.#listFrom(operand, items);
  }

  #postfix(stack: OperandStack, { operands: count, bracket, optional }: Postfix): Located {
    const { tokens } = this;
    const name = tokens.peek().text;
    const syntax = this.grammar.syntaxOf(name) as NonNullable<ReturnType<Grammar["syntaxOf"]>>;
    const hint = `it is written ${describeSyntax(name, syntax.pattern)}`;
    const operands = stack.take(count);
    const operator = this.#word();
    if (!operands) {
      const wanted = count === 1 ? "an operand" : `${count} operands`;
      throw new UserError(`expected ${wanted} before ${name}`, { span: spanOf(operator), hint });
    }
    const items = [operator, ...operands];
    const isLeftOut = optional && (!tokens.at("[") || tokens.peek(1).text === "const");
    if (bracket === "none" || isLeftOut) return this.#listFrom(operands[0], items);
    tokens.expect("[", `[ after ${name}`, hint);
    if (bracket === "open") {
      for (let more = !tokens.at("]"); more; more = tokens.accept(",") || tokens.accept(";")) {
        // A bare dot may fill the bracket of an operator that has an implicit parameter only to ignore it.
        const isBareDot = this.#implicit.length < syntax.implicit.length && tokens.at(".");
        items.push(isBareDot ? this.#wrapped(syntax.implicit) : this.expression());
      }
    } else {
      for (const [index, section] of bracket.entries()) {
        if (index > 0) tokens.expect(";", ";", hint);
        items.push(...this.#section(section, syntax.implicit, hint));
      }
    }
    tokens.expect("]", "]", this.#keywordHint() ?? hint);
    return this.#listFrom(operands[0], items);
  }

  #section(section: Section, implicit: readonly string[], hint: string): Located[] {
    const { tokens } = this;
    if (typeof section === "object") {
      return section.map((item, index) => {
        if (index > 0) tokens.expect(",", ",", hint);
        return item === "fun" ? this.#wrapped(implicit) : this.expression();
      });
    }
    const first = tokens.peek();
    const items: Located[] = [];
    if (section === "list" && (tokens.at(";") || tokens.at("]"))) return [listAt(items, first)];
    do items.push(section === "list" ? this.#element() : this.#namedFunction(implicit));
    while (tokens.accept(","));
    return [this.#listFrom(first, items)];
  }

  #namedFunction(implicit: readonly string[]): Located {
    if (!this.#atLabel()) return this.#wrapped(implicit);
    const items = [this.#label(), this.#wrapped(implicit)];
    if (this.tokens.accept("::")) items.push(this.expression());
    return this.#listFrom(items[0], items);
  }

  /** An expression in the place of a function. */
  #wrapped(types: readonly string[]): Located {
    if (this.tokens.at("fun")) return this.expression();
    const outer = this.#implicit;
    const names = types.map((type) => this.#freshName(type));
    this.#implicit = [...names, ...outer.slice(names.length)];
    const body = this.expression();
    this.#implicit = outer;
    const spelled = types.map((type) => (this.#isShadowed(type) ? qualified(type) : type));
    const parameters = names.map((name, i) => listAt([atomAt(name, body), atomAt(spelled[i], body)], body));
    return listAt([atomAt("fun", body), ...parameters, body], body);
  }

  #freshName(type: string): string {
    this.#wordsInText ??= new Set(this.tokens.text.match(/\b[a-z]\w*_\d+\b/g));
    for (;;) {
      const name = `${unqualified(type).toLowerCase()}_${++this.#namesMade}`;
      if (!this.#wordsInText.has(name) && !this.options.isTaken?.(name) && !this.grammar.syntaxOf(name)) return name;
    }
  }

  #elements(close: string): Located[] {
    return this.#separated(() => this.#element(), close);
  }

  #element(): Located {
    const parts = this.#atLabel() ? [this.#label(), this.expression()] : this.#operands(2);
    return parts.length === 1 ? parts[0] : this.#listFrom(parts[0], parts);
  }

  #separated(item: () => Located, close: string): Located[] {
    const items: Located[] = [];
    for (let more = !this.tokens.at(close); more; more = this.tokens.accept(",")) items.push(item());
    this.tokens.expect(close, `, or ${close}`, this.#keywordHint());
    return items;
  }

  #atLabel(): boolean {
    const token = this.tokens.peek();
    return token.kind === "word" && token.text !== "const" && this.tokens.peek(1).text === ":";
  }

  #label(): Located {
    const label = this.#word();
    this.tokens.next();
    return label;
  }

  #word(): Located {
    const token = this.tokens.next();
    return atomAt(token.text, token);
  }

  #listFrom({ start }: Span, items: readonly Located[]): Located {
    return listAt(items, { start, end: this.tokens.end });
  }

  #keywordHint(): string | undefined {
    const { text } = this.tokens.peek();
    return KEYWORDS.has(text) ? `${text} is a keyword, so it cannot be a name` : undefined;
  }

  /** For a word in the place of an operator that is neither that nor an object. */
  #unknownOperator(start: number): UserError | undefined {
    const name = /^[A-Za-z]\w*/.exec(this.tokens.text.slice(start, start + 100))?.[0];
    if (!name || this.grammar.syntaxOf(name) || /^(TRUE|FALSE)$/.test(name) || KEYWORDS.has(name)) return undefined;
    if (this.options.isTaken?.(name) || this.#parameterNames.has(name)) return undefined;
    return new UserError(`expected an operator, but there is none named ${name}`, {
      span: { start, end: start + name.length },
      hint: suggestion(name, this.options.operatorNames?.() ?? []),
    });
  }

  #strayHint({ operand, previous }: StrayOperand): string {
    const source = this.tokens.text.slice(operand.start, operand.end);
    if (/^[-+][\d.]/.test(source)) return `a sign before a digit belongs to the number: put a blank after ${source[0]}`;
    const name = /^\w*/.exec(source)?.[0] ?? "";
    const syntax = this.grammar.syntaxOf(name);
    if (syntax && this.#isShadowed(name))
      return `the name ${name} is in use, so the operator is written ${qualified(name)}`;
    if (syntax && !source.startsWith(`${name}(`)) return `it is written ${describeSyntax(name, syntax.pattern)}`;
    const bare = /^\[(?!\s*const\b)/.test(source) && this.tokens.text[previous.end - 1] !== "]";
    return bare ? "the operator before it takes no bracket" : "an operator that takes both operands is missing";
  }
}
