// What keeps a run from being complete: failures, and seats that have yet to answer.

import { button } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { capital, count, seatName } from "../lib/words.js";

const retry = (session, label = "Retry") => session.canWrite && button(label, () => session.act("resume"));

export const failure = (session, { seat, error }) =>
  h("div.failure", h("p", h("strong", `${seatName(seat ?? "This part")} failed. `), capital(error)), retry(session));

export function troubles(session) {
  const { report, links } = session.state;
  const alike = Map.groupBy(report.failures, ({ seat, path, error }) => `${seat ? seatName(seat) : path}: ${error}`);
  const bySeat = Map.groupBy(report.waiting, (each) => each.seat);
  const lines = [...alike].map(([text, all]) => h("li", text, all.length > 1 && ` (${count(all.length, "part")})`));
  const heading = alike.size
    ? `${count(report.failures.length, "failure")}: this run is not complete`
    : "This run stopped before its end";
  return [
    (alike.size > 0 || report.status === "incomplete") &&
      h(
        "div.failure",
        { key: "failures" },
        h("div", h("strong", heading), alike.size > 0 && h("ul", lines)),
        retry(session, alike.size ? "Retry" : "Resume"),
      ),
    [...bySeat].map(([seat, requests]) =>
      awaited(
        session,
        seat,
        requests,
        links.find((link) => link.seat === seat),
      ),
    ),
  ];
}

function awaited(session, seat, requests, link) {
  const heading = h("strong", `Waiting for ${seatName(seat)}, on ${count(requests.length, "request")}. `);
  if (!link) {
    const where = session.canWrite && ["They are listed by ", h("code", "blindread inbox list"), "."];
    return h("div.notice", { key: seat }, h("p", heading, where));
  }
  const url = new URL(link.url, location.href).href;
  const copy = async ({ target }) => {
    target.previousSibling.select();
    // The clipboard API is missing over plain HTTP.
    await (navigator.clipboard?.writeText(url) ?? document.execCommand("copy"));
    session.set({ copied: url });
  };
  return h(
    "div.notice",
    { key: seat },
    h("p", heading, "Send them this private link. It shows the text alone."),
    h(
      "div.copyable",
      h("input", { readonly: true, value: url, "aria-label": `Private link for ${seat}` }),
      button(session.state.copied === url ? "Copied" : "Copy", copy),
      button("Replace…", () => session.set({ dialog: "link", seat, refusal: null }), { class: "quiet" }),
    ),
  );
}
