// A panel: the heat map, each stage's diagnosis, and the rival readings of a passage.

import { button, tag } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { capital, count } from "../lib/words.js";
import { editButton, editor, yours } from "./editor.js";
import { card } from "./note.js";

const MEANINGS = {
  ambiguous: "the strongest readers split, or expect others to",
  misread: "readers agree, but not with you",
  complex: "only weaker readers go astray",
  clear: "all agree",
  undetermined: "too few have answered",
};
const HEAT = { agree: "clear", doubt: "ambiguous", split: "ambiguous", differ: "complex", unknown: "undetermined" };

export function heatMap(session) {
  const { parts, report } = session.state;
  const visit = (part) => {
    session.state.drawn.add(part.key);
    session.set({});
    document.getElementById(`part-${part.key}`).focus();
    document.getElementById(`part-${part.key}`).scrollIntoView();
  };
  const cell = (part) =>
    button(part.stage.stage, () => visit(part), {
      class: ["heat", part.stage.diagnosis],
      style: `flex-grow: ${part.text?.length ?? 1}`,
      "aria-label": `Stage ${part.stage.stage}: ${part.stage.diagnosis}`,
    });
  const present = Object.keys(MEANINGS).filter((name) => parts.some((part) => part.stage.diagnosis === name));
  return h(
    "section.map",
    { "aria-label": "Heat map" },
    h("div.strip", parts.map(cell)),
    h(
      "ul.legend",
      present.map((name) => h("li", { class: name }, h("span.kind", capital(name)), ` ${MEANINGS[name]}`)),
    ),
    report.limits.map((limit) => h("p.hint", limit.replaceAll("`", ""))),
  );
}

export function stageHead({ stage, diagnosis, tiers }) {
  const tier = ([name, { state, answered, readers }]) =>
    tag(HEAT[state], `${name}: ${state === "unknown" ? `${answered} of ${readers} answered` : state}`);
  return h(
    "div.stage",
    h("strong", `Stage ${stage}`),
    h("span.kind", { class: diagnosis }, capital(diagnosis)),
    Object.entries(tiers).map(tier),
  );
}

export function stageFoot({ analysis, unknown_terms }) {
  const terms = Object.entries(unknown_terms).map(([term, readers]) => `${term} (${count(readers, "reader")})`);
  return [
    analysis && h("div.verdict", h("small", "Comparator"), h("p", { dir: "auto" }, analysis)),
    terms.length > 0 && h("div.verdict", h("small", "Not defined"), h("p", { dir: "auto" }, terms.join(", "))),
  ];
}

export function pointCard(session, point, part) {
  const key = `meaning:${point.id}`;
  const isOpen = point.id === session.state.selected;
  const label = "What did you mean?";
  return card(
    session,
    point,
    part,
    h(
      "span.who",
      point.resolved_at ? `Settled at stage ${point.resolved_at}` : count(point.readings.length, "reading"),
    ),
    isOpen ? h("ol.readings", point.readings.map(reading)) : h("p.comment", { dir: "auto" }, point.question),
    point.meaning && h("p.fix", yours(), h("ins", { dir: "auto" }, point.meaning.value)),
    session.drafts.has(key)
      ? editor(session, key, { label, on: key, path: point.path })
      : isOpen &&
          h(
            "div.actions",
            editButton(session, key, point.meaning?.value ?? "", "Say what you meant", { class: "primary" }),
          ),
  );
}

function reading({ reading, tiers, expected_share, meant }) {
  const tier = ([name, readers]) =>
    h(
      "span.tally",
      { class: !readers && "nobody" },
      `${name} ${readers}`,
      h("span", { "aria-hidden": true }, " ●".repeat(Math.min(readers, 9))),
    );
  const expected =
    expected_share != null && `Nobody took it, but ${Math.round(expected_share * 100)}% of readers are expected to.`;
  return h(
    "li",
    h("p", { dir: "auto" }, reading),
    h(
      "div.tallies",
      expected ? h("small", expected) : Object.entries(tiers).map(tier),
      meant && tag("yours", "what you meant"),
    ),
  );
}
