import { batch, computed, signal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { LINE } from "../../server/console/shapes.ts";
import { complain, selection, setup, showResult } from "../state.ts";
import { setting } from "../stored.ts";
import { isDark, seriesColour, themeColour } from "../theme.ts";
import { IconButton } from "../ui/icon.tsx";
import { Choice, Empty, Spinner } from "../ui/parts.tsx";
import { loadWorld } from "./backdrop.ts";
import type { Geometry } from "./geometry.ts";
import { allLayers, type MapLayer, shownLayers } from "./layers.ts";
import { LayerList } from "./legend.tsx";
import { Player } from "./player.tsx";
import { Surface, type SurfaceListener } from "./surface.ts";

const COORDINATES = [
  ["guess", "Automatic"],
  ["globe", "Longitude, latitude"],
  ["plane", "Plane"],
] as const;

const coordinates = signal<(typeof COORDINATES)[number][0]>("guess");
const showsTiles = setting("tiles", true);
const world = signal<Geometry>();
const isPainting = signal(false);
const underWay = signal(0);
let isWorldRequested = false;

const scene = computed(() => {
  // The colours are the theme's.
  void isDark.value;
  const loaded = shownLayers.value.filter(({ shapes }) => shapes.value);
  const isGeographic =
    coordinates.value === "guess"
      ? loaded.some(({ shapes }) => shapes.value?.parts.length) && loaded.every((layer) => layer.fitsTheGlobe)
      : coordinates.value === "globe";
  const stacked = loaded.toSorted((a, b) => a.geometry(false).height - b.geometry(false).height);
  // Lines below other layers are a background, as streets are.
  const background = stacked.slice(0, -1).find((layer) => layer.geometry(false).parts[0] === LINE);
  const layers = stacked.map((layer, i) => {
    const colour = layer === background ? themeColour("map-quiet") : seriesColour(stacked.length - 1 - i);
    const [colours, step] = [layer.colouring.value?.colours, layer.shapes.value?.rowStep ?? 1];
    const colourOf = colours ? (row: number) => colours[row / step] : () => colour;
    return { layer, colour, colourOf, result: layer.result.id, geometry: layer.geometry(isGeographic) };
  });
  const tileUrl = isGeographic && showsTiles.value ? setup.value?.tiles?.url : undefined;
  return { layers, isGeographic, tileUrl, world: isGeographic ? world.value : undefined };
});

const listener: SurfaceListener = {
  picked: (found) =>
    batch(() => {
      selection.value = found && { ...found, by: "map" };
      if (found) showResult(found.result);
    }),
  painting: (isBusy) => {
    isPainting.value = isBusy;
  },
  moved: (count) => {
    underWay.value = count;
  },
};

const keyOf = (layers: typeof scene.value.layers): string =>
  layers.map(({ layer }) => `${layer.result.id}.${layer.column}`).join();

function Settings() {
  const tiles = setup.value?.tiles;
  return (
    <div class="settings">
      <Choice
        label="Coordinates"
        value={coordinates.value}
        options={COORDINATES}
        onChange={(chosen) => {
          coordinates.value = chosen;
        }}
      />
      {tiles && (
        <label>
          <input
            type="checkbox"
            checked={showsTiles.value}
            onChange={({ currentTarget }) => {
              showsTiles.value = currentTarget.checked;
            }}
          />
          Tiles
        </label>
      )}
    </div>
  );
}

/** It is never taken down, so that the view and the time outlast a look at another tab. */
export function MapPane({ isShown }: { isShown: boolean }) {
  const target = useRef<HTMLDivElement>(null);
  const fitted = useRef({ layers: [] as MapLayer[], isGeographic: false });
  const [surface, setSurface] = useState<Surface>();
  const [now, shown, chosen] = [scene.value, shownLayers.value, selection.value];
  const isEmpty = allLayers.value.length === 0;
  const isLoading = shown.some(({ shapes, failure }) => !shapes.value && !failure.value);
  const isBusy = isLoading || isPainting.value;

  useLayoutEffect(() => setSurface(new Surface(target.current as HTMLElement, listener)), []);
  useLayoutEffect(() => {
    if (!isShown || !surface) return;
    for (const layer of shown) layer.load();
    if (now.isGeographic && !isWorldRequested) {
      isWorldRequested = true;
      loadWorld().then((loaded) => {
        world.value = loaded;
      }, complain);
    }
    if (isLoading) return;
    // The view is fitted to layers that are new, unless they join some that it has shown already.
    const layers = now.layers.map(({ layer }) => layer);
    const before = fitted.current;
    surface.show(
      now,
      now.isGeographic !== before.isGeographic || !layers.some((layer) => before.layers.includes(layer)),
    );
    surface.highlight(selection.peek(), false);
    fitted.current = { layers, isGeographic: now.isGeographic };
  }, [surface, isShown, isLoading, now, shown]);
  useEffect(() => surface?.highlight(chosen, chosen?.by === "table"), [chosen]);

  const withTrips = now.layers.filter(({ geometry }) => geometry.trips.length > 0);
  const notes = [...new Set(shown.map((layer) => layer.simplification)), now.tileUrl && setup.value?.tiles?.credit];
  return (
    <>
      {isShown && isEmpty && (
        <Empty icon="map" title="Nothing to map">
          <p>Points, lines, regions and trips appear here when a result has any.</p>
        </Empty>
      )}
      <section class="map" aria-label="Map" aria-busy={isBusy} hidden={!isShown || isEmpty}>
        <div class="stage">
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys move it, and + and - zoom */}
          <div class="surface" ref={target} role="application" aria-label="Map; arrow keys move it" tabIndex={0} />
          <LayerList colours={new Map(now.layers.map(({ layer, colour }) => [layer, colour]))}>
            <Settings />
          </LayerList>
          <div class="card zoom">
            <IconButton icon="plus" label="Zoom in" onClick={() => surface?.zoom(1)} />
            <IconButton icon="minus" label="Zoom out" onClick={() => surface?.zoom(-1)} />
            <IconButton icon="fit" label="Show everything" onClick={() => surface?.fit()} />
          </div>
          <div class="notes">
            {isBusy && <Spinner />}
            {notes.filter(Boolean).map((note) => (
              <span class="card" key={note} role="note">
                {note}
              </span>
            ))}
          </div>
        </div>
        {surface && withTrips.length > 0 && (
          <Player key={keyOf(withTrips)} layers={withTrips} {...{ surface, underWay }} />
        )}
      </section>
    </>
  );
}
