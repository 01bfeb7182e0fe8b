import { rowsOf } from "../../core/host.ts";

/** Starts a query, and stops it after its first row. Gives the function that reads the rest and ends it. */
export async function halfRead({ session, context }, query) {
  const rows = [];
  let resume;
  let ended;
  await new Promise((started, failed) => {
    ended = session.run(query, {
      async result(result) {
        const reader = rowsOf(result, context).read()[Symbol.iterator]();
        const first = reader.next();
        await new Promise((resolve) => {
          resume = resolve;
          started();
        });
        for (let next = first; !next.done; next = reader.next()) rows.push([...next.value]);
      },
    });
    ended.catch(failed);
  });
  return async () => {
    resume();
    await ended;
    return rows;
  };
}

/**
 * A translator under which `later E` takes its snapshot at once, and becomes `query E` only when `resume` is called.
 * Pass it to `openSession`, and start such a query with `start`.
 */
export function delaying() {
  let paused;
  return {
    translate(text) {
      if (!text.startsWith("later ")) return undefined;
      return new Promise((resolve) => paused(() => resolve({ command: text.replace("later", "query") })));
    },
    /** Gives the function that lets the query go on, and gives its outcome. */
    start: (run, expression) =>
      new Promise((started) => {
        paused = (resume) =>
          started(() => {
            resume();
            return outcome;
          });
        const outcome = run(`later ${expression}`);
      }),
  };
}
