export function loadLmdb(): typeof import("lmdb");
