import { visibleText } from "../../api/terminal-text.ts";
import type { Place, Span } from "../../core/host.ts";
import textWidth from "./text-width.ts";

export interface Diagnostic {
  readonly message: string;
  readonly span?: Span | undefined;
  readonly hint?: string | undefined;
}

const CONTEXT_BEFORE = 70;
const EXCERPT_LENGTH = 110;

/** The message under its place, the script's line with a caret, and the hint. */
export function describeDiagnostic(severity: string, { message, span, hint }: Diagnostic, place?: Place): string {
  const lines = [`${severity}: ${message}`];
  if (place) {
    const { text, lines: numbers } = place.command;
    const offset = Math.min(span?.start ?? 0, text.length);
    const lineStart = offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
    const number = numbers[text.slice(0, lineStart).split("\n").length - 1];
    const line = text.slice(lineStart).split("\n", 1)[0].trimEnd();
    const column = offset - lineStart;
    if (place.script) lines[0] = `${place.script}:${number}${span ? `:${column + 1}` : ""}: ${lines[0]}`;

    const from = line.length > EXCERPT_LENGTH ? Math.max(0, column - CONTEXT_BEFORE) : 0;
    const to = from + EXCERPT_LENGTH;
    const lead = visibleText(`${from > 0 ? "..." : ""}${line.slice(from, column)}`);
    const gutter = place.script ? `${number}`.padStart(5) : " ";
    lines.push(`${gutter} | ${lead}${line.slice(column, to)}${line.length > to ? "..." : ""}`);
    if (span) {
      const marked = line.slice(column, Math.min(to, column + span.end - span.start));
      const carets = "^".repeat(Math.max(1, textWidth(visibleText(marked))));
      lines.push(
        `${" ".repeat(gutter.length)} | ${lead.replace(/[^\t]+/g, (text) => " ".repeat(textWidth(text)))}${carets}`,
      );
    }
  }
  if (hint) lines.push(`  hint: ${hint.replace(/\n */g, "\n        ")}`);
  return visibleText(lines.join("\n"));
}
