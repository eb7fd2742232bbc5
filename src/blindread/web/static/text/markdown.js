// Markdown as blocks that remember their offsets: `{kind, start, runs}`, or for a table `rows` of cells of runs.

import { inline } from "./inline.js";

const FRONT_MATTER = /^(---|\+\+\+)\r?\n(?=[\w"'-]+\s*[:=]).*?\n\1[ \t]*(?=\r?\n|$)/s;
const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})/;
const HEADING = /^ {0,3}(#{1,6})\s+/;
const UNDERLINE = /^ {0,3}(=+|-+)\s*$/;
const RULE = /^ {0,3}([-*_])(?:\s*\1){2,}\s*$/;
const ITEM = /^\s*(?:[-*+]|(\d{1,9})[.)])\s+/;
const DEFINITION = /^ {0,3}\[(?!\^)[^\]]+\]:\s+\S+(?:\s+["'(].*)?$/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[\s|:-]+$/;
const INDENTED = /^(?: {4}|\t)/;

/** `lists` has the `{indent, number}` of each item that is open where the text starts, from the outermost in. */
export const markdownBlocks = (text, lists) => parse(text, lists).blocks;

export const listsAfter = (text, lists) => parse(text, lists).lists;

function parse(text, lists = []) {
  const front = FRONT_MATTER.exec(text)?.[0].length ?? 0;
  const lines = linesOf(text).filter((line) => line.start >= front);
  const blocks = front ? [{ kind: "meta", start: 0, runs: [{ start: 4, end: front - 4, styles: [] }] }] : [];
  for (let at = 0; at < lines.length;) {
    const { start, quoted, text: line } = lines[at];
    const around = lists.filter((item) => item.indent <= width(/^\s*/.exec(line)[0]));
    const [block, next] = read(text, lines, at, around.length > 0);
    at = next;
    if (!block) continue;
    // A list counts on from its first item, whatever the later ones are written as.
    const before = lists[around.length]?.number;
    const number = block.written && (before ? String(Number(before) + 1) : block.written);
    lists = block.kind === "item" ? [...around, { indent: block.indent, number }] : around;
    blocks.push({ start, quoted, ...block, number, depth: lists.length ? Math.min(lists.length - 1, 4) : undefined });
  }
  return { blocks, lists };
}

const width = (opening) => opening.replaceAll("\t", "    ").length;

/** `from` is where a line's own text starts, after the marks of any quotation that it is in. */
function linesOf(text) {
  return Array.from(text.matchAll(/^((?: {0,3}> ?)*)(.*)(?:\r\n|[\r\n\u2028\u2029]|$)/gm), (found) => {
    const from = found.index + found[1].length;
    return { start: found.index, from, end: from + found[2].length, text: found[2], quoted: found[1] !== "" };
  });
}

/** The block that starts at a line, if any does, and the index of the line after it. */
function read(text, lines, at, inList) {
  const line = lines[at];
  const until = (stops) => {
    let index = at + 1;
    while (index < lines.length && !stops(lines[index])) index++;
    return index;
  };
  if (!line.text.trim() || DEFINITION.test(line.text)) return [null, at + 1];
  if (RULE.test(line.text)) return [{ kind: "rule", runs: [] }, at + 1];

  const fence = FENCE.exec(line.text);
  if (fence) {
    const close = until((each) => each.text.trim().startsWith(fence[1]));
    return [code(lines.slice(at + 1, close)), close + 1];
  }
  const heading = HEADING.exec(line.text);
  if (heading) {
    const end = line.from + line.text.replace(/\s#+\s*$/, "").length;
    return [
      { kind: "heading", level: heading[1].length, runs: inline(text, line.from + heading[0].length, end) },
      at + 1,
    ];
  }
  if (line.text.includes("|") && TABLE_RULE.test(lines[at + 1]?.text ?? "")) {
    const next = until((each) => !each.text.includes("|"));
    return [{ kind: "table", rows: [line, ...lines.slice(at + 2, next)].map((each) => cells(text, each)) }, next];
  }
  const item = ITEM.exec(line.text);
  if (INDENTED.test(line.text) && !item && !inList && !line.text.trim().startsWith("<")) {
    const next = until((each) => !INDENTED.test(each.text));
    return [code(lines.slice(at, next)), next];
  }

  const breaks = [FENCE, HEADING, UNDERLINE, RULE, ITEM, /^\s*$/];
  const next = until((each) => (each.quoted && !line.quoted) || breaks.some((pattern) => pattern.test(each.text)));
  const runs = inline(text, line.from + (item?.[0].length ?? 0), lines[next - 1].end);
  if (item) return [{ kind: "item", written: item[1], indent: width(item[0].trimEnd()) + 1, runs }, next];
  const underline = UNDERLINE.exec(lines[next]?.text ?? "");
  if (underline) return [{ kind: "heading", level: underline[1][0] === "=" ? 1 : 2, runs }, next + 1];
  const visible = runs.some((run) => text.slice(run.start, run.end).trim());
  return [visible && { kind: "paragraph", runs }, next];
}

const code = (lines) => ({
  kind: "code",
  runs: lines.length ? [{ start: lines[0].start, end: lines.at(-1).end, styles: [] }] : [],
});

function cells(text, line) {
  return Array.from(line.text.trimEnd().matchAll(/(?:\\.|[^|\\])+/g))
    .filter((cell) => cell.index > 0 || cell[0].trim())
    .map((cell) => inline(text, line.from + cell.index, line.from + cell.index + cell[0].length));
}
