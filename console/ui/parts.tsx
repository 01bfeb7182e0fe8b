import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Failure } from "../../server/console/protocol.ts";
import { failureOf } from "../api.ts";
import { clamp } from "../format.ts";
import { Icon, IconButton, type IconName } from "./icon.tsx";

export const Empty = (props: { icon: IconName; title: string; children?: ComponentChildren }) => (
  <div class="empty">
    <Icon name={props.icon} />
    <h2>{props.title}</h2>
    {props.children}
  </div>
);

export const Spinner = () => <span class="spinner" aria-hidden="true" />;

export const Problem = ({ failure, kind = "error" }: { failure: Failure; kind?: "error" | "warning" }) => (
  <div class={`problem ${kind}`} role={kind === "error" ? "alert" : "note"}>
    <Icon name={kind} />
    <div>
      {failure.message}
      {failure.hint && <div class="muted">{failure.hint}</div>}
    </div>
  </div>
);

export function Choice<T extends string | number>(props: {
  label: string;
  /** Only a screen reader tells the label. */
  isBare?: boolean;
  value: T;
  options: readonly (readonly [T, string])[];
  onChange(value: NoInfer<T>): void;
}) {
  const { label, options } = props;
  return (
    <span class="choice">
      {!props.isBare && <span aria-hidden="true">{label}</span>}
      <select
        aria-label={label}
        title={label}
        onChange={({ currentTarget }) => props.onChange(options[currentTarget.selectedIndex][0])}
      >
        {options.map(([value, text]) => (
          <option key={value} selected={value === props.value}>
            {text}
          </option>
        ))}
      </select>
    </span>
  );
}

export function Dialog(props: { title: string; onClose(): void; children: ComponentChildren }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={props.title} onClose={props.onClose}>
      <header>
        <h2>{props.title}</h2>
        <IconButton icon="close" label="Close" onClick={() => dialog.current?.close()} />
      </header>
      {props.children}
    </dialog>
  );
}

const SHARES = { least: 15, most: 80, step: 3 };
const KEY_STEPS: Record<string, number> = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** Sets the per cent of its parent that come before it. */
export function Splitter({ label, share, isUpright }: { label: string; share: Signal<number>; isUpright?: boolean }) {
  const set = (value: number) => {
    share.value = clamp(value, SHARES.least, SHARES.most);
  };
  return (
    <hr
      class="splitter"
      tabIndex={0}
      aria-label={label}
      aria-orientation={isUpright ? "vertical" : "horizontal"}
      aria-valuenow={Math.round(share.value)}
      onKeyDown={({ key }) => set(share.value + SHARES.step * (KEY_STEPS[key] ?? 0))}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={({ currentTarget, pointerId, clientX, clientY }) => {
        if (!currentTarget.hasPointerCapture(pointerId)) return;
        const { left, top, width, height } = (currentTarget.parentElement as Element).getBoundingClientRect();
        set(100 * (isUpright ? (clientX - left) / width : (clientY - top) / height));
      }}
    />
  );
}

/** What `load` gives for the latest inputs. The value for earlier ones stays while it is busy. */
export function useLoaded<T>(load: () => Promise<T>, inputs: unknown[]) {
  const [state, setState] = useState<{ value?: T; failure?: Failure; isBusy?: boolean }>({ isBusy: true });
  useEffect(() => {
    let isLatest = true;
    setState(({ value }) => ({ value, isBusy: true }));
    load().then(
      (value) => isLatest && setState({ value }),
      (error) => isLatest && setState({ failure: failureOf(error) }),
    );
    return () => {
      isLatest = false;
    };
  }, inputs);
  return state;
}

/** Counts up every so often, while `ms` is set. */
export function useTicks(ms: number | undefined): number {
  const [ticks, setTicks] = useState(0);
  useEffect(() => {
    const timer = ms && setInterval(() => setTicks((before) => before + 1), ms);
    return () => clearInterval(timer);
  }, [ms]);
  return ticks;
}
