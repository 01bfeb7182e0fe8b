export const whole = (number: number): string => Math.round(number).toLocaleString("en-US");

export const counted = (count: number, noun: string): string => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

export const rounded = (number: number): string => number.toLocaleString("en-US", { maximumSignificantDigits: 4 });

export function bytes(count: number): string {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(count, 1)) / 10));
  return `${Number((count / 1024 ** power).toPrecision(3))} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

export function duration(ms: number): string {
  if (ms < 1000) return `${ms < 10 ? Number(ms.toFixed(2)) : Math.round(ms)} ms`;
  return ms < 60_000 ? `${(ms / 1000).toFixed(1)} s` : `${Math.floor(ms / 60_000)} min ${Math.floor(ms / 1000) % 60} s`;
}

/** Without a zone, as Terzo has them. */
export const instant = (ms: number): string => (new Date(ms).toJSON() ?? "").replace("T", " ").replace(/\.\d+Z$/, "");

export const clock = (ms: number): string => new Date(ms).toLocaleTimeString("en-GB");

export const sentence = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** A step of 1, 2 or 5 times a power of ten, and at least `least`. */
export function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

export const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(most, value));
