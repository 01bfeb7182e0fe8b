import {
  type DataType,
  type Operator,
  Schema,
  type Signature,
  streamOf,
  streamOfRows,
  streamType,
} from "../../../core/index.ts";
import { geographic } from "../../geodesy/index.ts";

type Row = readonly unknown[];

/** The result in the overloads of a `tupleSource`, whose implementations give an array for each tuple. */
export const ROWS = streamOf({ name: "tuple" } as DataType<Row>);

/** Like `geographic`, for an operator that gives a stream of tuples with these attributes. */
export function tupleSource(
  { overloads, ...heading }: Pick<Operator, "name" | "help" | "example"> & { readonly overloads: readonly Signature[] },
  attributes: Readonly<Record<string, DataType>>,
): Operator {
  const ofRows = geographic({ ...heading, overloads });
  const specs = Object.entries(attributes).map(([name, dataType]) => ({ name, dataType }));
  const tuple = `tuple([${specs.map(({ name, dataType }) => `${name}: ${dataType.name}`).join(", ")}])`;
  return {
    ...heading,
    get signature() {
      return [ofRows.signature].flat().map((each) => each.replace("tuple", tuple));
    },
    bind(call) {
      const binding = ofRows.bind(call);
      const elements = binding && "run" in binding ? binding.elements : undefined;
      if (!elements) return undefined;
      const schema = new Schema(specs);
      const operands = call.args.map((argument) => argument.any());
      return {
        type: streamType(schema.type),
        run: () => streamOfRows(schema, elements(operands.map((operand) => operand())) as Iterable<Row>, call.pace),
      };
    },
  };
}
