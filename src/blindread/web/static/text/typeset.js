// Sets text as a document, with marks on the characters that they are about.

import { h } from "../lib/dom.js";
import { htmlBlocks } from "./html.js";
import { listsAfter, markdownBlocks } from "./markdown.js";

const CUE_TAG = /<\/?(?:[biuv]|c|lang|font|ruby|rt)(?:[ .][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}/gi;

const isMarkdown = ({ format, layout }) => layout === "prose" && ["markdown", "mdx"].includes(format);

/** A long list is cut between parts. Gives each part that may go on with one the `lists` that are open at its start. */
export function carryLists(parts) {
  parts.forEach((part, at) => {
    const before = parts[at - 1];
    if (isMarkdown(part) && before?.text && /^[\s\d]/.test(part.text ?? ""))
      part.lists = listsAfter(before.text, before.lists);
  });
}

export function blocksOf(text, { format, layout }, lists) {
  if (isMarkdown({ format, layout })) return markdownBlocks(text, lists);
  if (layout === "prose" && format === "html") return htmlBlocks(text);
  return Array.from(text.matchAll(layout === "speech" ? /.+/g : /.*\S.*(?:\r?\n.*\S.*)*/g), (found) => ({
    kind: layout === "prose" && isHardWrapped(found[0]) ? "paragraph" : "lines",
    start: found.index,
    runs: around(layout === "speech" ? found[0].matchAll(CUE_TAG) : [], found),
  }));
}

/** The runs of a match that lie between the `tags` in it. */
function around(tags, { 0: words, index }) {
  const edges = [0, ...[...tags].flatMap((tag) => [tag.index, tag.index + tag[0].length]), words.length];
  return edges.flatMap((start, at) => (at % 2 ? [] : { start: index + start, end: index + edges[at + 1], styles: [] }));
}

const isHardWrapped = (paragraph) =>
  paragraph
    .split("\n")
    .slice(0, -1)
    .every((line) => line.length > 55 && line.length < 125);

/** Each of `marks` has a `start` and an `end`. `mark(covering, words, span)` describes a stretch that some of them cover. */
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
    return covering.length ? mark(covering, words, { start: cuts[index], end: to }) : words;
  });
}

/** A quote without the markup that it may span. */
export function plain(quote, kind) {
  const blocks = /[[<*_`&]/.test(quote) ? blocksOf(quote, kind) : [];
  const words = (block) => (block.runs ?? []).map((run) => run.shown ?? quote.slice(run.start, run.end)).join("");
  return blocks.map(words).join(" ").trim() || quote;
}
