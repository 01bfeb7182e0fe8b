// Seeded calls of the functions on strings and times. Each kind takes a LiteralMaker, and gives an expression.

const n = (m, least = -1, most = 4) => m.random.int(least, most);
const text = (m) => `'${m.some(0, 9, () => m.pick([..."aaabbbcAB12 .,-é😀\n"])).join("")}'`;

const ATOMS =
  String.raw`a a b b c A . [ab] [^a] [a-c1] \d \w \s \W \. [[:alpha:]] [[:upper:],] [\d.] [^\s,] é 😀`.split(" ");

/** With `plain`, groups are not repeated and have no alternatives, so that what they capture is beyond doubt. */
function regex(m, { plain = false, lazy = false, depth = 0 } = {}) {
  const quantifier = () => m.pick(["*", "+", "+", "?", "{2}", "{1,2}", "{2,}"]) + (lazy ? m.maybe("?") : "");
  const group = () => `(${m.maybe("?:", 0.2)}${regex(m, { plain, lazy, depth: depth + 1 })})`;
  const piece = () =>
    depth < 2 && m.maybe("group", 0.25)
      ? group() + (plain ? "" : m.maybe(quantifier()))
      : m.pick(ATOMS) + m.maybe(quantifier());
  const branch = () => m.some(1, 3, piece).join("");
  const body = plain ? branch() : m.some(1, 2, branch).join("|");
  return depth > 0 ? body : m.maybe("^", 0.15) + body + m.maybe("$", 0.15);
}

const flags = (m) => `'${m.pick(["", "", "i", "n"])}'`;
const similar = (m) => m.some(1, 4, () => m.pick([..."ab.%%%__|", "(a|b)*", "[a-c]+", "a{2}", "\\.", "b?"])).join("");

const moment = (m) =>
  `timestamp '${m.pick([1987, 1999, 2000, 2021, 2024])}-${m.pick(["01-01", "01-31", "02-28", "03-28", "07-04", "10-31", "12-31"])} ${m.two(23)}:${m.two(59)}:${m.two(59)}.${m.digits(1, 3)}'`;
const KEYWORDS =
  `YYYY YY Y,YYY IYYY IY CC Q MM Month MONTH mon Mon RM rm WW IW W DD DDD IDDD D ID Day DAY dy Dy J HH HH12 HH24 hh24 MI SS
  SSSS MS US FF1 FF4 AM pm A.M. BC ad`.split(/\s+/);
const READABLE = [
  "YYYY-MM-DD HH24:MI:SS.MS",
  "DD.MM.YY HH12:MI am",
  "YYYYMMDDHH24MISS",
  'YYYY-MM-DD"T"HH24:MI:SS"Z"',
  "FMDay, FMDDth FMMonth YYYY",
  "Month DD, YYYY",
  "Dy Mon DD HH24:MI:SS YYYY",
  "DDMonYY",
  "IYYY-IW-ID",
  "YYYY DDD SSSS",
  "FMMM/FMDD/YYYY FMHH:MI:SS PM",
  "YYYY-MM",
  "J",
  "YYYY WW",
  "DD RM YYYY",
];
const zone = (m) =>
  `'${m.pick(["Europe/Berlin", "America/New_York", "Asia/Kathmandu", "Australia/Lord_Howe", "UTC"])}'`;
const period = (m) =>
  `interval '${m.pick(["1 month", "1 year 2 days", "15 minutes", "1 day", "-3 mons 1 hour", "1 week"])}'`;
const NUMBER_TEMPLATES =
  `999 9999.99 0999.9 990.00 FM999.99 FM990.00 FM9,999,990.09 9G999D99 S999.9 9999S 999MI MI9999 SG9999 9999PR FM9999PR
  FM9999th FM0000 FM999.90% $9,999.99 99`.split(/\s+/);

