const DECLARED = {
  ...Object.fromEntries("+ - * / ++ = # < <= > and or div".split(" ").map((name) => [name, ["_ op _"]])),
  ...Object.fromEntries(["feed", "count", "consume", "!"].map((name) => [name, ["_ op"]])),
  sqrt: ["op(_)"],
  attr: ["op(_, _)"],
  product: ["_ _ op"],
  between: ["_ op[_, _]"],
  project: ["_ op[list]"],
  filter: ["_ op[fun]", "ELEM"],
  extend: ["_ op[funlist]", "TUPLE"],
  groupby: ["_ op[list; funlist]", "GROUP"],
  join: ["_ _ op[fun]", "TUPLE", "TUPLE2"],
  fold: ["_ op[_; fun, _]", "ANY"],
};

/** A few operators of every shape, so that the parser is tested apart from the algebras. */
export const grammar = {
  syntaxOf(name) {
    const [pattern, ...implicit] = Object.hasOwn(DECLARED, name) ? DECLARED[name] : [];
    return pattern && { pattern, implicit };
  },
  isTypeName: (name) => ["int", "real", "text", "rel", "tuple", "stream"].includes(name),
  names: Object.keys(DECLARED),
};

/** The message, the marked text and the hint of the error that `action` throws. */
export function failure(text, action) {
  try {
    action(text);
  } catch ({ message, span, hint }) {
    return { message, marked: span && text.slice(span.start, span.end), hint };
  }
  throw new Error(`no error for ${text}`);
}
