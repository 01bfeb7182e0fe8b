import { useState } from "preact/hooks";
import { DOWNLOADS, type DownloadFormat, type TableResult } from "../../server/console/protocol.ts";
import { addressOf, call } from "../api.ts";
import { counted, whole } from "../format.ts";
import { complain, notice, orders } from "../state.ts";
import { Icon } from "../ui/icon.tsx";
import { Spinner } from "../ui/parts.tsx";
import { Grid } from "./grid.tsx";

async function download({ id, rowCount, fullCount }: TableResult, format: DownloadFormat): Promise<void> {
  const { file, warnings } = await call("download", { result: id, order: orders.value[id], format });
  const link = { href: addressOf("download", { file }), download: `result-${id}.${DOWNLOADS[format].ending}` };
  Object.assign(document.createElement("a"), link).click();
  if (rowCount < fullCount) warnings.push(`the file has only the first ${whole(rowCount)} rows`);
  if (warnings.length > 0) notice.value = { kind: "warning", text: warnings.join("\n") };
}

function Downloads({ result }: { result: TableResult }) {
  const [isBusy, setBusy] = useState(false);
  const hasShapes = result.columns.some(({ role }) => role === "shape");
  const formats = (Object.keys(DOWNLOADS) as DownloadFormat[]).filter((format) => hasShapes || format !== "geojson");
  const start = async (format: DownloadFormat) => {
    setBusy(true);
    await download(result, format).catch(complain);
    setBusy(false);
  };
  return (
    <fieldset class="downloads" aria-label="Download" disabled={isBusy}>
      {isBusy ? <Spinner /> : <Icon name="download" />}
      {formats.map((format) => (
        <button
          type="button"
          class="quiet"
          key={format}
          title={`Download as ${DOWNLOADS[format].label}`}
          onClick={() => start(format)}
        >
          {DOWNLOADS[format].label}
        </button>
      ))}
    </fieldset>
  );
}

export function ResultTable({ result }: { result: TableResult }) {
  const { rowCount, fullCount } = result;
  return (
    <>
      <Grid result={result} />
      <div class="bar foot">
        <span class={rowCount < fullCount ? "warning grow" : "grow"}>
          {rowCount < fullCount && `The first ${whole(rowCount)} of `}
          {counted(fullCount, "row")}
        </span>
        <Downloads result={result} />
      </div>
    </>
  );
}
