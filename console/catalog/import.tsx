// A file that is dropped on the page becomes a table.

import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import type { Failure, Preview } from "../../server/console/protocol.ts";
import { addressOf, call, failureOf, request } from "../api.ts";
import { bytes } from "../format.ts";
import { canRun, catalog, running } from "../state.ts";
import { Icon } from "../ui/icon.tsx";
import { Dialog, Problem, Spinner, useLoaded } from "../ui/parts.tsx";

const NAME = "[A-Za-z]\\w*";
/** The files that go with a shapefile. */
const COMPANION = /\.(dbf|shx|prj|cpg|dbt|sbn|sbx|qix)$/i;

interface Upload {
  readonly id: string;
  readonly file: File;
  readonly sent: Promise<unknown>;
}

/** They are offered one after the other. */
const uploads = signal<readonly Upload[]>([]);
const isDragging = signal(false);

function offer(files: readonly File[]): void {
  const companions = files.filter(({ name }) => COMPANION.test(name));
  const mains = files.filter((file) => !companions.includes(file));
  const added = (mains.length > 0 ? mains : files).map((file) => {
    const id = crypto.randomUUID();
    const send = (body: File) => request(addressOf("upload", { upload: id, file: body.name }), { method: "PUT", body });
    const sent = Promise.all([file, ...(/\.shp$/i.test(file.name) ? companions : [])].map(send));
    // Its dialog tells of a failure.
    sent.catch(() => {});
    return { id, file, sent };
  });
  uploads.value = [...uploads.value, ...added];
}

export function chooseFiles(): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.addEventListener("change", () => offer([...(input.files ?? [])]));
  input.click();
}

/** Before the editor sees them, which would take a file for text. */
export function acceptDrops(): void {
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    const listener = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      isDragging.value = type === "dragover" || (type === "dragleave" && event.relatedTarget !== null);
      if (type === "drop") offer([...event.dataTransfer.files]);
    };
    addEventListener(type, listener, { capture: true });
  }
}

function freeName(wanted: string, taken: readonly string[]): string {
  const isTaken = (name: string) => taken.some((other) => other.toLowerCase() === name.toLowerCase());
  let name = wanted;
  for (let number = 2; isTaken(name); number++) name = `${wanted}${number}`;
  return name;
}

/** With a capital, which no operator has. */
function tableNameOf({ name }: File): string {
  const stem = name.replace(/\..*/, "").replace(/\W+/g, "_").replace(/^_/, "").slice(0, 40);
  return /^[a-z]/i.test(stem) ? stem[0].toUpperCase() + stem.slice(1) : `Table_${stem}`;
}

const Rows = ({ columns, cells }: Preview) => (
  <div class="scrolls preview">
    <table>
      <thead>
        <tr>
          {columns.map(({ name, type, role }) => (
            <th key={name} class={role}>
              {name} <code class="muted">{type}</code>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {cells.map((row) => (
          <tr key={row}>
            {columns.map(({ name, role }, i) => (
              <td key={name} class={row[i] === null ? `${role} undefined` : role}>
                {row[i] ?? "undefined"}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  </div>
);

function ImportDialog({ id, file, sent }: Upload) {
  const { open, databases = [], objects = [] } = catalog.value ?? {};
  const names = objects.map(({ name }) => name);
  const [table, setTable] = useState(freeName(tableNameOf(file), names));
  const [database, setDatabase] = useState(freeName("work", databases));
  const [options, setOptions] = useState("");
  const [refusal, setRefusal] = useState<Failure>();
  const source = { upload: id, file: file.name, options };
  const { value, failure, isBusy } = useLoaded(() => sent.then(() => call("preview", source)), [options]);
  const next = () => {
    uploads.value = uploads.value.filter((upload) => upload.id !== id);
  };
  const discard = () => {
    next();
    void call("discard", { upload: id }).catch(() => {});
  };
  const submit = (event: Event) => {
    event.preventDefault();
    if (names.includes(table)) return setRefusal({ message: `there is an object ${table} already` });
    const importing = call("importFile", { ...source, table, newDatabase: open ? undefined : database });
    importing.then(next, (error) => setRefusal(failureOf(error)));
  };
  const nameField = (label: string, name: string, set: (name: string) => void, maxLength: number) => (
    <label>
      {label}
      <input
        type="text"
        {...{ value: name, required: true, pattern: NAME, maxLength }}
        title="A letter, and then letters, digits or _"
        onInput={({ currentTarget }) => set(currentTarget.value)}
      />
    </label>
  );
  return (
    <Dialog title={`Import ${file.name}`} onClose={discard}>
      <form onSubmit={submit} aria-busy={isBusy}>
        <div class="fields">
          {!open && nameField("New database", database, setDatabase, 15)}
          {nameField("Table", table, setTable, 48)}
          {(value?.takesOptions || failure || options) && (
            <label class="grow">
              Options
              <input
                type="text"
                placeholder="separator=;  decimal=,  dates=dmy  skip=1  types=Zip:string"
                onChange={({ currentTarget }) => setOptions(currentTarget.value.trim())}
                onKeyDown={(event) => {
                  if (event.key !== "Enter") return;
                  event.preventDefault();
                  setOptions(event.currentTarget.value.trim());
                }}
              />
            </label>
          )}
        </div>
        {[failure, refusal].map((each) => each && <Problem key={each} failure={each} />)}
        {value?.warnings.map((message) => (
          <Problem key={message} kind="warning" failure={{ message }} />
        ))}
        {value && <Rows {...value} />}
        <footer>
          {isBusy && <Spinner />}
          <span class="muted grow">
            {isBusy
              ? running.value
                ? "Waiting for the running command…"
                : "Reading the file…"
              : value && `The file has ${bytes(file.size)}. These are its first rows; the types fit all.`}
          </span>
          <button type="button" onClick={discard}>
            Cancel
          </button>
          <button type="submit" class="primary" disabled={isBusy || !value || !canRun.value}>
            Import
          </button>
        </footer>
      </form>
    </Dialog>
  );
}

export function Imports() {
  const [upload] = uploads.value;
  if (upload) return <ImportDialog key={upload.id} {...upload} />;
  if (!isDragging.value) return null;
  return (
    <div class="drop-zone">
      <Icon name="upload" />
      Drop the file to make a table of it
    </div>
  );
}
