// Terzo's geometries have no coordinate system, while GeoJSON and Parquet take longitude and latitude for granted.
import type { Context } from "../../../core/index.ts";
import { excerpt } from "../io/files.ts";
import { isObject } from "../json/values.ts";

/** The usual names and EPSG codes of systems of longitude and latitude. */
const DEGREES = /(CRS:?(84h?|83|27)|\b(4326|4979|4167|4258|4267|4269|4283|4490|4612|4617|4674|6318|6668|7844))$/i;
const WKT_PROJECTED = /\b(?:PROJCS|PROJCRS|PROJECTEDCRS|LOCAL_CS|ENGCRS|GEOCCS)\s*\[\s*"([^"]*)"/i;
const WKT_DEGREES = /\b(GEOGCS|GEOGCRS|GEOGRAPHICCRS|GEODCRS)\s*\[/i;

/** Its name, unless it is one of longitude and latitude. It is given as a code, as WKT, PROJJSON or GeoJSON's `crs`. */
function otherSystem(system: unknown): string | undefined {
  if (isObject(system)) {
    const { type, name, properties, components, source_crs: source } = system;
    if (type === "GeographicCRS" || type === "Geographic3DCRS") return undefined;
    if (isObject(properties)) return otherSystem(properties.name ?? properties.code ?? properties.href);
    return otherSystem(source ?? (Array.isArray(components) ? components[0] : name));
  }
  const written = typeof system === "string" || typeof system === "number" ? String(system).trim() : "";
  if (written.startsWith("{"))
    return /"(Projected|Engineering)CRS"/.test(written) ? /"name":\s*"([^"]*)"/.exec(written)?.[1] : undefined;
  const projected = WKT_PROJECTED.exec(written)?.[1];
  return projected ?? (written === "" || WKT_DEGREES.test(written) || DEGREES.test(written) ? undefined : written);
}

/** For reading a file in this system. */
export function systemWarnings(system: unknown): string[] {
  const name = otherSystem(system);
  if (name === undefined) return [];
  return [
    `its coordinate system (CRS) ${excerpt(name)} is dropped, and the coordinates are not reprojected; ` +
      "written as GeoJSON or Parquet, they would be taken for longitude and latitude",
  ];
}

function positionOffTheGlobe(coordinates: unknown): readonly number[] | undefined {
  if (isObject(coordinates)) {
    return positionOffTheGlobe(coordinates.coordinates ?? coordinates.geometries ?? coordinates.prisms);
  }
  if (!Array.isArray(coordinates)) return undefined;
  // Some data counts longitudes from 0 to 360.
  if (typeof coordinates[0] === "number")
    return Math.abs(coordinates[0]) > 360 || Math.abs(coordinates[1]) > 90 ? coordinates : undefined;
  for (const inner of coordinates) {
    const found = positionOffTheGlobe(inner);
    if (found) return found;
  }
  return undefined;
}

/** Gives a function that passes GeoJSON geometries on, and warns of the first that cannot be in degrees. */
export function degreesCheck(format: string, context: Context): (geometry: unknown) => unknown {
  let warned = false;
  return (geometry) => {
    const position = warned ? undefined : positionOffTheGlobe(geometry);
    if (position) {
      warned = true;
      context.console.warn(
        `${format} coordinates are taken for longitude and latitude (CRS WGS 84), which (${position[0]} ${position[1]}) ` +
          "cannot be; they are written as they are, not reprojected",
      );
    }
    return geometry;
  };
}
