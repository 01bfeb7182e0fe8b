// biome-ignore-all lint/a11y/noNoninteractiveElementToInteractiveRole: a grid is a table that takes keys

import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Page, TableResult } from "../../server/console/protocol.ts";
import { call } from "../api.ts";
import { clamp, whole } from "../format.ts";
import { complain, orders, selection } from "../state.ts";
import { Icon } from "../ui/icon.tsx";
import { Dialog, Problem, Spinner, useLoaded } from "../ui/parts.tsx";
import { Pages } from "./pages.ts";

/** In pixels, as in the style sheet. */
const ROW = 26;
const HEAD = 30;
const LETTER = 8.2;
/** Browsers have no taller elements, so beyond this a pixel of scrolling passes more than one of rows. */
const TALLEST = 15_000_000;

/** Of the row numbers and the columns. They only grow, as longer values come into view. */
function widthsOf({ columns, rowCount }: TableResult, cells: Page["cells"], before: readonly number[] = []): number[] {
  const widths = columns.map(({ name, type }, i) => {
    const longest = Math.max(name.length + type.length + 1, ...cells.map((row) => (row[i] ?? "undefined").length));
    return clamp(longest * LETTER + 22, before[i + 1] ?? 64, 420);
  });
  return [whole(rowCount).length * LETTER + 22, ...widths];
}

function CellDialog(props: { result: TableResult; row: number; column: number; onClose(): void }) {
  const { result, row, column } = props;
  const { value, failure, isBusy } = useLoaded(() => call("cell", { result: result.id, row, column }), []);
  return (
    <Dialog title={result.columns[column].name} onClose={props.onClose}>
      {failure ? (
        <Problem failure={failure} />
      ) : isBusy ? (
        <Spinner />
      ) : (
        <pre class="scrolls value">{value ?? "undefined"}</pre>
      )}
    </Dialog>
  );
}

