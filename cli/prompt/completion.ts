import { COMMAND_FORMS, COMMAND_WORDS, type Session, SLOTS } from "../../core/host.ts";
import { fieldsOf, tupleWithin } from "../../core/index.ts";

/** The names that could finish the last word of a command in the making, and that word. */
export function complete(text: string, session: Session): [candidates: string[], word: string] {
  const word = /\w*$/.exec(text.slice(-100))?.[0] ?? "";
  const names = candidates(text.slice(0, text.length - word.length), session);
  return [[...new Set(names)].filter((name) => name.startsWith(word) && /^[A-Za-z]/.test(name)).sort(), word];
}

function candidates(before: string, session: Session): Iterable<string> {
  const { registry, objects } = session.context;
  const words = before.split(/\s+/).filter(Boolean);
  const head = words.join(" ");
  if (head === "") return [...COMMAND_WORDS, "help", "quit"];
  if (/^(help|\?)$/i.test(head)) return [...registry.operatorNames(), ...registry.typeNames(), ...COMMAND_WORDS, "sql"];
  if (/^(open|delete|restore) database$/.test(head)) return session.databaseNames().map((name) => name.toLowerCase());
  if (head === "list algebra") return registry.algebras.map(({ name }) => name);

  const forms = COMMAND_FORMS.map((form) => form.words).filter((form) =>
    words.every((word, i) => form[i] === word || form[i] === "NAME"),
  );
  const next = forms.map((form) => form[words.length]).filter(Boolean);
  if (next.includes("TYPE")) return registry.typeNames();
  if (next.length > 0 && !next.includes("EXPRESSION")) {
    return next.flatMap((choice) => (choice === "NAME" ? [...objects.names()] : choice in SLOTS ? [] : [choice]));
  }
  if (/\[\s*const\s+$/.test(before)) return registry.typeNames();
  const attributes = attributesIn(before, session);
  return before.endsWith(".") ? attributes : [...attributes, ...objects.names(), ...registry.operatorNames()];
}

/** Those of the objects that the text mentions, with the suffixes and labels that it brings in. */
function attributesIn(text: string, { context }: Session): string[] {
  const all = (pattern: RegExp) => Array.from(text.matchAll(pattern), (match) => match[1]);
  const usable = new Set(context.objects.names());
  const stored = all(/([A-Za-z]\w*)/g).flatMap((name) => {
    const type = usable.has(name) ? context.objects.typeOf(name) : undefined;
    return fieldsOf(type && tupleWithin(type))?.map(([attribute]) => attribute) ?? [];
  });
  const plain = [...stored, ...all(/\b([A-Z]\w*)\s*:(?![:=])/g)];
  return [...plain, ...all(/\{\s*([A-Za-z]\w*)\s*\}/g).flatMap((suffix) => plain.map((name) => `${name}_${suffix}`))];
}
