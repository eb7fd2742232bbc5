// The form for a new run. It shows the calls and cost to expect before anything is paid for.

import { newKey, post } from "../lib/api.js";
import { problem, submitting } from "../lib/controls.js";
import { h, render } from "../lib/dom.js";
import { cost, count, seatName } from "../lib/words.js";
import { COMMON, languageName } from "../text/language.js";
import { blankForm, controlsFor, hasSource, JOBS } from "./jobs.js";
import { documentsOf } from "./material.js";

export function openStart(root, config) {
  const form = blankForm(config);
  const controls = controlsFor(form, config, changed);
  /** How far the form as it now stands has got: `busy`, an `error`, or the `request`, its `key` and its dry `report`. */
  let attempt = {};

  function changed() {
    attempt = {};
    draw();
  }

  async function advance() {
    const mine = attempt;
    if (mine.busy) return;
    Object.assign(mine, { busy: true, error: null });
    draw();
    try {
      if (mine.report) {
        location.hash = `#/runs/${(await post("/runs", mine.request, mine.key)).run}`;
        return;
      }
      const request = await requestOf(form, config);
      Object.assign(mine, { request, key: newKey(), report: await post("/runs", { ...request, dry_run: true }) });
    } catch (error) {
      mine.error = error.message;
    }
    mine.busy = false;
    draw();
  }

  function jobOption([id, { name, about }]) {
    const radio = controls.bound("job", { type: "radio", name: "job", value: id, checked: id === form.job });
    return h("label", h("input.unseen", radio), h("strong", name), h("small", about));
  }

  function draw() {
    const job = JOBS[form.job];
    const label = attempt.report ? "Start" : "See calls and cost";
    render(
      root,
      h("h1", "What does a reader take from it?"),
      h(
        "form.stack",
        { onsubmit: submitting(advance) },
        h("fieldset.jobs", h("legend.unseen", "Job"), Object.entries(JOBS).map(jobOption)),
        controls.box("Text", form.material, job.box),
        job.controls(form, controls),
        problem(attempt.error),
        h(
          "div.go",
          h("div.estimate", { role: "status" }, attempt.report && estimate(attempt.report)),
          h("button.primary", { "aria-disabled": Boolean(attempt.busy) }, label),
        ),
      ),
      h(
        "datalist",
        { id: "languages" },
        COMMON.map((value) => h("option", { value }, languageName(value))),
      ),
    );
  }

  draw();
}

async function requestOf(form, config) {
  const documents = await documentsOf(form.material, config.limits);
  if (!documents.length) throw new Error("Paste some text or choose a file first.");
  const [source] = form.job === "review" && hasSource(form) ? await documentsOf(form.source, config.limits) : [];
  const request = {
    job: form.job,
    documents,
    source,
    notes_in: form.notes_in,
    ...JOBS[form.job].arguments(form, config),
  };
  // An empty judge means none. Anything else that is empty is left to the server's default.
  return Object.fromEntries(Object.entries(request).filter(([name, value]) => value || name === "judge"));
}

function estimate({ estimate: total, failures }) {
  const line = (usage) => `${count(usage.calls, "call")}, ${cost(usage.cost)}`;
  return [
    h("strong", line(total)),
    Object.entries(total.seats).map(([seat, usage]) => h("small", `${seatName(seat)}: ${line(usage)}`)),
    total.reused > 0 && h("small", `${count(total.reused, "earlier answer")} will be used again.`),
    failures.map((failure) => problem(`${failure.path}: ${failure.error}`)),
  ];
}
