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

/** Pass its `translate` to `openSession`. A query begun with `start` then takes its snapshot, and waits to be run. */
export function delaying() {
  const announced = new Map();
  return {
    translate(text) {
      const started = announced.get(text);
      announced.delete(text);
      return started && new Promise((resume) => started(resume));
    },
    /** Gives the function that lets the query go on, and gives its outcome. */
    async start(run, expression) {
      const started = new Promise((resolve) => announced.set(`query ${expression}`, resolve));
      const outcome = run(`query ${expression}`);
      const resume = await started;
      return () => {
        resume();
        return outcome;
      };
    },
  };
}
