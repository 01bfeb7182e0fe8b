// Apart from protocol.ts, so that reading pieces does not load the network's libraries.

export interface ByteRange {
  readonly offset: number;
  readonly length: number;
}

export const lengthOf = (ranges: readonly ByteRange[]): number => ranges.reduce((sum, { length }) => sum + length, 0);
