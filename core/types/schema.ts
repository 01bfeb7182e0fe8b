import type { DataType } from "../algebra/data-type.ts";
import { spelledOut, type Type, tupleType } from "./type.ts";

export interface AttributeSpec {
  readonly name: string;
  readonly dataType: DataType;
}

export interface Attribute extends AttributeSpec {
  readonly index: number;
}

/** A tuple type with its attribute types looked up. A stream of values has the one attribute `Elem`. */
export class Schema {
  readonly attributes: readonly Attribute[];
  readonly type: Type;

  constructor(attributes: readonly AttributeSpec[]) {
    this.attributes = attributes.map(({ name, dataType }, index) => ({ name, dataType, index }));
    this.type = tupleType(attributes.map(({ name, dataType }) => [name, spelledOut(dataType.name)]));
  }

  static ofValues(dataType: DataType): Schema {
    return new Schema([{ name: "Elem", dataType }]);
  }

  get names(): string[] {
    return this.attributes.map(({ name }) => name);
  }

  find(name: string): Attribute | undefined {
    return this.attributes.find((attribute) => attribute.name === name);
  }
}
