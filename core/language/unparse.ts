import { KEYWORDS } from "./keywords.ts";
import { unqualified } from "./names.ts";
import { isList, type NestedList, RealAtom, writeList } from "./nested-list.ts";
import { type Grammar, type Pattern, patternOf, type Section } from "./syntax.ts";

export interface Vocabulary extends Grammar {
  /** Whether the name is that of a type or type constructor, which tells a constant from an application. */
  isTypeName(name: string): boolean;
}

/** Lines of output. A line break inside a literal stays within its line, so that indenting leaves it alone. */
type Block = readonly string[];
type List = readonly NestedList[];
type Name = string & { readonly isName: true };
/** The parameters that `.`, `..`, `$3` and so on stand for. */
type Scope = readonly (string | undefined)[];

const INDENT = "  ";
const IDENTIFIER = /^[A-Za-z]\w*$/;

/** The expression as text that parses back to the same list, up to the names of implicit parameters. */
export function unparse(list: NestedList, vocabulary: Vocabulary, width = 90): string {
  return new Unparser(vocabulary, width).expression(list, []).join("\n");
}

/** Each block goes on where the one before it ends. */
function run(...parts: readonly (Block | string)[]): Block {
  const lines = [""];
  for (const part of parts) {
    const [first, ...rest] = typeof part === "string" ? [part] : part;
    lines[lines.length - 1] += first;
    for (const line of rest) lines.push(line);
  }
  return lines;
}

const indented = (block: Block): Block => block.map((line) => INDENT + line);
const mentions = (list: NestedList, name: string | undefined): boolean =>
  isList(list) ? list.some((item) => mentions(item, name)) : list === name;
const isFunction = (list: NestedList | undefined): list is readonly ["fun", ...NestedList[]] =>
  isList(list) && list[0] === "fun" && list.length > 1;
const isName = (list: NestedList | undefined): list is Name =>
  typeof list === "string" && IDENTIFIER.test(unqualified(list)) && !KEYWORDS.has(list);
const parameterSign = (index: number): string => [".", ".."][index] ?? `$${index + 1}`;

class Unparser {
  constructor(
    readonly vocabulary: Vocabulary,
    readonly width: number,
  ) {}

  expression(list: NestedList, scope: Scope): Block {
    if (!isList(list)) return [this.#atom(list, scope)];
    const [head, ...args] = list;
    if (isFunction(list)) return this.#explicitFunction(list, scope);
    if (args.length === 1 && this.#isType(head))
      return [`[const ${this.#constantType(head)} value ${writeList(args[0])}]`];
    if (head === "attr" && args.length === 2 && scope.includes(args[0] as string) && isName(args[1])) {
      const index = scope.indexOf(args[0] as string);
      return [`${parameterSign(index)}${index > 1 ? "." : ""}${args[1]}`];
    }
    if (this.#isInfix(list)) {
      const [left, right] = args.map((operand) => this.#operand(operand, scope));
      return this.#joined([run(left, ` ${head}`), right], "");
    }
    if (this.#step(list)) return this.#pipeline(list, scope);
    const applied = typeof head === "string" && !scope.includes(head) && this.#isApplicable(head);
    if (applied) return run(`${head}(`, this.#items(args, scope), ")");
    return run("[", this.#items(list, scope), "]");
  }

  #atom(atom: NestedList, scope: Scope): string {
    if (typeof atom === "string" && scope.includes(atom)) return parameterSign(scope.indexOf(atom));
    return atom instanceof RealAtom && Number.isNaN(atom.value) ? "[const real value nan]" : writeList(atom);
  }

  #isApplicable(name: string): boolean {
    const isOperator = this.vocabulary.syntaxOf(name) !== undefined;
    return isOperator ? this.#pattern(name).position === "prefix" : /^[a-z]/.test(name) && isName(name);
  }

  #pattern(name: NestedList | undefined): Pattern {
    return patternOf(this.vocabulary, typeof name === "string" ? name : "");
  }

  #isInfix(list: NestedList): boolean {
    return isList(list) && list.length === 3 && this.#pattern(list[0]).position === "infix";
  }

  #isType(list: NestedList): boolean {
    const name = isList(list) ? list[0] : list;
    if (typeof name !== "string" || !this.vocabulary.isTypeName(name)) return false;
    // `(int 5)` is a constant; a type holds only symbols.
    const symbolic = (part: NestedList): boolean =>
      isList(part) ? part.every(symbolic) : isName(part) || part === "tuple";
    return !isList(list) || (list.length > 1 && symbolic(list) && list[1] !== "undefined");
  }

  #operand(list: NestedList, scope: Scope): Block {
    const block = this.expression(list, scope);
    return this.#isInfix(list) || isFunction(list) ? run("(", block, ")") : block;
  }