export const FUNCTION_KINDS = {
  "tests for a regular expression": (m) =>
    `${text(m)} ${m.pick(["~", "~*", "!~", "!~*"])} '${regex(m, { lazy: true })}'`,
  "matches of a regular expression": (m) => {
    const [value, pattern] = [text(m), `'${regex(m)}'`];
    return m.pick([
      `regexp_substr(${value}, ${pattern}, ${n(m, 1, 3)}, ${n(m, 1, 2)}, ${flags(m)})`,
      `regexp_count(${value}, ${pattern}, ${n(m, 0, 3)}, ${flags(m)})`,
      `regexp_instr(${value}, ${pattern}, ${n(m, 1, 3)}, ${n(m, 1, 2)}, ${n(m, 0, 1)})`,
      `regexp_replace(${value}, ${pattern}, '<\\&>', '${m.pick(["g", "gi", "", "gn"])}')`,
      `regexp_replace(${value}, ${pattern}, '_', ${n(m, 1, 3)}, ${n(m, 0, 2)})`,
      `array_to_string(regexp_split_to_array(${value}, ${pattern}), '|')`,
      `regexp_split_to_table(${value}, ${pattern}, ${flags(m)})`,
    ]);
  },
  "groups of a regular expression": (m) => {
    const [value, pattern] = [text(m), `'${regex(m, { plain: true, lazy: m.pick([true, false]) })}'`];
    return m.pick([
      `substring(${value} from ${pattern})`,
      `(regexp_match(${value}, ${pattern}))[${n(m, 0, 2)}]`,
      `array_to_string(regexp_matches(${value}, ${pattern}, 'g'), '|', '?')`,
      `regexp_replace(${value}, ${pattern}, '\\2-\\1\\\\', 'g')`,
      `regexp_substr(${value}, ${pattern}, 1, 1, '', ${n(m, 0, 2)})`,
    ]);
  },
  "lookaround, word edges and back references": (m) => {
    const special = () =>
      m.pick(String.raw`\m \M \y \Y (?=a) (?!b) (?<=a) (?<![ab]) (.)\1 \A \Z [\D] [^\W1]`.split(" "));
    return `regexp_replace(${text(m)}, '${special()}${m.pick(ATOMS)}${m.maybe("+")}${m.maybe(special())}', '<\\&>', 'g')`;
  },
  "wrong regular expressions": (m) =>
    `${text(m)} ~ '${m.some(1, 5, () => m.pick([..."ab()[]{}*+?|^$\\-,1", "(?i)", "(?x) ", "[:digit:]", "{1,"])).join("")}'`,
  "similar to": (m) =>
    m.pick([
      `${text(m)} ${m.maybe("not ")}similar to '${similar(m)}'`,
      `${text(m)} similar to '%#${m.pick([..."._,"])}%' escape '#'`,
      `substring(${text(m)} similar '%#"${m.pick(["a+", "b_", "[0-9]+"])}#"%' escape '#')`,
    ]),
  "string functions": (m) => {
    const [x, short] = [
      m.pick([text(m), `'${m.word()}'`, text(m), "null::text"]),
      m.pick(["'a'", "','", "''", "'ab'", "'😀é'"]),
    ];
    return m.pick([
      `${m.pick(["lpad", "rpad"])}(${x}, ${n(m, -1, 12)}${m.maybe(`, ${short}`)})`,
      `repeat(${x}, ${n(m)})`,
      `${m.pick(["reverse", "initcap", "ascii", "octet_length", "bit_length", "md5", "quote_literal", "quote_ident", "quote_nullable"])}(${x})`,
      `split_part(${x}, ${short}, ${n(m, -2, 3)})`,
      `translate(${x}, ${text(m)}, ${short})`,
      `overlay(${x} placing ${short} from ${n(m, 0)}${m.maybe(` for ${n(m)}`)})`,
      `concat_ws(${m.pick([short, short, "null"])}, ${x}, null, ${n(m)}, true)`,
      `format('%s|%5s|%-3s|%1$L|%%', ${x}, ${n(m)}, ${short})`,
      `chr(${m.pick([0, 65, 233, 128512, 55296])}) || to_hex(${n(m, -300, 300)}::bigint)`,
      `array_to_string(string_to_array(${x}, ${m.pick([short, "null"])}${m.maybe(", 'b'")}), '|'${m.maybe(", '?'")})`,
      `${m.pick(["cardinality(#)", "array_length(#, 1)", "(#)[2]", "unnest(#)"]).replace("#", `string_to_array(${x}, ${short})`)}`,
      `${x} ${m.pick(["^@", "~~", "!~~*"])} ${short}`,
      `${x} ${m.pick(["like", "not ilike", "~"])} ${m.pick(["any", "all"])} (array['%a%', ${short}])`,
      `width_bucket(${n(m, -3, 13)}.5, ${m.pick(["0, 10", "10, 0", "2, 2"])}, ${n(m, 0, 5)})`,
    ]);
  },
  "to_char of a timestamp": (m) => {
    const part = () => m.maybe("FM", 0.2) + m.pick(KEYWORDS) + m.maybe(m.pick(["th", "TH"]), 0.1);
    return `to_char(${moment(m)}, '${m.some(1, 4, part).join(m.pick([" ", "-", ":", '" of "', ", "]))}')`;
  },
  "to_char of an interval": (m) =>
    `to_char(${moment(m)} - ${moment(m)}, '${m.pick(["DD HH24:MI:SS", "FMDD FMHH24 FMMI", "HH24:MI.MS", "SSSS", "Mon"])}')`,
  "to_char of a number": (m) => {
    const value = m.pick([m.decimal(), m.decimal(), n(m, -20, 1200), `0.${m.digits(1, 3)}`, 0]);
    return `to_char(${value}, '${m.pick(NUMBER_TEMPLATES)}')`;
  },
  to_number: (m) => {
    const template = m.pick(["9,999,999.999", "S9999999D99", "9999999.9MI", "9999999PR", "FM9999999.99"]);
    return `to_number(to_char(${m.decimal()}, '${template}'), '${template}')`;
  },
  "to_timestamp and to_date": (m) => {
    const [name, template] = [m.pick(["to_timestamp", "to_date"]), m.pick(READABLE)];
    const loose = `${m.two(32)}${m.pick([..."./- "])}${m.two(13)}${m.pick([..."./- "])}${m.pick(["2023", "24", "99"])}`;
    return m.pick([
      `${name}(to_char(${moment(m)}, '${template}'), '${template}')`,
      `${name}(to_char(${moment(m)}, '${template}'), '${template}')`,
      `${name}('${loose}${m.maybe(` ${m.two(25)}:${m.two(61)}${m.maybe(m.pick([" +02", " -05:30", " -8"]))}`)}', 'DD.MM.${m.pick(["YYYY", "YY"])} HH24:MI TZH:TZM')`,
      `to_timestamp(${m.digits(1, 10)}.${m.digits(1, 3)})`,
    ]);
  },
  "bins, zones and spans": (m) =>
    m.pick([
      `date_bin(${period(m)}, ${moment(m)}, ${moment(m)})`,
      `date_trunc('${m.pick(["day", "month", "week"])}', ${moment(m)}::timestamptz, ${zone(m)})`,
      `(${moment(m)} at time zone ${zone(m)} at time zone ${zone(m)})::text`,
      `${moment(m)}::date at time zone ${zone(m)}`,
      `make_timestamptz(2024, ${n(m, 1, 13)}, 28, 2, 30, 1.5, ${zone(m)})`,
      `extract(${m.pick(["timezone", "timezone_hour", "timezone_minute"])} from ${moment(m)}::timestamptz)`,
      `age(${moment(m)}, ${moment(m)})::text`,
      `extract(${m.pick(["year", "month", "day", "epoch"])} from age(${moment(m)}, ${moment(m)}))`,
      `${moment(m)} ${m.pick(["+", "-"])} (select ${m.pick([n(m, -30, 30), "1.5", "-0.25"])}) * ${period(m)}`,
      `${moment(m)} + (${period(m)} / (select ${n(m, 1, 4)}) - ${period(m)})`,
      `${moment(m)} + make_interval(${m.pick(["1, 2, 3", "days => 3", "months => (select 14), secs => 1.5", "0, 0, hours => -5"])})`,
      `${moment(m)}::time${m.pick(["::text", " between '6:00' and time '1:30 pm'"])}`,
      `(${moment(m)}, ${m.pick([moment(m), period(m), "null::timestamp"])}) overlaps (${moment(m)}, ${moment(m)})`,
    ]),
};
