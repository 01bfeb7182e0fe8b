import { effect } from "@preact/signals";
import { call } from "./api.ts";
import { chooseFiles } from "./catalog/import.tsx";
import { append } from "./editor/editing.ts";
import { text } from "./editor/notes.ts";
import { canRun, catalog, complain, messages, run, running, runsEnded } from "./state.ts";
import { Empty, Spinner } from "./ui/parts.tsx";

const FIRST_QUERIES = `# Each result with places is a layer of the map.
query streets;
select * from trips;`;

const QUERIES = `${FIRST_QUERIES}

# Ctrl+Enter runs the command at the cursor. For the chart:
select model, count(*) as trips, round(avg(km), 1) as km
from trips group by model order by trips desc;

# The trips that pass through a district
query districts;
query trips feed districts feed {d}
  symmjoin[.Trip passes ..Area_d] remove[Area_d] consume;

# Where everybody is at a quarter past eight
query trips feed
  projectextend[Licence, Model; Place: val(.Trip atinstant theInstant(2007, 5, 28, 8, 15))]
  filter[isdefined(.Place)] consume;`;

async function openSample(): Promise<void> {
  const number = await call("sample", {}).catch(complain);
  if (!number) return;
  const stop = effect(() => {
    const last = messages.value.findLast((message) => message.run === number);
    if (runsEnded.value < number) return;
    queueMicrotask(() => {
      stop();
      if (last?.kind !== "done") return;
      if (!text.value.includes(FIRST_QUERIES)) append(QUERIES);
      void run(FIRST_QUERIES);
    });
  });
}

/** In the place of a result, while there is none. */
export function Welcome() {
  const { databases = [], open } = catalog.value ?? {};
  if (running.value) {
    return (
      <div class="empty">
        <Spinner />
        <p class="cut">{running.value.label}</p>
      </div>
    );
  }
  if (open) {
    return (
      <Empty icon="table" title="No result yet">
        <p>Run a query, or drop a file on the page to make a table of it.</p>
      </Empty>
    );
  }
  return (
    <Empty icon="database" title={databases.length === 0 ? "Welcome to Terzo" : "No database is open"}>
      <p>
        {databases.length > 0 && "Pick one in the catalog, or start afresh. "}
        The sample is a day of a hundred vehicles in an invented town, with queries to try.
      </p>
      <div class="actions">
        <button type="button" class="primary" disabled={!canRun.value} onClick={openSample}>
          Load the sample
        </button>
        <button type="button" disabled={!canRun.value} onClick={chooseFiles}>
          Import a file
        </button>
      </div>
    </Empty>
  );
}
