// Routes by hash: `#/runs/ID` is a run, and anything else is the start page.

const main = document.querySelector("main");
let visit;

async function route() {
  visit?.abort();
  visit = new AbortController();
  const { signal } = visit;
  const root = document.createElement("div");
  main.replaceChildren(root);
  scrollTo(0, 0);
  const [, run] = location.hash.match(/^#\/runs\/(\w+)/) ?? [];
  const { openPage } = await import(run ? "./run/page.js" : "./home/page.js");
  if (!signal.aborted) openPage(root, signal, run);
}

addEventListener("hashchange", () => {
  route();
  main.focus({ preventScroll: true });
});
route();
