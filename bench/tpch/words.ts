// The value lists and the comment grammar of the TPC-H specification, clause 4.2.
import type { Random } from "../random.ts";

const list = (items: string): string[] => items.split(/,\s+/);
const pairs = (firsts: string[], seconds: string[]): string[] => firsts.flatMap((a) => seconds.map((b) => `${a} ${b}`));

/** Repeats each item by the weight written behind it, so that a uniform pick follows the weights. */
function weighted(items: string): string[] {
  return list(items).flatMap((item) => {
    const [word, weight = 1] = item.split("*");
    return Array<string>(Number(weight)).fill(word);
  });
}

export const REGIONS = list("AFRICA, AMERICA, ASIA, EUROPE, MIDDLE EAST");
export const NATIONS = list(`ALGERIA:0, ARGENTINA:1, BRAZIL:1, CANADA:1, EGYPT:4, ETHIOPIA:0, FRANCE:3, GERMANY:3,
  INDIA:2, INDONESIA:2, IRAN:4, IRAQ:4, JAPAN:2, JORDAN:4, KENYA:0, MOROCCO:0, MOZAMBIQUE:0, PERU:1, CHINA:2, ROMANIA:3,
  SAUDI ARABIA:4, VIETNAM:2, RUSSIA:3, UNITED KINGDOM:3, UNITED STATES:1`).map((nation) => nation.split(":"));
export const SEGMENTS = list("AUTOMOBILE, BUILDING, FURNITURE, MACHINERY, HOUSEHOLD");
export const PRIORITIES = list("1-URGENT, 2-HIGH, 3-MEDIUM, 4-NOT SPECIFIED, 5-LOW");
export const INSTRUCTIONS = list("DELIVER IN PERSON, COLLECT COD, NONE, TAKE BACK RETURN");
export const MODES = list("REG AIR, AIR, RAIL, SHIP, TRUCK, MAIL, FOB");
export const CONTAINERS = pairs(list("SM, LG, MED, JUMBO, WRAP"), list("CASE, BOX, BAG, JAR, PKG, PACK, CAN, DRUM"));
export const PART_TYPES = pairs(
  pairs(list("STANDARD, SMALL, MEDIUM, LARGE, ECONOMY, PROMO"), list("ANODIZED, BURNISHED, PLATED, POLISHED, BRUSHED")),
  list("TIN, NICKEL, BRASS, STEEL, COPPER"),
);
export const COLOURS = list(`almond, antique, aquamarine, azure, beige, bisque, black, blanched, blue, blush, brown,
  burlywood, burnished, chartreuse, chiffon, chocolate, coral, cornflower, cornsilk, cream, cyan, dark, deep, dim, dodger,
  drab, firebrick, floral, forest, frosted, gainsboro, ghost, goldenrod, green, grey, honeydew, hot, indian, ivory, khaki,
  lace, lavender, lawn, lemon, light, lime, linen, magenta, maroon, medium, metallic, midnight, mint, misty, moccasin,
  navajo, navy, olive, orange, orchid, pale, papaya, peach, peru, pink, plum, powder, puff, purple, red, rose, rosy, royal,
  saddle, salmon, sandy, seashell, sienna, sky, slate, smoke, snow, spring, steel, tan, thistle, tomato, turquoise, violet,
  wheat, white, yellow`);

/** A capital letter stands for one of its own choices. */
const GRAMMAR: Record<string, string[]> = {
  S: weighted("M WT*3, M W PT*3, M W MT*3, M P W MT, M P W PT"),
  M: weighted("N*10, J N*20, J,_J N*10, D J N*50"),
  W: weighted("V*30, X V, V D*40, X V D"),
  P: ["R the M"],
  T: weighted(".*50, ;, :, ?, !, --"),
  N: weighted(`packages*40, requests*40, accounts*40, deposits*40, foxes*20, ideas*20, theodolites*20, pinto beans*20,
    instructions*20, dependencies*10, excuses*10, platelets*10, asymptotes*10, courts*5, dolphins*5, multipliers,
    sauternes, warthogs, frets, dinos, attainments, somas, patterns, forges, braids, frays, warhorses, dugouts, notornis,
    epitaphs, pearls, tithes, waters, orbits, gifts, sheaves, depths, sentiments, decoys, realms, pains, grouches,
    escapades, hockey players`),
  V: weighted(`sleep*20, wake*20, are*20, cajole*20, haggle*20, nag*10, use*10, boost*10, affix*5, detect*5, integrate*5,
    maintain, nod, was, lose, sublate, solve, thrash, promise, engage, hinder, print, x-ray, breach, eat, grow, impress,
    mold, poach, serve, run, dazzle, snooze, doze, unwind, kindle, play, hang, believe, doubt`),
  J: weighted(`regular*50, final*40, ironic*40, even*30, special*20, pending*20, unusual*20, express*20, bold*20,
    silent*10, furious, sly, careful, blithe, quick, fluffy, slow, quiet, ruthless, thin, close, dogged, daring, brave,
    stealthy, permanent, enticing, idle, busy`),
  D: weighted(`furiously*50, slyly*50, carefully*50, blithely*40, quickly*30, fluffily*20, sometimes, always, never,
    slowly, quietly, ruthlessly, thinly, closely, doggedly, daringly, bravely, stealthily, permanently, enticingly, idly,
    busily, regularly, finally, ironically, evenly, boldly, silently`),
  R: weighted(`about*50, above*50, according to*50, across*50, after*50, against*40, along*40, alongside of*30, among*30,
    around*20, at*10, atop, before, behind, beneath, beside, besides, between, beyond, by, despite, during, except, for,
    from, in place of, inside, instead of, into, near, of, on, outside, over, past, since, through, throughout, to, toward,
    under, until, up, upon, without, with, within`),
  X: list(`do, may, might, shall, will, would, can, could, should, ought to, must, will have to, shall have to,
    could have to, should have to, must have to, need to, try to`),
  _: [" "],
};

/** Sentences of at least this length. Every comment is a random piece of them. */
export function commentPool(random: Random, length: number): string {
  const expand = (phrase: string): string =>
    phrase.replace(/[A-Z_]/g, (symbol) => expand(random.pick(GRAMMAR[symbol])));
  const sentences: string[] = [];
  for (let total = 0; total < length; total += sentences[sentences.length - 1].length + 1) sentences.push(expand("S"));
  return sentences.join(" ");
}
