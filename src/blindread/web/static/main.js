// Routes by hash: `#/runs/ID` is a run, and anything else is the start page.

import { openHome } from "./home/page.js";
import { openRun } from "./run/page.js";

const main = document.querySelector("main");
let visit;

function route() {
  visit?.abort();
  visit = new AbortController();
  const root = document.createElement("div");
  main.replaceChildren(root);
  scrollTo(0, 0);
  const [, run] = location.hash.match(/^#\/runs\/(\w+)/) ?? [];
  if (run) openRun(root, run, visit.signal);
  else openHome(root, visit.signal);
}

addEventListener("hashchange", () => {
  route();
  main.focus({ preventScroll: true });
});
route();
