import type { JoinType } from "../logical/relations.ts";

/** All build their table on the second stream. The other operator of a pair takes the inputs exchanged. */
export const HASH_JOINS: Record<JoinType, readonly [string, string?]> = {
  inner: ["innerjoin", "innerjoin"],
  left: ["leftouterjoin", "rightouterjoin"],
  full: ["fullouterjoin", "fullouterjoin"],
  semi: ["semijoin", "rightsemijoin"],
  anti: ["antijoin", "rightantijoin"],
  mark: ["markjoin"],
};
