import { algebra, operator, streamType } from "../../../core/index.ts";
import { openSession } from "../../support/session.js";
import { pair, rowsIn } from "./random-batches.js";

/** A session in which `given(n)` is a stream of batches that the test supplies. */
export async function sessionWithGivenStreams(options) {
  let inputs = [];
  let collected;
  const open = new Set();
  const heading = { signature: "", help: "For tests.", example: ["1", "1"] };
  const given = operator({
    ...heading,
    name: "given",
    bind(call) {
      const input = inputs[call.args[0].plan.value];
      return {
        type: streamType(input.schema.type),
        *run() {
          const token = {};
          open.add(token);
          try {
            yield* input.batches;
          } finally {
            open.delete(token);
          }
        },
      };
    },
  });
  const collect = operator({
    ...heading,
    name: "collectRows",
    syntax: "_ op",
    pulls: "all",
    bind(call) {
      const input = call.args[0].stream();
      return {
        type: "int",
        run() {
          collected = rowsIn(input.open());
          return collected.length;
        },
      };
    },
  });
  const algebras = [algebra({ name: "TestAlgebra", types: [pair], operators: [given, collect] })];
  const session = await openSession({ algebras, ...options });

  const spills = { made: 0, kept: 0 };
  const { store } = session.context;
  const spill = store.spill.bind(store);
  store.spill = (schema) => {
    const file = spill(schema);
    const remove = file.remove.bind(file);
    spills.made++;
    spills.kept++;
    file.remove = () => {
      spills.kept--;
      remove();
    };
    return file;
  };

  /** The rows of a stream expression over `{ schema, batches }`. Fails if a stream or a spill file is left behind. */
  async function rows(expression, ...streams) {
    inputs = streams;
    await session.query(`${expression} collectRows`);
    if (open.size > 0 || spills.kept > 0) throw new Error(`${expression} did not clean up`);
    return collected;
  }
  return { ...session, rows, spills };
}

/** Rows as sorted text, to compare them in any order. */
export const asBag = (rows) => rows.map((row) => row.map((value) => `${typeof value} ${value}`).join("|")).sort();
