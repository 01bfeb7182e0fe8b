// hyparquet's main entry is asynchronous; these are the synchronous modules that Terzo takes from it.
import { library } from "../io/library.ts";

const load = () => ({
  ...library<typeof import("hyparquet/src/column.js")>("hyparquet/src/column.js"),
  ...library<typeof import("hyparquet/src/convert.js")>("hyparquet/src/convert.js"),
  ...library<typeof import("hyparquet/src/metadata.js")>("hyparquet/src/metadata.js"),
  ...library<typeof import("hyparquet/src/variant.js")>("hyparquet/src/variant.js"),
  ...library<typeof import("hyparquet/src/wkb.js")>("hyparquet/src/wkb.js"),
  ...library<typeof import("hyparquet-compressors")>("hyparquet-compressors"),
});

let loaded: ReturnType<typeof load> | undefined;

export const hyparquet = () => (loaded ??= load());
