// Writes small shapefiles, after ESRI's technical description.

const ints = (...values) => Buffer.from(Int32Array.from(values).buffer);
const bigEndian = (...values) => ints(...values).swap32();
const doubles = (values) => Buffer.from(Float64Array.from(values).buffer);

export const [POINT, POLYLINE, POLYGON, MULTIPOINT, POINT_Z] = [1, 3, 5, 8, 11];

function boxOf(positions) {
  const [xs, ys] = [0, 1].map((axis) => positions.map((position) => position[axis]));
  return doubles([Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)]);
}

function contentOf(type, shape) {
  if (shape === null) return [ints(0)];
  if (type % 10 === POINT) return [ints(type), doubles(shape)];
  if (type === MULTIPOINT) return [ints(type), boxOf(shape), ints(shape.length), doubles(shape.flat())];
  const starts = shape.map((_, part) => shape.slice(0, part).flat().length);
  return [ints(type), boxOf(shape.flat()), ints(shape.length, shape.flat().length, ...starts), doubles(shape.flat(2))];
}

/** A shape is a position, a list of them, or a list of paths or rings, as its type asks; or null. */
export function shpOf(type, shapes) {
  const records = Buffer.concat(
    shapes.flatMap((shape, index) => {
      const content = Buffer.concat(contentOf(type, shape));
      return [bigEndian(index + 1, content.length / 2), content];
    }),
  );
  const header = [bigEndian(9994, 0, 0, 0, 0, 0, 50 + records.length / 2), ints(1000, type), Buffer.alloc(64)];
  return Buffer.concat([...header, records]);
}

/** A field is `[name, kind, width, decimals]`; a record is its deletion mark, then a text for each field. */
export function dbfOf(fields, records, encoding = "utf8") {
  const header = Buffer.alloc(32 * (fields.length + 1) + 1);
  header[0] = 3;
  header.writeUInt32LE(records.length, 4);
  header.writeUInt16LE(header.length, 8);
  const widths = [1, ...fields.map((field) => field[2])];
  header.writeUInt16LE(
    widths.reduce((sum, width) => sum + width),
    10,
  );
  for (const [index, [name, kind, width, decimals = 0]] of fields.entries()) {
    const at = 32 * (index + 1);
    header.write(name, at);
    header.set([kind.charCodeAt(0), 0, 0, 0, 0, width, decimals], at + 11);
  }
  header[header.length - 1] = 0x0d;
  const padded = (text, index) => Buffer.concat([Buffer.from(text, encoding), Buffer.alloc(256, " ")], widths[index]);
  return Buffer.concat([header, ...records.flatMap((record) => record.map(padded)), Buffer.of(0x1a)]);
}
