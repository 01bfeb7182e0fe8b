import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { searchFor, UserError, userFile } from "../../../core/index.ts";
import { library } from "./library.ts";

/** The files that a name stands for, in sorted order: itself, unless it is a pattern and no file has that name. */
export function filesNamed(name: string): string[] {
  if (!/[*?[{]/.test(name) || existsSync(userFile(name))) return [name];
  const { globSync } = library<typeof import("tinyglobby")>("tinyglobby");
  const paths = globSync(name, { absolute: isAbsolute(name), expandDirectories: false, ...searchFor(name) });
  if (paths.length === 0) throw new UserError(`cannot read ${name}: no file matches this pattern`);
  return paths.sort();
}

/** Makes a message about one file say which, if there are several. */
export const about = (path: string, paths: readonly unknown[], message: string): string =>
  paths.length > 1 ? `in ${path}, ${message}` : message;

/** The same for a place, such as `line 3`. */
export const placeIn = (path: string, paths: readonly unknown[], place: string): string =>
  paths.length > 1 ? `${place} of ${path}` : place;
