// hyparquet's main entry is asynchronous; these are the synchronous modules that Terzo takes from it.
import { library } from "../io/library.ts";

const load = () => ({
  ...library<typeof import("hyparquet/src/column.js")>("hyparquet/src/column.js"),
  ...library<typeof import("hyparquet/src/convert.js")>("hyparquet/src/convert.js"),
  ...library<typeof import("hyparquet/src/metadata.js")>("hyparquet/src/metadata.js"),
  ...library<typeof import("hyparquet/src/variant.js")>("hyparquet/src/variant.js"),
  ...library<typeof import("hyparquet/src/wkb.js")>("hyparquet/src/wkb.js"),
});

let loaded: ReturnType<typeof load> | undefined;

export const hyparquet = () => (loaded ??= load());

let codecs: typeof import("hyparquet-compressors") | undefined;
let nativeSnappy: typeof import("snappy") | undefined;

export const otherCodecs = () => (codecs ??= library<NonNullable<typeof codecs>>("hyparquet-compressors"));
export const snappy = () => (nativeSnappy ??= library<NonNullable<typeof nativeSnappy>>("snappy"));
