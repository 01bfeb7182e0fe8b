import { fieldsOf, type Type, type TypeConstructor, UserError, unwrap } from "../../core/index.ts";
import type { IndexOrigin } from "../relational/index.ts";
import { spatialKey } from "../spatial/index.ts";
import { directoryOf, pagesIn } from "./pages.ts";
import { RTree } from "./rtree.ts";

const FORMAT_VERSION = 1;

interface SavedTree {
  readonly version: number;
  readonly directory: Float64Array;
  readonly origin: IndexOrigin | undefined;
}

export const DIMENSIONS = [2, 3];

export const treeName = (dimensions: number): string => (dimensions === 2 ? "rtree" : "rtree3");

/** Undefined if the type is not that of an R-tree. */
export const dimensionsOf = (type: Type): number | undefined =>
  DIMENSIONS.find((dimensions) => unwrap(type, treeName(dimensions)));

export const treeConstructor = (dimensions: number): TypeConstructor<RTree> => ({
  name: treeName(dimensions),
  help: `An index from boxes in ${dimensions} dimensions to the ids of a relation's tuples.`,
  example: dimensions === 2 ? "rtree(tuple([Pos: point]), point, FALSE)" : "rtree3(tuple([Box: rect3]), rect3, FALSE)",
  checkParameters([tuple, key, flag, ...more], { registry }) {
    const keyType = key && registry.dataType(key);
    const fits = fieldsOf(tuple) && keyType && spatialKey(keyType)?.dimensions === dimensions && flag === "FALSE";
    if (fits && more.length === 0) return undefined;
    return `an ${treeName(dimensions)} takes a tuple type, a key type of kind SPATIAL${dimensions}D, and FALSE`;
  },
  describe: ({ count }, type) => `an R-tree of ${count} entries with keys of type ${type[2]}`,
  persistence: {
    save({ pages, origin }) {
      const { directory, blobs } = directoryOf(pages);
      return { data: { version: FORMAT_VERSION, directory, origin } satisfies SavedTree, blobs };
    },
    load({ data, blobs }, _type, { store }) {
      const { version, directory, origin } = data as SavedTree;
      if (version !== FORMAT_VERSION) {
        throw new UserError(`this R-tree has the format ${version}, but this Terzo reads ${FORMAT_VERSION}`, {
          hint: "delete it and create it again",
        });
      }
      return Object.assign(new RTree(dimensions, pagesIn(directory, blobs, dimensions), store), { origin });
    },
    revision: (tree) => tree.revision,
  },
});
