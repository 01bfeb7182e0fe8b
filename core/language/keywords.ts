export const KEYWORDS: ReadonlySet<string> = new Set(
  `abort algebra algebras begin changename close commit const constructors counters create database databases delete
  derive do else endif endwhile from fun group if kill let let_ list memory objects open operators pcompile persistent
  pointer pquery query querynt restore save then to transaction tuple type typeOf types update value while`.split(
    /\s+/,
  ),
);
