// "Your word": the person's corrections, and those that an agent has proposed.

import { button, tag } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { capital } from "../lib/words.js";
import { STATES } from "./editor.js";

const MOST_SHOWN = 3;

export function yourWord(session) {
  const { report, allWords } = session.state;
  const proposals = report.proposals;
  const newest = report.corrections.toReversed();
  if (!newest.length && !proposals.length) return null;
  const toggle = () => session.set({ allWords: !allWords });
  return h(
    "section.word",
    { "aria-label": "Your word" },
    h("h2", "Your word"),
    h(
      "ul",
      proposals.map((each) => proposal(session, each)),
      (allWords ? newest : newest.slice(0, MOST_SHOWN)).map((each) => correction(session, each)),
    ),
    newest.length > MOST_SHOWN &&
      button(allWords ? "Show fewer" : `Show all ${newest.length}`, toggle, { class: "quiet" }),
  );
}

function said({ target, value, why, about }) {
  const [kind, ...rest] = target.split(":");
  const subject = { term: rest.join(":"), note: about, meaning: about, item: rest.slice(1).join(":") }[kind];
  return [
    h("small.target", capital(kind)),
    h("p.said", subject && [h("bdi", subject), " → "], h("bdi.value", value), why && h("small", " · ", h("bdi", why))),
  ];
}

const correction = (session, each) =>
  h(
    "li",
    { key: each.id, class: each.state },
    said(each),
    h("span.state", { title: STATES[each.state] }, tag(each.state), h("span.unseen", STATES[each.state])),
    session.canWrite &&
      each.state !== "withdrawn" &&
      button("Withdraw", () => session.correct({ withdraw: each.id }), { class: "quiet" }),
  );

const proposal = (session, each) =>
  h(
    "li.proposal",
    { key: `proposed ${each.id}` },
    said(each),
    tag("waiting", `Proposed by ${each.author}`),
    session.canWrite &&
      h(
        "div.actions",
        button("Approve", () => session.correct({ approve: each.id }), { class: "primary" }),
        button("Reject", () => session.correct({ withdraw: each.id })),
      ),
  );
