// `npm run test:sweeps` also runs each test file that imports this module, and then at full size.

export const IS_SWEEP = import.meta.env.MODE === "sweeps";

export const effort = (quick, thorough) => (IS_SWEEP ? thorough : quick);

/** How often to try a property: that often in a sweep, else a fifth of it. */
export const runs = (thorough) => effort(Math.ceil(thorough / 5), thorough);
