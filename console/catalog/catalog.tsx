import { useState } from "preact/hooks";
import type { ObjectInfo, PieceInfo } from "../../server/console/protocol.ts";
import { insert } from "../editor/editing.ts";
import { bytes, counted, whole } from "../format.ts";
import { canRun, catalog, run } from "../state.ts";
import { Icon, IconButton } from "../ui/icon.tsx";
import { chooseFiles } from "./import.tsx";

const SHOWN_ROWS = 1000;
/** With fewer objects, there is nothing to search for. */
const LEAST_TO_FILTER = 10;

function Placement({ pieces }: { pieces: readonly PieceInfo[] }) {
  const numbers = [...new Set(pieces.flatMap(({ servers }) => servers))].sort((a, b) => a - b);
  const shares = numbers.map((server) => {
    const own = pieces.filter(({ servers }) => servers.includes(server));
    const total = (of: "rows" | "bytes") => own.reduce((sum, piece) => sum + piece[of], 0);
    const cells = own.map(({ row, column }) => `(${row}, ${column})`).join(" ");
    return { server, cells, count: own.length, rows: total("rows"), size: total("bytes") };
  });
  const most = Math.max(1, ...shares.map(({ size }) => size));
  return (
    <ul class="placement" aria-label="Where its pieces lie">
      {shares.map(({ server, cells, count, rows, size }) => (
        <li key={server} title={`Row and column of its pieces: ${cells}`}>
          <span>{server === 0 ? "Master" : `Server ${server}`}</span>
          <meter value={size} max={most} />
          <span class="muted">{`${counted(count, "piece")} · ${counted(rows, "row")} · ${bytes(size)}`}</span>
        </li>
      ))}
    </ul>
  );
}

function queryFor({ name, kind, attributes, rows = 0 }: ObjectInfo): string {
  if ((kind === "flist" || kind === "view") && attributes.length > 0)
    return `select * from "${name}" limit ${SHOWN_ROWS}`;
  return rows > SHOWN_ROWS * SHOWN_ROWS ? `query ${name} feed head[${SHOWN_ROWS}] consume` : `query ${name}`;
}

function Entry({ object }: { object: ObjectInfo }) {
  const { name, kind, type, attributes, rows, pieces, problem } = object;
  const size = [kind, rows !== undefined && counted(rows, "row"), object.bytes && bytes(object.bytes)];
  return (
    <li class="object">
      <details>
        <summary>
          <Icon name="next" />
          <span class="cut grow">{name}</span>
          {problem ? <Icon name="warning" /> : <span class="muted">{rows === undefined ? kind : whole(rows)}</span>}
        </summary>
        <p class="muted">{problem ?? (attributes.length > 0 ? size.filter(Boolean).join(" · ") : type)}</p>
        {attributes.map(([attribute, attributeType]) => (
          <button
            type="button"
            class="quiet attribute"
            key={attribute}
            title="Insert at the cursor"
            onClick={() => insert(attribute)}
          >
            <span class="cut grow">{attribute}</span>
            <code class="cut muted">{attributeType}</code>
          </button>
        ))}
        {pieces && <Placement pieces={pieces} />}
      </details>
      <IconButton icon="table" label={`Show ${name}`} disabled={!canRun.value} onClick={() => run(queryFor(object))} />
    </li>
  );
}

export function CatalogPane() {
  const [filter, setFilter] = useState("");
  const { databases = [], open, objects = [], inTransaction } = catalog.value ?? {};
  const isFiltered = objects.length >= LEAST_TO_FILTER;
  const shown = objects
    .filter(({ name }) => !isFiltered || name.toLowerCase().includes(filter.toLowerCase()))
    .sort((a, b) => a.name.localeCompare(b.name));
  return (
    <nav class="pane catalog" aria-label="Catalog">
      <div class="bar">
        <h2 class="grow">Databases</h2>
        <IconButton icon="upload" label="Import a file" onClick={chooseFiles} />
      </div>
      <ul class="scrolls">
        {databases.length === 0 && <li class="muted note">None yet.</li>}
        {databases.map((name) => (
          <li key={name}>
            <button
              type="button"
              class="quiet database"
              aria-current={name === open}
              // Closing a database would commit its transaction.
              disabled={name !== open && (!canRun.value || inTransaction)}
              onClick={() => name !== open && run(`${open ? "close database;\n" : ""}open database ${name};`)}
            >
              <Icon name="database" />
              <span class="cut">{name}</span>
            </button>
            {name === open && (
              <ul>
                {isFiltered && (
                  <li class="note">
                    <input
                      type="search"
                      placeholder="Filter"
                      aria-label="Filter the objects"
                      value={filter}
                      onInput={({ currentTarget }) => setFilter(currentTarget.value)}
                    />
                  </li>
                )}
                {objects.length === 0 && <li class="muted note">Empty. Drop a file on the page to make a table.</li>}
                {shown.map((object) => (
                  <Entry key={object.name} object={object} />
                ))}
              </ul>
            )}
          </li>
        ))}
      </ul>
    </nav>
  );
}
