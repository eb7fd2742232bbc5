// Inline Markdown as runs: `{start, end, styles}`, and `shown` where that is not the text itself.
// What is in no run is markup. Whatever is not recognised stays as text.

import { character, ENTITY } from "./html.js";

const TARGET = String.raw`(?:\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\])`;
const TOKEN = new RegExp(
  [
    String.raw`\\(?<escaped>[!-\/:-@\[-\x60\{-~])`,
    String.raw`(?<!\x60)(?<ticks>\x60+)(?<code>[^\x60].{0,999}?)(?<!\x60)\k<ticks>(?!\x60)`,
    String.raw`!?\[(?!\^)(?<label>(?:[^\[\]]|\[[^\[\]]*\])*)\]${TARGET}`,
    String.raw`<(?<address>(?:https?|mailto):[^\s<>]+)>`,
    String.raw`(?<lineBreak><br\s*\/?>|(?: {2}|\\)\r?(?=\n))`,
    String.raw`<!--.{0,9999}?-->|<\/?[a-zA-Z][\w.-]*(?:\s[^<>]*)?\/?>|\{#[\w-]+\}$|(?<=\n)[ \t]*>[ \t>]*`,
    String.raw`(?<stars>\*{1,3}|~~)(?<starred>[^\s*](?:.{0,999}?[^\s\\])??)(?<!\*)\k<stars>(?!\*(?!\*))`,
    String.raw`(?<![\p{L}\p{N}_])(?<bars>_{1,3})(?<barred>[^\s_](?:.{0,999}?\S)??)\k<bars>(?![\p{L}\p{N}_])`,
    `(?<entity>${ENTITY.source})`,
  ].join("|"),
  "dgsu",
);
const EMPHASIS = [["em"], ["strong"], ["strong", "em"]];

export function inline(text, start, end, styles = []) {
  const runs = [];
  let at = start;
  for (const found of text.slice(start, end).matchAll(TOKEN)) {
    runs.push({ start: at, end: start + found.index, styles }, ...inside(found, text, start, styles));
    at = start + found.index + found[0].length;
  }
  return [...runs, { start: at, end, styles }].filter((run) => run.end > run.start);
}

function inside({ groups, indices }, text, base, styles) {
  const span = (name) => indices.groups[name].map((index) => base + index);
  const literal = (name, more, shown) => {
    const [start, end] = span(name);
    return [{ start, end, styles: [...styles, ...more], shown }];
  };
  const nested = (name, more) => inline(text, ...span(name), [...styles, ...more]);
  if (groups.escaped) return literal("escaped", []);
  if (groups.code) return literal("code", ["code"]);
  if (groups.address) return literal("address", ["span.link"]);
  if (groups.entity) return literal("entity", [], character(groups.entity));
  if (groups.lineBreak) return literal("lineBreak", ["span.break"], "\n");
  if (groups.label) return nested("label", ["span.link"]);
  if (groups.stars) return nested("starred", groups.stars === "~~" ? ["s"] : EMPHASIS[groups.stars.length - 1]);
  if (groups.bars) return nested("barred", EMPHASIS[groups.bars.length - 1]);
  return [];
}
