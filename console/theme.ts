import { computed, effect, signal } from "@preact/signals";
import { setting } from "./stored.ts";

const darkSystem = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = signal(darkSystem.matches);
darkSystem.addEventListener("change", () => {
  systemIsDark.value = darkSystem.matches;
});

const chosen = setting<"light" | "dark" | "system">("theme", "system");

export const isDark = computed(() => (chosen.value === "system" ? systemIsDark.value : chosen.value === "dark"));

/** Going back to the system's look follows the system again. */
export function switchTheme(): void {
  chosen.value = isDark.value !== systemIsDark.value ? "system" : isDark.value ? "light" : "dark";
}

effect(() => {
  document.documentElement.dataset.theme = isDark.value ? "dark" : "light";
});

/** One of the style sheet's colours, for a canvas. */
export const themeColour = (name: string): string =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

export const SERIES = 8;
export const seriesColour = (index: number): string => themeColour(`series-${index % SERIES}`);
