import { UserError } from "../../../core/index.ts";

/** Reads settings such as `layer=roads types=Geometry:geometry`. A value ends where the next setting starts. */
export function settingsIn<K extends string>(reader: string, options: string, forms: Readonly<Record<K, string>>) {
  const settings: Partial<Record<K, string>> = {};
  for (const setting of options
    .trim()
    .split(/ (?=\w+=)/)
    .filter(Boolean)) {
    const [, key = "", value] = /^(\w+)=(.+)$/s.exec(setting.trim()) ?? [];
    if (!Object.hasOwn(forms, key)) {
      const known = Object.entries(forms).map(([name, form]) => `${name}=${form}`);
      throw new UserError(`${setting} is no option of ${reader}`, { hint: `the options are ${known.join(" ")}` });
    }
    settings[key as K] = value;
  }
  return settings;
}
