/** Loaded on first use: it takes milliseconds, and most sessions write no piece. */
export const crypto = () => process.getBuiltinModule("node:crypto");
