// Which notes are shown.

import { select } from "../lib/controls.js";
import { capital, seatName } from "../lib/words.js";

const stateOf = (note) => note.ruling ?? "open";
const STATES = { open: "Not ruled on", source: "Source is odd too" };

const FILTERS = {
  kind: { all: "All kinds", of: (note) => [note.kind], label: capital },
  severity: { all: "Any severity", of: (note) => [note.severity], label: capital },
  reviewer: { all: "All reviewers", of: (note) => note.reviewers, label: seatName },
  state: { all: "Any state", of: (note) => [stateOf(note)], label: (state) => STATES[state] ?? capital(state) },
};

/** The selected note stays, so that ruling on it does not take away the reader's place. */
export function shownNotes(part, { filters, selected }) {
  const chosen = Object.entries(filters).filter(([, value]) => value);
  const passes = (note) => chosen.every(([name, value]) => FILTERS[name].of(note).includes(value));
  return part.notes.filter((note) => note.id === selected || passes(note));
}

export function filterMenus({ state, set }) {
  const notes = state.parts.flatMap((part) => part.notes);
  const names = state.report.job === "panel" ? ["kind"] : Object.keys(FILTERS);
  return names.map((name) => {
    const { all, of, label } = FILTERS[name];
    const value = state.filters[name] ?? "";
    const values = [...new Set([...notes.flatMap(of), value])].filter(Boolean).sort();
    return select([["", all], ...values.map((each) => [each, label(each)])], {
      key: name,
      class: value && "active",
      "aria-label": capital(name),
      value,
      onchange: (event) => set({ filters: { ...state.filters, [name]: event.target.value }, selected: null }),
    });
  });
}
