const NAMED: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };
const escaped = (control: string): string =>
  NAMED[control] ?? `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`;

/** Shows control characters instead of letting the terminal act on them. */
export const visibleLine = (text: string): string => text.replace(/\p{Cc}/gu, escaped);

/** The same, but line ends and tabs keep their effect. */
export const visibleText = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, escaped);

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;
