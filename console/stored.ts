// What the browser keeps. It may refuse to, and the page works all the same.

import { effect, type Signal, signal } from "@preact/signals";

const VERSION = 1;

export function readStored<T>(name: string): T | undefined {
  try {
    return JSON.parse(localStorage.getItem(`terzo/${VERSION}/${name}`) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

export function writeStored(name: string, value: unknown): void {
  try {
    localStorage.setItem(`terzo/${VERSION}/${name}`, JSON.stringify(value));
  } catch {
    // The text has a second copy in the home, and settings can do without.
  }
}

export function setting<T>(name: string, initial: T): Signal<T> {
  const kept = signal(readStored<T>(name) ?? initial);
  effect(() => writeStored(name, kept.value));
  return kept;
}
