// The values in the operators' examples.

const unit = (from: number, to: number, way: string) =>
  `(("2024-05-01-08:0${from}" "2024-05-01-08:0${to}" TRUE FALSE) (${way}))`;

export const EAST = unit(0, 1, "0.0 0.0 60.0 0.0");

/** East at 1 per second, a rest of three minutes, and north at 2 per second. */
export const RIDE = `[const mpoint value (${EAST} ${unit(1, 4, "60.0 0.0 60.0 0.0")} ${unit(4, 5, "60.0 0.0 60.0 120.0")})]`;
export const STRAIGHT = `[const mpoint value (${EAST})]`;
export const BROKEN = `[const mpoint value (${EAST} ${unit(3, 4, "60.0 30.0 60.0 90.0")})]`;
/** With one wild fix. */
export const SPIKED = `[const mpoint value (${EAST} ${unit(1, 2, "60.0 0.0 90.0 9000.0")} ${unit(2, 3, "90.0 9000.0 120.0 0.0")} ${unit(3, 4, "120.0 0.0 150.0 0.0")})]`;
export const MINUTE = "create_duration(0, 60000)";
