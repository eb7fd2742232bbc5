// Keeps the reader's place while the page changes above it.

/** Browsers' own scroll anchoring is switched off in the style sheet, because not all have it. */
export function keepingPlace(root, change) {
  const anchors = scrollY > 0 ? candidates(root).map((element) => [element, top(element)]) : [];
  change();
  const [element, before] = anchors.find(([each]) => each.isConnected) ?? [];
  if (element && Math.abs(top(element) - before) >= 1) scrollBy(0, top(element) - before);
}

const top = (element) => element.getBoundingClientRect().top;

function inView(element) {
  const box = element.getBoundingClientRect();
  return box.bottom > 0 && box.top < innerHeight;
}

/** What has the focus, then the first paragraph in view, then its part. */
function candidates(root) {
  const focused = document.activeElement.closest(".editor, .note");
  const part = [...root.querySelectorAll(".part")].find(inView);
  const block = part && [...part.querySelectorAll(".version > .prose")].find(inView);
  return [focused && inView(focused) && focused, block, part].filter(Boolean);
}
