// Language tags.

const RIGHT_TO_LEFT = new Set(["Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm", "Rohg"]);
const names = new Intl.DisplayNames("en", { type: "language" });

export const COMMON =
  `ar bn cs da de el en es fa fi fr he hi hu id it ja ko nb nl pl pt pt-BR ro ru sv sw ta th tr uk ur
  vi zh-Hans zh-Hant`.split(/\s+/);

function locale(tag) {
  try {
    return tag && tag !== "und" ? new Intl.Locale(tag).maximize() : null;
  } catch {
    return null;
  }
}

export const languageName = (tag) => (locale(tag) ? names.of(tag) : null);

/** The attributes that give text its fonts and direction. A first word in Latin letters would mislead `dir=auto`. */
export function written(tag) {
  const known = locale(tag);
  return known ? { lang: tag, dir: RIGHT_TO_LEFT.has(known.script) ? "rtl" : "ltr" } : { dir: "auto" };
}
