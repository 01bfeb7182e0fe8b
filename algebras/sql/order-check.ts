import { compareValues, operator, UserError, type Vector } from "../../core/index.ts";

function numbersAscend({ source, rows }: Vector, length: number): boolean {
  if (source.kind !== "number" || source.valid) return false;
  const { data } = source;
  let inOrder = 1;
  if (rows) for (let i = 1; i < length; i++) inOrder += +(data[rows[i - 1]] <= data[rows[i]]);
  else for (let i = 1; i < length; i++) inOrder += +(data[i - 1] <= data[i]);
  return inOrder === length;
}

/** A plan that counts on the order in which a relation is stored may be kept, and run after the relation has changed. */
export const orderCheck = operator({
  name: "sqlascending",
  syntax: "_ op[_]",
  signature: "stream(tuple) x attribute -> stream(tuple)",
  help: "Passes the stream on, and fails if the attribute ever descends.",
  example: ["intstream(1, 3) transformstream sqlascending[Elem] count", "3"],
  pulls: "onDemand",
  reads: "named",
  bind(call) {
    const [source, name] = call.arity(2);
    const input = source.tuples();
    const { dataType, index } = name.attributeOf(input.schema);
    return {
      type: input.type,
      *run() {
        let last: unknown;
        for (const batch of input.open()) {
          const vector = batch.vectors[index];
          const unchecked = numbersAscend(vector, batch.length) ? 1 : batch.length;
          for (let row = 0; row < unchecked; row++) {
            if (compareValues(dataType, last, vector.get(row)) > 0) {
              throw new UserError(`the tuples are not in the order of ${name.name()}`, { hint: "plan the query anew" });
            }
            last = vector.get(row);
          }
          last = vector.get(batch.length - 1);
          yield batch;
        }
      },
    };
  },
});
