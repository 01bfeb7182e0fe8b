import { sortStream } from "../../core/index.ts";
import { entriesIn, TreeBuilder } from "./building.ts";
import type { IndexKind } from "./kind.ts";
import { entrySchema } from "./paged-index.ts";
import { PageWriter } from "./pages.ts";

export const BTREE: IndexKind = {
  name: "btree",
  noun: "a B-tree",
  help: "An ordered index from keys to the ids of a relation's tuples.",
  arrangement: {
    build(keyType, entries, context, order) {
      const schema = entrySchema(keyType);
      // The sort is stable, so ids that ascend need not be compared.
      const sortKeys = order.byId ? schema.attributes.slice(0, 1) : schema.attributes;
      const writer = new PageWriter(keyType, context.store.blobWriter());
      const builder = new TreeBuilder(keyType, writer);
      let size = 0;
      for (const batch of order.byKey ? entries : sortStream(context, schema, entries, sortKeys)) {
        context.checkCancelled();
        const { keys, ids } = entriesIn(batch);
        for (let row = 0; row < batch.length; row++) builder.add(keys[row], ids[row]);
        size += batch.length;
      }
      const root = builder.finish();
      return { pages: writer.finish(), root, size, bits: 0 };
    },
    treeOf: ({ root }) => root,
    change: (state, changes, changer) => ({
      ...state,
      root: changer.apply(state.root, changes),
      size: state.size + changer.growth,
    }),
  },
};
