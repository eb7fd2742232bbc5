// Sets text as a document, with marks on the characters that they are about.

import { h } from "../lib/dom.js";
import { htmlBlocks } from "./html.js";
import { markdownBlocks } from "./markdown.js";

export function blocksOf(text, { format, layout }) {
  if (layout === "prose" && ["markdown", "mdx"].includes(format)) return markdownBlocks(text);
  if (layout === "prose" && format === "html") return htmlBlocks(text);
  return Array.from(text.matchAll(layout === "speech" ? /.+/g : /.*\S.*(?:\r?\n.*\S.*)*/g), (found) => ({
    kind: layout === "prose" && isHardWrapped(found[0]) ? "paragraph" : "lines",
    start: found.index,
    runs: [{ start: found.index, end: found.index + found[0].length, styles: [] }],
  }));
}

const isHardWrapped = (paragraph) =>
  paragraph
    .split("\n")
    .slice(0, -1)
    .every((line) => line.length > 55 && line.length < 125);

/** Each of `marks` has a `start` and an `end`. `mark(covering, words)` describes a stretch that some of them cover. */
export function typeset(block, text, marks, mark) {
  const set = (runs) => runs.map((run) => styled(run, pieces(run, text, marks, mark)));
  const element = block.kind === "table" ? table(block.rows.map((row) => row.map(set))) : shape(block, set(block.runs));
  return block.quoted ? h("blockquote", element) : element;
}

function shape({ kind, level, depth, number }, content) {
  const indent = depth === undefined ? null : `--depth: ${depth}`;
  if (kind === "heading") return h(`h${Math.min(level + 1, 6)}`, content);
  if (kind === "item") return h(number ? "ol" : "ul", { start: number, style: indent }, h("li", content));
  if (kind === "code" || kind === "meta") return h("pre", { class: kind, dir: "ltr" }, content);
  if (kind === "rule") return h("hr");
  return h("p", { class: [kind, indent && "continued"], style: indent }, content);
}

function table([head, ...body]) {
  const row = (tag, cells) =>
    h(
      "tr",
      cells.map((cell) => h(tag, cell)),
    );
  const whole = h(
    "table",
    h("thead", row("th", head)),
    h(
      "tbody",
      body.map((cells) => row("td", cells)),
    ),
  );
  return h("div.scrolls", { tabindex: 0 }, whole);
}

const styled = (run, content) => run.styles.reduceRight((inner, style) => h(style, inner), content);

function pieces({ start, end, shown }, text, marks, mark) {
  const touching = marks.filter((each) => each.start < end && each.end > start);
  const edges = shown ? [] : touching.flatMap((each) => [each.start, each.end]).filter((at) => at > start && at < end);
  const cuts = [...new Set([start, end, ...edges])].sort((a, b) => a - b);
  return cuts.slice(1).map((to, index) => {
    const words = shown ?? text.slice(cuts[index], to);
    const covering = touching.filter((each) => each.start < to && each.end > cuts[index]);
    return covering.length ? mark(covering, words) : words;
  });
}

/** A quote without the markup that it may span. */
export function plain(quote, kind) {
  const blocks = /[[<*_`&]/.test(quote) ? blocksOf(quote, kind) : [];
  const words = (block) => (block.runs ?? []).map((run) => run.shown ?? quote.slice(run.start, run.end)).join("");
  return blocks.map(words).join(" ").trim() || quote;
}
