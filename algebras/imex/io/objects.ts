import { existsSync } from "node:fs";
import {
  type Context,
  describeType,
  hasListForm,
  isStream,
  listPieces,
  operator,
  scalar,
  type Type,
  UserError,
  userFile,
  writeList,
} from "../../../core/index.ts";
import { bool, string, text } from "../../standard/index.ts";
import { excerpt, OutputFile } from "./files.ts";

const PENDING_CHARACTERS = 1 << 15;

export const isFile = scalar({
  name: "isFile",
  help: "Whether a file or folder of that name exists.",
  example: ["isFile('.')", "TRUE"],
  volatile: true,
  args: [[string, text]],
  result: bool,
  run: (path) => existsSync(userFile(path)),
});

/** Gives FALSE, with a warning, if the file cannot be written. */
function succeeds(name: string, context: Context, write: () => void): boolean {
  try {
    write();
    return true;
  } catch (error) {
    context.checkCancelled();
    if (!(error instanceof UserError)) throw error;
    context.console.warn(`${name}: ${error.message}`);
    return false;
  }
}

function writeWhole(path: string, write: (file: OutputFile) => void): void {
  const file = new OutputFile(path);
  try {
    write(file);
  } catch (error) {
    file.discard();
    throw error;
  }
  file.commit();
}

function writeObject(path: string, name: string, type: Type, value: unknown, context: Context): void {
  if (!/^[A-Za-z]\w{0,47}$/.test(name)) throw new UserError(`${excerpt(name)} cannot name an object`);
  if (!hasListForm(type, context)) throw new UserError(`a ${describeType(type)} has no list form`);
  writeWhole(path, (file) => {
    let pending = `(OBJECT ${name} () ${writeList(type)} `;
    for (const piece of listPieces({ type, value }, context, "\n  ")) {
      pending += piece;
      if (pending.length < PENDING_CHARACTERS) continue;
      file.write(pending);
      pending = "";
    }
    file.write(`${pending})\n`);
  });
}

export const saveObject = operator({
  name: "saveObject",
  syntax: "_ op[_, _]",
  signature: "T x string x text -> bool",
  help: "Writes a value under a name to a file that restore reads. Gives FALSE, with a warning, if it cannot.",
  example: [`7 saveObject["seven", '/dev/null']`, "TRUE"],
  effects: true,
  bind(call) {
    const { context } = call;
    const [source, title, file] = call.arity(3);
    if (isStream(source.type)) source.reject("a value", "consume turns a stream into a relation");
    const [operand, nameOf, pathOf] = [source.any(), title.value(string), file.value(text)];
    return {
      type: bool.name,
      run() {
        const [value, name, path] = [operand(), nameOf(), pathOf()];
        if (name === undefined || path === undefined) return undefined;
        return succeeds("saveObject", context, () => writeObject(path, name, source.type, value, context));
      },
    };
  },
});

export const saveto = operator({
  name: "saveto",
  syntax: "_ op _",
  signature: "(string | text) x (string | text) -> bool",
  help: "Writes the first to the file that the second names. Gives FALSE, with a warning, if it cannot.",
  example: ["'some words' saveto '/dev/null'", "TRUE"],
  effects: true,
  bind(call) {
    for (const argument of call.arity(2))
      if (!argument.is(string) && !argument.is(text)) argument.reject("a string or text");
    return {
      type: bool.name,
      scalar: (content: string, path: string) =>
        succeeds("saveto", call.context, () => writeWhole(path, (file) => file.write(content))),
    };
  },
});
