import type { ComponentChildren } from "preact";
import { titleOf } from "../output.tsx";
import { Icon } from "../ui/icon.tsx";
import { Choice, Problem } from "../ui/parts.tsx";
import { allLayers, type MapLayer, NO_COLUMN, shownLayers } from "./layers.ts";

const Swatch = ({ colour }: { colour: string }) => <span class="swatch" style={{ "--colour": colour }} />;

function Entry({ layer, colour }: { layer: MapLayer; colour: string | undefined }) {
  const { result, column } = layer;
  const name = `${titleOf(result)} · ${result.columns[column].name}`;
  const attributes = result.columns.flatMap(({ name, role }, i) => (role === "shape" ? [] : [[i, name] as const]));
  const legend = colour && layer.colouring.value?.legend;
  return (
    <li>
      <div class="layer">
        <label class="grow" title={result.command} style={{ accentColor: colour }}>
          <input
            type="checkbox"
            checked={shownLayers.value.includes(layer)}
            onChange={({ currentTarget }) => {
              layer.wish.value = currentTarget.checked;
            }}
          />
          <span class="cut">{name}</span>
        </label>
        {colour && attributes.length > 0 && (
          <Choice
            label={`Colour ${name} by`}
            isBare
            value={layer.colourColumn.value}
            options={[[NO_COLUMN, "One colour"], ...attributes]}
            onChange={(chosen) => void layer.colourBy(chosen)}
          />
        )}
      </div>
      {legend && (
        <ul class="legend" aria-label="Legend">
          {legend.map((entry) => (
            <li key={entry.label}>
              <Swatch colour={entry.colour} />
              <span class="cut">{entry.label}</span>
            </li>
          ))}
        </ul>
      )}
      {layer.failure.value && <Problem failure={layer.failure.value} />}
    </li>
  );
}

/** `colours` has those of the layers that are drawn. */
export const LayerList = (props: { colours: ReadonlyMap<MapLayer, string>; children: ComponentChildren }) => (
  <details class="card layers" open>
    <summary>
      <Icon name="next" />
      Layers
    </summary>
    <ul aria-label="Layers">
      {allLayers.value.toReversed().map((layer) => (
        <Entry key={layer} layer={layer} colour={props.colours.get(layer)} />
      ))}
    </ul>
    {props.children}
  </details>
);
