// The list of runs, wherever they were started. It keeps itself current.

import { get } from "../lib/api.js";
import { button, problem, tag } from "../lib/controls.js";
import { h, render } from "../lib/dom.js";
import { count, JOBS, title, when } from "../lib/words.js";

const PAGE = 12;
const POLL_MS = 4000;

export function openRuns(root, signal) {
  let runs = [];
  let older;

  async function load(before) {
    let error;
    try {
      const { items, next } = await get("/runs", { limit: PAGE, ...(before && { before }) });
      const placeOf = (id) => runs.findIndex((each) => each.run === id) + 1;
      // The newest page keeps the older ones only if it joins up with them.
      const kept = !before && next && placeOf(next) ? runs.slice(placeOf(next)) : [];
      runs = [...runs.slice(0, placeOf(before)), ...items, ...kept];
      if (!kept.length) older = next;
    } catch (failure) {
      error = failure.message;
    }
    render(
      root,
      h("h2", "Runs"),
      problem(error),
      runs.length > 0 && h("ul", runs.map(entry)),
      !runs.length &&
        !error &&
        h("p.none", "No runs yet. Those that you start here or from the command line will be listed."),
      older && button("Show older runs", () => load(older)),
    );
  }

  const timer = setInterval(() => document.hidden || load(), POLL_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  load();
}

function entry(run) {
  const facts = [JOBS[run.job], run.notes > 0 && count(run.notes, "note"), when(run.at)].filter(Boolean);
  return h(
    "li",
    { key: run.run },
    h("a", { href: `#/runs/${run.run}` }, h("bdi", title(run.paths)), tag(run.status), h("small", facts.join(" · "))),
  );
}
