// A reading: the photos beside the summary and items, each of which can be corrected.

import { empty } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { capital } from "../lib/words.js";
import { editButton, editor, yours } from "./editor.js";

export function readingView(session) {
  const { report, photos } = session.state;
  const photo = ({ path, url }) =>
    h("a", { key: url, href: url, target: "_blank", rel: "noopener" }, h("img", { src: url, alt: `Photo: ${path}` }));
  return h(
    "div.reading",
    photos.length > 0 && h("div.photos", photos.map(photo)),
    report.summary === null
      ? empty(
          report.status === "incomplete" ? "Nothing was read" : "Being read",
          h("p", "The summary and items will appear here."),
        )
      : h("div.read", summary(session, report), items(session, report)),
  );
}

function summary(session, { summary, summary_corrected }) {
  return [
    h("h2", "Summary"),
    session.drafts.has("summary")
      ? editor(session, "summary", { label: "Summary", on: "summary" })
      : [
          h("div.prose", h("p", { dir: "auto" }, summary)),
          h("div.tools", editButton(session, "summary", summary, "Correct the summary"), summary_corrected && yours()),
        ],
  ];
}

function items(session, { items, fields }) {
  if (!items.length) return h("p.none", "No items were found.");
  const cell = (item, name) => {
    const on = `item:${item.id}:${name}`;
    if (session.drafts.has(on)) return editor(session, on, { label: capital(name), on, brief: true });
    const props = {
      class: "cell",
      dir: "auto",
      title: `Correct this ${name}`,
      "aria-label": item[name] ? null : `No ${name}`,
    };
    const shown = item[name] || "–";
    return [
      editButton(session, on, item[name] ?? "", shown, props) || h("bdi.cell", shown),
      item.corrected.includes(name) && yours(),
    ];
  };
  const row = (item) =>
    h(
      "tr",
      { key: item.id },
      fields.map((name) => h("td", cell(item, name))),
    );
  const head = h(
    "tr",
    fields.map((name) => h("th", { scope: "col" }, capital(name))),
  );
  return [
    h("h2", "Items ", session.canWrite && h("small", "Press a value to correct it")),
    h("div.scrolls", h("table.items", h("thead", head), h("tbody", items.map(row)))),
  ];
}
