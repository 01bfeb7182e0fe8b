import { resultPieces } from "../../core/host.ts";
import type { Format, FormatName } from "./format.ts";

const nested: Format = (result, context, output) => {
  for (const piece of resultPieces(result, context, "\n  ")) output.write(piece);
  output.line("");
};

export const FORMATS: Record<FormatName, () => Promise<Format>> = {
  table: async () => (await import("./table.ts")).table,
  nested: async () => nested,
  json: async () => (await import("./json.ts")).json,
  csv: async () => (await import("./csv.ts")).csv,
  geojson: async () => (await import("./json.ts")).geoJson,
};
