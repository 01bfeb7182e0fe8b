const PATHS = {
  play: "M5 3.2v9.6L12.8 8z",
  playAll: "M2.5 4v8l5.5-4zM8.5 4v8L14 8z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  stop: "M4.5 4.5h7v7h-7z",
  close: "M4.5 4.5l7 7M11.5 4.5l-7 7",
  plus: "M8 3.5v9M3.5 8h9",
  minus: "M3.5 8h9",
  fit: "M3 6V3h3M10 3h3v3M13 10v3h-3M6 13H3v-3",
  next: "M6.5 4.5L10 8l-3.5 3.5",
  up: "M8 12.5v-9M4.5 7L8 3.5 11.5 7",
  down: "M8 3.5v9M4.5 9L8 12.5 11.5 9",
  download: "M8 2.5V10M5 7l3 3 3-3M3 13h10",
  upload: "M8 10V2.5M5 5.5l3-3 3 3M3 13h10",
  table: "M2.5 3.5h11v9h-11zM2.5 6.5h11M6.5 6.5v6",
  database: "M3 4c0-2.3 10-2.3 10 0S3 6.3 3 4v8c0 2.3 10 2.3 10 0V4M3 8c0 2.3 10 2.3 10 0",
  map: "M2 4.5l4-2 4 2 4-2v9l-4 2-4-2-4 2zM6 2.5v9M10 4.5v9",
  chart: "M2.5 2.5v11h11M5 10l2.5-3.5L10 8.5 13 4",
  plan: "M3 3h6M5 3v9.5h8M5 7.7h6",
  jobs: "M2.5 4h6M5.5 8h8M4 12h6.5",
  text: "M3 4h10M3 8h10M3 12h6",
  check: "M3.5 8.5l3 3 6-7",
  warning: "M8 2.5l6 10.5H2zM8 6.7v2.8M8 11.2v.1",
  error: "M8 2a6 6 0 100 12A6 6 0 008 2zM8 5v3.5M8 10.8v.1",
  theme: "M13 9.5A5.5 5.5 0 016.5 3 5.5 5.5 0 1013 9.5z",
  left: "M2.5 3h11v10h-11zM6 3v10",
  right: "M2.5 3h11v10h-11zM10 3v10",
  logo: "M4.5 11.5v-2M8 11.5V7M11.5 11.5v-7",
};

export type IconName = keyof typeof PATHS;

export const Icon = ({ name }: { name: IconName }) => (
  <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
);

export const IconButton = (props: { icon: IconName; label: string; onClick(): unknown; disabled?: boolean }) => (
  <button
    type="button"
    class="quiet square"
    aria-label={props.label}
    title={props.label}
    onClick={props.onClick}
    disabled={props.disabled}
  >
    <Icon name={props.icon} />
  </button>
);
