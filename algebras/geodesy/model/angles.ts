/** From 0 up to, but not including, 360. */
export const fullCircle = (degrees: number): number =>
  (degrees >= 0 ? degrees % 360 : ((degrees % 360) + 360) % 360) + 0;

/** Clockwise from north, which is 360. */
export const headingOf = (azimuth: number): number => fullCircle(azimuth) || 360;

/** Counter-clockwise from east, which is 0. */
export const directionOf = (azimuth: number): number => fullCircle(90 - azimuth);

/** 8°30'0.00000000"S for -8.5 and the letters NS. */
export function sexagesimal(degrees: number, letters: string): string {
  const steps = Math.round(Math.abs(degrees) * 3600e8);
  const seconds = ((steps % 60e8) / 1e8).toFixed(8);
  return `${Math.floor(steps / 3600e8)}°${Math.floor(steps / 60e8) % 60}'${seconds}"${letters[Number(degrees < 0)]}`;
}