/** Draws only the rows in view. */
export function Grid({ result }: { result: TableResult }) {
  const { id, columns, rowCount } = result;
  const order = orders.value[id];
  const pages = useMemo(() => new Pages(result, order), [order]);
  const knownWidths = useRef<number[]>(undefined);
  const scroller = useRef<HTMLDivElement>(null);
  const [height, setHeight] = useState(400);
  const [scrolled, setScrolled] = useState(0);
  /** `selects` until its row has arrived and is the selection. */
  const [cursor, setCursor] = useState({ position: -1, column: 0, selects: false });
  const [opened, setOpened] = useState<{ row: number; column: number }>();

  const fitting = Math.max(1, (height - HEAD) / ROW);
  const space = Math.min(rowCount * ROW, TALLEST) + HEAD;
  const rowsPerPixel = space > height ? (rowCount - fitting) / (space - height) : 0;
  const top = clamp(scrolled * rowsPerPixel, 0, Math.max(0, rowCount - fitting));
  const [first, last] = [Math.floor(top), Math.min(rowCount - 1, Math.floor(top + fitting))];
  const positions = Array.from({ length: last - first + 1 }, (_, i) => first + i);
  const inView = positions.map((position) => pages.at(position)?.cells).filter((cells) => cells !== undefined);
  const widths = widthsOf(result, knownWidths.current ? inView : result.first.cells, knownWidths.current);
  knownWidths.current = widths;
  const arrivals = pages.arrivals.value;
  const selected = selection.value?.result === id ? selection.value : undefined;

  function moveTo(wanted: number, column: number, selects = true): void {
    const position = clamp(wanted, 0, rowCount - 1);
    setCursor({ position, column: clamp(column, 0, columns.length - 1), selects });
    const newTop = clamp(top, position + 1 - fitting, position);
    if (newTop === top) return;
    scroller.current?.scrollTo({ top: newTop / rowsPerPixel });
    // The scroll event comes with the next frame, and the next key may come sooner.
    setScrolled(scroller.current?.scrollTop ?? 0);
  }

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ target }]) => setHeight(target.clientHeight));
    observer.observe(scroller.current as Element);
    return () => observer.disconnect();
  }, []);
  useEffect(() => {
    if (rowCount > 0) void pages.want(first, last);
  }, [pages, first, last]);
  useEffect(() => {
    const row = cursor.selects ? pages.at(cursor.position)?.row : undefined;
    if (row === undefined) return;
    selection.value = { result: id, row, by: "table" };
    // A key may have moved it on since this was drawn.
    setCursor((latest) => (latest === cursor ? { ...cursor, selects: false } : latest));
  }, [cursor, arrivals]);
  const latestMoveTo = useRef(moveTo);
  latestMoveTo.current = moveTo;
  useEffect(() => {
    if (selected?.by !== "map") return;
    const show = (position: number) => latestMoveTo.current(position, cursor.column, false);
    call("position", { result: id, order, row: selected.row }).then(show, complain);
  }, [selected]);
  useLayoutEffect(() => {
    const element = scroller.current as Element;
    const left = widths.slice(1, cursor.column + 1).reduce((sum, width) => sum + width, 0);
    element.scrollLeft = clamp(
      element.scrollLeft,
      left + widths[0] + widths[cursor.column + 1] - element.clientWidth,
      left,
    );
  }, [cursor.column]);

  function sortBy(column: number): void {
    const next = order?.column !== column ? { column, descending: false } : { column, descending: true };
    orders.value = { ...orders.value, [id]: order?.column === column && order.descending ? undefined : next };
    setCursor({ position: -1, column, selects: false });
    scroller.current?.scrollTo({ top: 0 });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { position, column } = cursor;
    const page = Math.floor(fitting);
    const steps: Record<string, number[]> = {
      ...{ ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] },
      ...{ PageUp: [-page, 0], PageDown: [page, 0], Home: [-rowCount, 0], End: [rowCount, 0] },
    };
    const [step, row] = [steps[event.key], pages.at(position)?.row];
    if (rowCount === 0 || event.target !== event.currentTarget) return;
    if (step) moveTo(position + step[0], column + step[1]);
    else if (event.key === "Enter" && row !== undefined) setOpened({ row, column });
    else return;
    event.preventDefault();
  }

  const rowAt = (position: number) => {
    const found = pages.at(position);
    return (
      <tr
        key={position}
        aria-rowindex={position + 2}
        aria-selected={found !== undefined && found.row === selected?.row}
      >
        <th scope="row">{whole(position + 1)}</th>
        {columns.map(({ name, role }, column) => {
          const cell = found?.cells[column];
          const isActive = position === cursor.position && column === cursor.column;
          return (
            <td
              key={name}
              id={isActive ? "active-cell" : undefined}
              class={cell === undefined ? "pending" : cell === null ? `${role} undefined` : role}
              onPointerDown={() => moveTo(position, column)}
              onDblClick={() => found && setOpened({ row: found.row, column })}
            >
              {cell === null ? "undefined" : cell}
            </td>
          );
        })}
      </tr>
    );
  };

  const style = {
    "--columns": `${widths.map((width) => `${width}px`).join(" ")} 1fr`,
    "--shift": `${(first - top) * ROW}px`,
    height: `${height}px`,
  };
  return (
    <>
      {pages.failure.value && <Problem failure={pages.failure.value} />}
      <div class="scrolls grid" ref={scroller} onScroll={({ currentTarget }) => setScrolled(currentTarget.scrollTop)}>
        <div style={{ height: `${Math.max(space, height)}px` }}>
          <table
            role="grid"
            aria-label="Rows"
            aria-rowcount={rowCount + 1}
            aria-busy={inView.length < positions.length}
            aria-activedescendant="active-cell"
            tabIndex={0}
            {...{ style, onKeyDown }}
          >
            <thead>
              <tr>
                <th aria-label="Row" />
                {columns.map(({ name, type, role }, i) => {
                  const sort = order?.column === i && (order.descending ? "descending" : "ascending");
                  return (
                    <th key={name} scope="col" class={role} aria-sort={sort || undefined}>
                      <button type="button" class="quiet" title={`Sort by ${name}`} onClick={() => sortBy(i)}>
                        <span class="cut">{name}</span>
                        {sort ? (
                          <Icon name={order.descending ? "down" : "up"} />
                        ) : (
                          <code class="muted cut">{type}</code>
                        )}
                      </button>
                    </th>
                  );
                })}
              </tr>
            </thead>
            <tbody>{positions.map(rowAt)}</tbody>
          </table>
        </div>
      </div>
      {opened && <CellDialog result={result} {...opened} onClose={() => setOpened(undefined)} />}
    </>
  );
}