  /** A postfix operator or a suffix: its operands, and what follows them. */
  #step(list: NestedList): { operands: List; write(scope: Scope): Block } | undefined {
    if (!isList(list)) return undefined;
    const [name, ...args] = list;
    const suffix = (text: string, operand: NestedList) => ({ operands: [operand], write: () => [`{${text}}`] });
    if (name === "rename" && args.length === 2 && isName(args[1])) return suffix(args[1], args[0]);
    if (name === "counter" && args.length === 2) return suffix(writeList(args[0]), args[1]);
    if (name === "memory" && args.length === 2) return suffix(`memory ${writeList(args[0])}`, args[1]);
    if (name === "predinfo" && args.length === 3) return suffix(args.slice(0, 2).map(writeList).join(", "), args[2]);
    const pattern = this.#pattern(name);
    if (pattern.position !== "postfix" || args.length < pattern.operands) return undefined;
    const rest = args.slice(pattern.operands);
    const bracket = pattern.optional && rest.length === 0 ? "none" : pattern.bracket;
    if (bracket === "none" ? rest.length > 0 : bracket !== "open" && !fits(bracket, rest)) return undefined;
    const write = (scope: Scope): Block => {
      if (bracket === "none") return [name as string];
      const inside =
        bracket === "open" ? this.#items(rest, scope) : this.#sections(name as string, bracket, rest, scope);
      return run(`${name}[`, inside, "]");
    };
    return { operands: args.slice(0, pattern.operands), write };
  }

  /** One step a line if all do not fit on one; further inputs of a step stand indented before it. */
  #pipeline(list: List, scope: Scope): Block {
    const parts: Block[] = [];
    let source: NestedList = list;
    for (let step = this.#step(source); step; step = this.#step(source)) {
      const others = step.operands.slice(1).map((operand) => this.#operand(operand, scope));
      parts.unshift(...others, step.write(scope));
      source = step.operands[0];
    }
    parts.unshift(this.#operand(source, scope));
    // A name before ( would be applied.
    for (let i = parts.length - 2; i >= 0; i--) {
      const [line] = parts[i];
      const bare = parts[i].length === 1 && isName(line) && this.#pattern(line).position === "prefix";
      if (bare && parts[i + 1][0].startsWith("(")) parts[i] = [`(${line})`];
    }
    const lines: Block[] = [];
    for (const part of parts) {
      const attached = part.length === 1 && (part[0].startsWith("{") || this.#pattern(part[0]).position === "postfix");
      lines.push(attached && lines.at(-1)?.length === 1 ? run(lines.pop() as Block, " ", part) : part);
    }
    return this.#joined(lines, "");
  }

  // The semicolon never ends a line, where it would end the command.
  #sections(name: string, sections: readonly Section[], args: List, scope: Scope): Block {
    const implicit = this.vocabulary.syntaxOf(name)?.implicit ?? [];
    const remaining = [...args];
    const item = (kind: string, list: NestedList): Block =>
      kind === "fun" ? this.#function(list, implicit, scope) : this.expression(list, scope);
    const blocks = sections.map((section) => {
      if (typeof section === "object") return section.map((kind) => item(kind, remaining.shift() as NestedList));
      return (remaining.shift() as List).map((list) =>
        section === "list" ? this.#element(list, scope) : this.#namedFunction(list, implicit, scope),
      );
    });
    return run(
      ...blocks.map((items, i) => run(i === 0 ? "" : items.length > 0 ? "; " : ";", this.#joined(items, ","))),
    );
  }

  #element(list: NestedList, scope: Scope): Block {
    if (!isList(list) || list.length !== 2 || !isName(list[0]) || !/^[A-Z]/.test(list[0])) {
      return this.expression(list, scope);
    }
    return run(list[0], list[1] === "asc" || list[1] === "desc" ? " " : ": ", this.expression(list[1], scope));
  }

  #namedFunction(list: NestedList, implicit: readonly string[], scope: Scope): Block {
    if (!isList(list) || isFunction(list)) return this.#function(list, implicit, scope);
    const [label, fn, extra] = list;
    const tail = extra === undefined ? "" : run(" :: ", this.expression(extra, scope));
    return run(`${writeList(label)}: `, this.#function(fn, implicit, scope), tail);
  }

  /** In implicit form if it has the implicit parameters and they would hide no outer one that it uses. */
  #function(list: NestedList, implicit: readonly string[], scope: Scope): Block {
    if (!isFunction(list)) return typeof list === "string" ? [`fun ${list}`] : this.expression(list, scope);
    const parameters = list.slice(1, -1) as readonly List[];
    const body = list[list.length - 1];
    const declared = parameters.length === implicit.length && parameters.every(([, type], i) => type === implicit[i]);
    if (!declared || isFunction(body) || scope.slice(0, implicit.length).some((outer) => mentions(body, outer))) {
      return this.#explicitFunction(list, scope);
    }
    const names = parameters.map(([name]) => name as string);
    return this.expression(body, [...names, ...without(scope, names).slice(names.length)]);
  }

  #explicitFunction(list: List, scope: Scope): Block {
    const parameters = list.slice(1, -1) as readonly List[];
    const head = parameters.map(([name, type]) => `${writeList(name)}: ${this.#type(type)}`).join(", ");
    const names = parameters.map(([name]) => name);
    return run(`fun(${head}) `, this.expression(list[list.length - 1], without(scope, names)));
  }

  #constantType(type: NestedList): string {
    const text = this.#type(type);
    return text.startsWith("[") ? writeList(type) : text;
  }

  #type(type: NestedList): string {
    if (!isList(type)) return writeList(type);
    const [head, first] = type;
    if (head === "typeOf" && type.length === 2) return `typeOf(${this.expression(first, []).join(" ")})`;
    if (type.length === 2 && isName(head) && /^[A-Z]/.test(head)) return `${head}: ${this.#type(first)}`;
    const parts = type.map((part) => this.#type(part));
    const applied = type.length > 1 && (isName(head) || head === "tuple");
    return applied ? `${parts[0]}(${parts.slice(1).join(", ")})` : `[${parts.join(", ")}]`;
  }

  #items(lists: List, scope: Scope): Block {
    const blocks = lists.map((list) => this.expression(list, scope));
    return this.#joined(blocks, ",");
  }

  /** On one line if they fit; else one below the other, or filling lines where all are short. */
  #joined(blocks: readonly Block[], separator: string): Block {
    const flat = blocks.every((block) => block.length === 1);
    const length = blocks.reduce((sum, [line]) => sum + line.length + separator.length + 1, 0);
    if (flat && (length <= this.width || blocks.length < 2))
      return [blocks.map(([line]) => line).join(`${separator} `)];
    const fill = flat && separator !== "" && blocks.every(([line]) => line.length <= this.width / 4);
    const lines: string[] = [];
    for (const [i, block] of blocks.entries()) {
      const ended = i < blocks.length - 1 ? run(block, separator) : block;
      const last = lines.length - 1;
      if (i === 0) lines.push(...ended);
      else if (fill && lines[last].length + ended[0].length < this.width) lines[last] += ` ${ended[0]}`;
      else lines.push(...indented(ended));
    }
    return lines;
  }
}

const without = (scope: Scope, hidden: List): Scope =>
  scope.map((name) => (hidden.includes(name as string) ? undefined : name));

/** Whether the arguments can be written in a bracket with these sections. Otherwise only the list form can say it. */
function fits(sections: readonly Section[], args: List): boolean {
  const kinds = sections.flat();
  const fitting = (kind: string, arg: NestedList): boolean => {
    if (kind === "fun") return isFunction(arg) || typeof arg === "string";
    return kind === "_" || (isList(arg) && (kind === "list" || arg.length > 0));
  };
  return kinds.length === args.length && kinds.every((kind, i) => fitting(kind, args[i]));
}
