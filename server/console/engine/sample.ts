import { readFileSync } from "node:fs";
import type { CancelFlag, Session } from "../../../core/host.ts";
import { objectNames } from "./catalog.ts";
import type { ScriptRun } from "./script-run.ts";

const DATABASE = "SAMPLE";
const TASK = "Making the sample";
/** The generator's other objects would only crowd the catalog. */
const KEPT = ["streets", "trips", "vehicles", "districts"];

/** A script of the package with those that it calls, since their names count from the package's folder. */
const withIncludes = (path: string): string =>
  readFileSync(new URL(`../${path}`, import.meta.url), "utf8").replace(/^@@(\S+)/gm, (_, name) => withIncludes(name));

/** Opens the sample's database, which is made first if there is none. One that was not finished is deleted. */
export async function openSample(run: ScriptRun, session: Session, cancel: CancelFlag): Promise<void> {
  const start = performance.now();
  const exists = session.databaseNames().includes(DATABASE);
  const opening = [
    ...(session.databaseName ? ["close database"] : []),
    ...(exists ? [] : [`create database ${DATABASE}`]),
    `open database ${DATABASE}`,
  ];
  if (!(await run.script(opening.join(";\n"), TASK)) || exists) return;
  const tidy = async () => {
    const others = (await session.inQuery(objectNames)).filter((name) => !KEPT.includes(name));
    return run.script([...others.map((name) => `delete ${name}`), "commit transaction"].join(";\n"), TASK);
  };
  const script = `begin transaction;\n${withIncludes("examples/berlinmod/console.sec")}`;
  if ((await run.script(script, TASK)) && (await tidy())) {
    run.say("done", `Made the database ${DATABASE}`, { ms: performance.now() - start });
    return;
  }
  cancel.clear();
  const undoing = [...(session.inTransaction ? ["abort transaction"] : []), "close database"];
  await run.script([...undoing, `delete database ${DATABASE}`].join(";\n"), TASK);
}
