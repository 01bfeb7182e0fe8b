export const TOWNS_LIST = '(("Aue" 30) ("Bonn" 10) ("Celle" 20))';

/** The relation in the examples of the operators that take one. */
export const TOWNS = `[const rel(tuple([Name: string, Pop: int])) value ${TOWNS_LIST}]`;
