import {
  compareValues,
  dataFromList,
  dataToList,
  operator,
  readList,
  streamOfRows,
  streamType,
  tuplesOf,
  UserError,
  writeList,
} from "../../../core/index.ts";
import { string, text } from "../../standard/index.ts";

const FIELD_ATTRIBUTES = [
  { name: "Field", dataType: string },
  { name: "Type", dataType: text },
  { name: "Value", dataType: text },
];

const toFields = operator({
  name: "toFields",
  syntax: "_ op[_]",
  signature: "stream(tuple) x attribute -> stream(tuple([attribute, Field: string, Type: text, Value: text]))",
  help: "One tuple per attribute of each input tuple: the key, and the attribute's name, type and value.",
  example: ["intstream(7, 7) transformstream toFields[Elem] consume", `((7 "Elem" 'int' '7'))`],
  pulls: "onDemand",
  splits: { byRow: 0 },
  bind(call) {
    const [source, name] = call.arity(2);
    const input = source.tuples();
    const key = name.attributeOf(input.schema);
    const schema = call.schema([key, ...FIELD_ATTRIBUTES]);
    function* rows(): Generator<unknown[]> {
      for (const tuple of tuplesOf(input.open())) {
        for (const { name, dataType, index } of input.schema.attributes) {
          const value = tuple.get(index);
          const written = dataType.layout === "string" ? value : writeList(dataToList(dataType, value));
          yield [tuple.get(key.index), name, dataType.name, written];
        }
      }
    }
    return { type: streamType(schema.type), run: () => streamOfRows(schema, rows(), call.pace) };
  },
});

const fromFields = operator({
  name: "fromFields",
  syntax: "_ _ op",
  signature: "stream(tuple([key, Field: string, Type: text, Value: text])) x rel -> stream(tuple)",
  help: "The inverse of toFields. The relation only supplies the type; the fields of one key must be adjacent.",
  example: ["intstream(7, 8) transformstream toFields[Elem] intstream(1, 0) consume fromFields consume", "((7) (8))"],
  pulls: "onDemand",
  bind(call) {
    const [source, pattern] = call.arity(2);
    const input = source.tuples();
    const { schema } = pattern.table();
    const [key, ...rest] = input.schema.attributes;
    const fits = ({ name, dataType }: (typeof FIELD_ATTRIBUTES)[number], i: number): boolean =>
      rest[i].name === name && rest[i].dataType === dataType;
    if (rest.length !== 3 || !FIELD_ATTRIBUTES.every(fits)) source.reject("a stream as toFields gives it");

    function* rows(): Generator<unknown[]> {
      let current: { key: unknown; row: unknown[] } | undefined;
      for (const { batch, row } of tuplesOf(input.open())) {
        const [keyValue, field, , written] = batch.values(row) as [unknown, ...(string | undefined)[]];
        if (!current || compareValues(key.dataType, current.key, keyValue) !== 0) {
          if (current) yield current.row;
          current = { key: keyValue, row: schema.attributes.map(() => undefined) };
        }
        const attribute = schema.find(field ?? "");
        if (!attribute) throw new UserError(`fromFields: the relation has no attribute ${field}`);
        const { dataType, index } = attribute;
        current.row[index] =
          written === undefined || dataType.layout === "string"
            ? written
            : dataFromList(dataType, readList(written, { files: false }));
      }
      if (current) yield current.row;
    }
    return { type: streamType(schema.type), run: () => streamOfRows(schema, rows(), call.pace) };
  },
});

export const fieldOperators = [toFields, fromFields];
