// `npm run test:sweeps` also runs each test file that uses `IS_SWEEP`, and `npm run test:thorough` each that imports this.

export const IS_SWEEP = import.meta.env.MODE === "sweeps";

export const effort = (quick, thorough) => (process.env.THOROUGH ? thorough : quick);

/** How often to try a property: that often in a thorough run, else a fifth of it. */
export const runs = (thorough) => effort(Math.ceil(thorough / 5), thorough);
