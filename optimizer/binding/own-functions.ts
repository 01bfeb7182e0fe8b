// A stored function or a plug-in's operator wins over whatever SQL has gained since the first release.

import { isOriginalName } from "../../core/host.ts";
import { type Context, unwrap } from "../../core/index.ts";

/** Never add to these. */
const ORIGINAL_FUNCTIONS = new Set(
  `substring substr upper lower char_length character_length starts_with ends_with power pi asin acos atan atan2
  make_date btrim ltrim rtrim ln log2 log10 log exp mod ceil ceiling floor trunc round sign left right position strpos
  concat ifnull extract date_part date_trunc year quarter month week day hour minute second random now
  count sum avg min bool_and every max bool_or variance var_samp var_pop stddev stddev_samp stddev_pop`.split(/\s+/),
);

export const isStoredFunction = (name: string, { objects }: Context): boolean =>
  [...objects.names()].includes(name) && unwrap(objects.typeOf(name), "map") !== undefined;

/** Whether `callable`, a stored function or operator, is meant rather than SQL's own function of that name. */
export function isUsersOwn(callable: string, context: Context): boolean {
  const { registry } = context;
  if (ORIGINAL_FUNCTIONS.has(callable.toLowerCase())) return false;
  if (isStoredFunction(callable, context)) return true;
  return !isOriginalName(callable) && registry.operators(callable).some((operator) => registry.isPlugIn(operator));
}
