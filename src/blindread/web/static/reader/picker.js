// Choosing a passage of a text: by dragging, by tapping its first and last words, or by keyboard.
// A span is {start, end}, in UTF-16 units.

const cover = (a, b) => ({ start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) });

export class Picker {
  /** The span that is chosen, or null. */
  chosen = null;
  #element;
  #onChange;
  #words = [];
  #sentences = [];
  #anchor = null;
  #focus = null;

  constructor(element, { onChange, onEnter }) {
    this.#element = element;
    this.#onChange = onChange;
    document.addEventListener("selectionchange", () => this.#dragged());
    element.addEventListener("click", () => this.#tapped());
    element.addEventListener("keydown", (event) => {
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      if (event.key === "Enter" && this.chosen) onEnter();
      else if (event.key === "Escape") this.clear();
      else if (!this.#moved(event)) return;
      event.preventDefault();
    });
  }

  show(text) {
    const spans = (granularity) =>
      [...new Intl.Segmenter(undefined, { granularity }).segment(text)]
        .filter(({ segment, isWordLike }) => isWordLike ?? segment.trim())
        .map(({ index, segment }) => ({ start: index, end: index + segment.trimEnd().length }));
    this.#element.textContent = text;
    this.#words = spans("word");
    this.#sentences = spans("sentence");
    this.clear();
  }

  clear() {
    if (this.#selection()) getSelection().removeAllRanges();
    this.#choose(null, null);
  }

  /** Lets go of the choice, and keeps the keyboard's place. */
  settle() {
    const place = this.#focus;
    this.clear();
    this.#focus = place;
  }

  /** Paints spans as `::highlight(name)`. The text stays one node, so that offsets stay simple. */
  paint(name, spans, priority = 0) {
    if (!CSS.highlights) return;
    const highlight = new Highlight(...spans.map((span) => this.#range(span)));
    CSS.highlights.set(name, Object.assign(highlight, { priority }));
  }

  #range({ start, end }) {
    const range = new Range();
    range.setStart(this.#element.firstChild, start);
    range.setEnd(this.#element.firstChild, end);
    return range;
  }

  #choose(anchor, focus) {
    this.#anchor = anchor;
    this.#focus = focus;
    this.chosen = anchor && cover(anchor, focus);
    this.paint("chosen", this.chosen ? [this.chosen] : [], 1);
    this.#onChange(this.chosen);
  }

  /** The part of the browser's selection that lies in the text. */
  #selection() {
    const selection = getSelection();
    const node = this.#element.firstChild;
    const range = node && selection.rangeCount ? selection.getRangeAt(0) : null;
    if (!range?.intersectsNode(node)) return null;
    return {
      start: range.startContainer === node ? range.startOffset : 0,
      end: range.endContainer === node ? range.endOffset : node.length,
    };
  }

  #dragged() {
    const span = this.#selection();
    if (span && this.#element.textContent.slice(span.start, span.end).trim()) this.#choose(span, { ...span });
  }

  #tapped() {
    const caret = this.#selection();
    if (!caret || caret.start !== caret.end) return;
    const word =
      this.#words.find(({ start, end }) => start <= caret.start && caret.start < end) ??
      this.#words.find(({ end }) => end === caret.start);
    const isOneWord = this.#anchor !== null && this.#anchor === this.#focus;
    if (!word || (isOneWord && word === this.#anchor)) this.clear();
    else this.#choose(isOneWord ? this.#anchor : word, word);
  }

  #moved({ key, shiftKey }) {
    const [back, on] = this.#element.dir === "rtl" ? ["ArrowRight", "ArrowLeft"] : ["ArrowLeft", "ArrowRight"];
    const from = this.#focus ?? { start: -1, end: -1 };
    const moves = {
      [on]: () => this.#words.find(({ end }) => end > from.end),
      [back]: () => this.#words.findLast(({ start }) => start < from.start),
      ArrowDown: () => this.#sentences.find(({ end }) => end > from.end),
      ArrowUp: () => this.#sentences.findLast(({ start }) => start < from.start),
      Home: () => this.#words[0],
      End: () => this.#words.at(-1),
    };
    const to = moves[key]?.();
    if (!to) return false;
    getSelection().removeAllRanges();
    this.#choose((shiftKey && this.#anchor) || to, to);
    const { top, bottom } = this.#range(to).getBoundingClientRect();
    if (top < 0 || bottom > innerHeight * 0.8) scrollBy(0, top - innerHeight / 3);
    return true;
  }
}
