// A report counts code points, and JavaScript counts UTF-16 units.

/** A function from an offset in the report to an index into `text`. */
export function indexer(text) {
  const astral = Array.from(text.matchAll(/[\u{10000}-\u{10ffff}]/gu), (found, before) => found.index - before);
  return (offset) => {
    let [low, high] = [0, astral.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (astral[middle] < offset) low = middle + 1;
      else high = middle;
    }
    return offset + low;
  };
}

/** Where the quote at `index` of `before` stands in `after`, or null if an edit may have touched it. */
export function follow(quote, index, before, after) {
  if (before.slice(0, index + quote.length) === after.slice(0, index + quote.length)) return index;
  const [was, is] = [occurrences(quote, before), occurrences(quote, after)];
  return was.length === is.length ? (is[was.indexOf(index)] ?? null) : null;
}

export function occurrences(quote, text) {
  const found = [];
  for (let at = quote ? text.indexOf(quote) : -1; at >= 0; at = text.indexOf(quote, at + 1)) found.push(at);
  return found;
}
