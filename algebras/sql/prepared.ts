const MAX_KEPT = 256;

/** Prepares each text once, though it is an argument of every call. */
export function preparedOnce<T>(prepare: (text: string) => T): (text: string) => T {
  const kept = new Map<string, T>();
  return (text) => {
    let prepared = kept.get(text);
    if (prepared === undefined) {
      if (kept.size >= MAX_KEPT) kept.clear();
      prepared = prepare(text);
      kept.set(text, prepared);
    }
    return prepared;
  };
}
