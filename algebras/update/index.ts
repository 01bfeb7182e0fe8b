import { algebra } from "../../core/index.ts";
import { deleteOperators } from "./deleting.ts";
import { insertOperators } from "./inserting.ts";
import { logMakers } from "./logging.ts";
import { updateOperators } from "./updating.ts";

export { type EntryChanges, maintenanceOperators } from "./maintenance.ts";

export { targetOf } from "./target.ts";

export const updateAlgebra = algebra({
  name: "UpdateRelationAlgebra",
  requires: ["StandardAlgebra", "RelationAlgebra"],
  operators: [...insertOperators, ...deleteOperators, ...updateOperators, ...logMakers],
});
