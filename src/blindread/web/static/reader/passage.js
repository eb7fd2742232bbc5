// Sets a passage as a document. A blind request does not name its file's format, so the text itself must tell.

import { h, render } from "../lib/dom.js";
import { markdownBlocks } from "../text/markdown.js";
import { typeset } from "../text/typeset.js";

const BETWEEN_STRINGS = "\n\n---\n\n";
const RULE = { kind: "rule", runs: [] };

/** Returns the pieces of the text that are shown, in order: `{start, end, node}`. */
export function setPassage(element, { text, layout }) {
  const pieces = [];
  const piece = (_, words, span) =>
    h("span", { created: (it) => pieces.push({ ...span, node: it.firstChild }) }, words);
  const whole = [{ start: 0, end: text.length }];
  element.replaceChildren();
  render(
    element,
    blocksOf(text, layout).map((block) => typeset(block, text, whole, piece)),
  );
  return pieces.sort((a, b) => a.start - b.start);
}

function blocksOf(text, layout) {
  if (layout === "strings") return asWritten(text, BETWEEN_STRINGS).flatMap((each, at) => (at ? [RULE, each] : each));
  const blocks = layout === "prose" && markdownBlocks(text);
  return blocks && showsEveryWord(blocks, text) ? blocks.map(forReader) : asWritten(text, "\n\n");
}

function asWritten(text, separator) {
  let start = 0;
  return text.split(separator).map((words) => {
    const run = { start, end: start + words.length, styles: [] };
    start = run.end + separator.length;
    return { kind: "lines", runs: [run] };
  });
}

const runsOf = (block) => block.runs ?? block.rows.flat(2);

/** Tags and addresses are gone from Markdown by now. What looks like one is the wording of some other format. */
function showsEveryWord(blocks, text) {
  const shown = blocks.flatMap((block) => [
    block.written ?? "",
    ...runsOf(block).map((run) => run.shown ?? text.slice(run.start, run.end)),
  ]);
  const letters = (words) => words.replace(/[^\p{L}\p{N}]/gu, "");
  return letters(shown.join("")) === letters(text);
}

/** A number may be a date's or a clause's, so only a list that is all `1.` is counted. */
const forReader = (block) => (block.written === "1" ? block : { ...block, number: block.written });
