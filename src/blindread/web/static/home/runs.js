// The list of runs, wherever they were started. It keeps itself current.

import { get } from "../lib/api.js";
import { button, problem, tag } from "../lib/controls.js";
import { h, render } from "../lib/dom.js";
import { count, JOBS, title, when } from "../lib/words.js";

const PAGE = 12;
const POLL_MS = 4000;

export function openRuns(root, signal) {
  const known = new Map();
  let older;

  async function load(before) {
    let error;
    try {
      const { items, next } = await get("/runs", { limit: PAGE, ...(before && { before }) });
      for (const run of items) known.set(run.run, run);
      if (before || known.size === items.length) older = next;
    } catch (failure) {
      error = failure.message;
    }
    const runs = [...known.values()].sort((a, b) => b.at.localeCompare(a.at));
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
