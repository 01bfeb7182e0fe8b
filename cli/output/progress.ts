import { createRequire } from "node:module";
import type * as CliProgress from "cli-progress";
import { visibleLine } from "../../api/terminal-text.ts";
import type { Output } from "./output.ts";

/** Work that is over sooner shows no bar. */
const QUIET_MS = 400;
const REDRAW_MS = 100;

/** A bar on a terminal. It is drawn only when told of progress, since no timer runs while a query does. */
export class Progress {
  #bar: CliProgress.SingleBar | undefined;
  #nextDraw = 0;

  /** `width` gives undefined where the output is no terminal. */
  constructor(
    readonly output: Output,
    readonly width: () => number | undefined,
  ) {}

  commandStarted(): void {
    this.#nextDraw = performance.now() + QUIET_MS;
  }

  update(label: string, done: number, total: number): void {
    if (done >= total) this.hide();
    if (done >= total || this.width() === undefined || performance.now() < this.#nextDraw) return;
    this.#nextDraw = performance.now() + REDRAW_MS;
    const payload = { label: visibleLine(label) };
    if (!this.#bar) {
      this.#bar = this.#newBar();
      this.#bar.start(total, done, payload);
    }
    this.#bar.setTotal(total);
    this.#bar.update(done, payload);
    this.output.flush();
  }

  hide(): void {
    if (!this.#bar) return;
    this.#bar.stop();
    this.#bar = undefined;
    this.output.flush();
  }

  #newBar(): CliProgress.SingleBar {
    const { SingleBar, Presets }: typeof CliProgress = createRequire(import.meta.url)("cli-progress");
    const stream = { isTTY: true, columns: this.width(), write: (text: string) => this.output.write(text) };
    const options = {
      format: "{bar} {percentage}% {label}",
      barsize: 30,
      clearOnComplete: true,
      linewrap: true,
      fps: 50,
    };
    return new SingleBar({ ...options, stream: stream as unknown as NodeJS.WritableStream }, Presets.shades_classic);
  }
}
