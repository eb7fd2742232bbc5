// HTML as blocks of its text alone. No tag or attribute of the document becomes part of the page.

export const ENTITY = /&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z]\w{1,30});/;

const TOKEN = new RegExp(
  [
    String.raw`<!--.*?(?:-->|$)|<[!?][^>]*>|<(?<unread>script|style|svg)\b.*?(?:<\/\k<unread>\s*>|$)`,
    String.raw`<(?<closing>\/?)(?<name>[a-z][\w:-]*)(?:"[^"]*"|'[^']*'|[^<>"'])*>`,
    `(?<entity>${ENTITY.source})`,
  ].join("|"),
  "gis",
);
const STYLES = new Map(
  Object.entries({ b: "strong", strong: "strong", i: "em", em: "em", code: "code", kbd: "code", a: "span.link" }),
);
const BLOCKS = new Set(
  `p div h1 h2 h3 h4 h5 h6 li ul ol dl dt dd pre blockquote table tr td th caption title section article aside header
  footer nav main figure figcaption summary details form option button hr body`.split(/\s+/),
);
const characters = new Map();

/** What an entity stands for. The parser is given nothing but a match of `ENTITY`. */
export function character(entity) {
  if (!characters.has(entity)) {
    characters.set(entity, new DOMParser().parseFromString(`<pre>.${entity}`, "text/html").body.textContent.slice(1));
  }
  return characters.get(entity);
}

export function htmlBlocks(text) {
  const blocks = [{ kind: "paragraph", start: 0, runs: [] }];
  let styles = [];
  let quoted = false;
  let at = 0;
  const add = (start, end, more) => end > start && blocks.at(-1).runs.push({ start, end, styles, ...more });
  const isBlank = (block) => block.runs.every((run) => !text.slice(run.start, run.end).trim());

  for (const found of text.matchAll(TOKEN)) {
    add(at, found.index);
    at = found.index + found[0].length;
    const { closing, entity } = found.groups;
    const name = found.groups.name?.toLowerCase();
    if (entity) add(found.index, at, { shown: character(entity) });
    else if (name === "br") add(found.index, at, { shown: "\n", styles: ["span.break"] });
    else if (name === "img") {
      const [start, end] = /\salt=(["'])(.*?)\1/ds.exec(found[0])?.indices[2] ?? [0, 0];
      const alt = found[0].slice(start, end);
      const decoded = alt.replace(new RegExp(ENTITY, "g"), character);
      add(found.index + start, found.index + end, { styles: ["em"], shown: decoded === alt ? undefined : decoded });
    } else if (STYLES.has(name)) {
      styles = styles.filter((each) => each !== STYLES.get(name)).concat(closing ? [] : STYLES.get(name));
    } else if (BLOCKS.has(name)) {
      if (name === "blockquote") quoted = !closing;
      const opensItem = name === "p" && !closing && blocks.at(-1).kind === "item" && isBlank(blocks.at(-1));
      if (!opensItem) blocks.push({ ...kindOf(closing ? "p" : name), quoted, start: found.index, runs: [] });
    }
  }
  add(at, text.length);
  return blocks.filter((block) => !isBlank(block));
}

function kindOf(name) {
  if (/^h\d$/.test(name)) return { kind: "heading", level: Number(name[1]) };
  if (name === "li") return { kind: "item", depth: 0 };
  return { kind: { pre: "code", title: "meta" }[name] ?? "paragraph" };
}
