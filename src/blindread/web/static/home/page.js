// The start page: a form for a new run, and the runs so far.

import { get } from "../lib/api.js";
import { button, empty, problem } from "../lib/controls.js";
import { h, render } from "../lib/dom.js";
import { openRuns } from "./runs.js";
import { openStart } from "./start.js";

export async function openPage(root, signal) {
  document.title = "blindread";
  try {
    const config = await get("/config");
    render(
      root,
      h(
        "div.home",
        h("section.start", { created: (element) => openStart(element, config) }),
        h("section.runs", { "aria-label": "Runs", created: (element) => openRuns(element, signal) }),
      ),
    );
  } catch (error) {
    render(
      root,
      empty(
        "Nothing can be shown",
        problem(error.message),
        button("Try again", () => openPage(root, signal)),
      ),
    );
  }
}
