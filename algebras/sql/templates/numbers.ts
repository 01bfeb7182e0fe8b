// The templates of to_char and to_number for numbers, such as 'FM9,990.00'.

import { UserError } from "../../../core/index.ts";
import { decimalText } from "../numbers.ts";
import { preparedOnce } from "../prepared.ts";
import { roundDecimal } from "../rounding.ts";
import { ordinalEnding } from "./tokens.ts";

const TOKEN = /(FM|MI|PL|PR|SG|TH|RN|EEEE|[90.,DGLSV])|"((?:\\.|[^"])*)"?|(.)/gisu;
const SAME: Record<string, string> = { D: ".", G: "," };

function tokensOf(template: string) {
  const tokens = Array.from(template.matchAll(TOKEN), ([, keyword, quoted, other]) => {
    const key = keyword?.toUpperCase();
    return { key: SAME[key] ?? key, text: keyword ?? quoted?.replace(/\\(.)/gsu, "$1") ?? other };
  });
  const odd = tokens.find(({ key }) => ["RN", "EEEE", "V"].includes(key));
  if (odd) throw new UserError(`${odd.text} in a template for a number is not supported`);
  const keys = tokens.map(({ key }) => key);
  const places = keys.filter((key) => key === "9" || key === "0" || key === ".");
  const [before, after = "", more] = places.join("").split(".");
  if (more !== undefined) throw new UserError("a template for a number has at most one decimal point");
  return { tokens, keys, before, after, hasPoint: places.includes(".") };
}

export const numberWriter = preparedOnce((template) => {
  const { tokens, keys, before, after, hasPoint } = tokensOf(template);
  const isTight = keys.includes("FM");
  const blank = isTight ? "" : " ";
  const isPlace = (key: string) => key === "9" || key === "0" || key === ".";
  const last = keys.findLastIndex(isPlace);
  const trails = keys.indexOf("S") > keys.findIndex(isPlace);
  const [plus, minus] = keys.includes("PR")
    ? [blank, "<"]
    : trails || keys.includes("MI") || keys.includes("SG")
      ? ["", ""]
      : [keys.includes("S") ? "+" : blank, "-"];
  const zerosFrom = before.includes("0") ? before.indexOf("0") : before.length;

  return (value: number): string => {
    const rounded = roundDecimal(value, after.length);
    const isNegative = rounded < 0;
    const [whole, fraction = ""] = (
      Number.isSafeInteger(rounded)
        ? Math.abs(rounded).toFixed(Math.min(after.length, 100))
        : decimalText(Math.abs(rounded), after.length)
    ).split(".");
    const needed = after ? whole.replace(/^0$/, "") : whole;
    const overflows = needed.length > before.length || !Number.isFinite(value);
    const least = Math.max(fraction.replace(/0+$/, "").length, after.lastIndexOf("0") + 1);
    // A zero that would otherwise leave no digit at all is written.
    const shown = isTight && least === 0 && before ? whole : needed;
    const digits = overflows
      ? `${"#".repeat(before.length)}${hasPoint ? "." : ""}${"#".repeat(after.length)}`
      : shown.padStart(before.length - zerosFrom, "0").padStart(before.length) +
        (hasPoint ? `.${isTight ? fraction.slice(0, least) : fraction}` : "");
    let [text, place, hasBegun] = ["", 0, false];
    for (const [i, { key, text: written }] of tokens.entries()) {
      if (isPlace(key)) {
        const digit = digits[place++] ?? "";
        if (digit !== " " && !hasBegun) text += isNegative ? minus : plus;
        hasBegun ||= digit !== " ";
        text += digit === " " ? blank : digit;
        if (i === last && keys.includes("PR")) text += isNegative ? ">" : blank;
        else if (i === last && trails) text += isNegative ? "-" : "+";
      } else if (key === ",") text += hasBegun ? "," : blank;
      else if (key === "MI") text += isNegative ? "-" : blank;
      else if (key === "PL") text += isNegative ? blank : "+";
      else if (key === "SG") text += isNegative ? "-" : "+";
      else if (key === "L") text += " ";
      else if (key === "TH") text += isNegative || hasPoint || overflows ? "" : ordinalEnding(whole, written);
      else if (!key) text += written;
    }
    return text;
  };
});

/** Takes the digits in the places that the template has for them. A separator that the text lacks is passed over. */
export const numberReader = preparedOnce((template) => {
  const { tokens, hasPoint } = tokensOf(template);
  return (text: string): number => {
    let [digits, at] = ["", 0];
    for (const { key, text: written } of tokens) {
      if (key === "9" || key === "0" || key === ".") {
        if (text[at] === " ") at++;
        if (!digits && /[-+<]/.test(text[at] ?? "")) at++;
        const character = text[at++] ?? "";
        if (/\d/.test(character) || (character === "." && hasPoint && !digits.includes("."))) digits += character;
      } else if (key === ",") at += Number(text[at] === ",");
      else if (key !== "FM" && key !== "S") {
        for (const _ of key ? " " : written) at += Number(/[^-+\d.,]/.test(text[at] ?? ""));
      }
    }
    if (!/\d/.test(digits)) throw new UserError(`'${text}' has no number that fits the template`);
    return /^[^\d]*[-<]|\d-\s*$/.test(text) ? 0 - Number(digits) : Number(digits);
  };
});
