// The human blind reader's page: one part at a time, with the draft kept in the browser until it is sent.

import { get, post } from "../lib/api.js";
import { attempt } from "../lib/storage.js";
import { capital } from "../lib/words.js";
import { languageName } from "../text/language.js";
import { setPassage } from "./passage.js";
import { Picker } from "./picker.js";

const REQUESTS = `${location.pathname}/requests`;
const KINDS = { naturalness: "Unnatural", suspect: "Makes no sense" };
const LAYOUTS = {
  strings: "These are separate strings from a program, so none need follow from the last.",
  speech: "These are subtitles, cut into lines wherever the timing demands.",
};
const STAND_INS = "[code] and [link] stand for what was left out.";
const POLL_MS = 5000;

const $ = (id) => document.getElementById(id);
const picker = new Picker($("text"), { onChange: showChosen, onEnter: () => edit(picker.chosen) });

let request = null;
let draft = null;
let editing = null;
let hasSent = false;

const draftKey = () => `blindread:draft:${request.id}`;
const codePoints = (offset) => [...request.passage.text.slice(0, offset)].length;

function setQuote(element, span) {
  Object.assign(element, { textContent: picker.wordsOf(span), lang: request.passage.lang, dir: request.direction });
}

const saveDraft = () => attempt(() => localStorage.setItem(draftKey(), JSON.stringify(draft)));

function rest(title, detail) {
  $("work").hidden = true;
  $("rest").hidden = false;
  $("left").textContent = "";
  $("rest-title").textContent = title;
  $("rest-detail").textContent = detail;
}

async function load() {
  try {
    const { items } = await get(REQUESTS);
    if (items.length) return open(items);
    rest(hasSent ? "Thank you. That was all." : "Nothing to read just now", "Anything new for you will appear here.");
  } catch ({ status }) {
    if (status === 404)
      return rest("This link does not work", "Check that all of it was copied, or ask for a new one.");
    rest("The server cannot be reached", "This page will keep trying.");
  }
  setTimeout(load, POLL_MS);
}

function open(waiting) {
  [request] = waiting;
  const { text, lang, part, parts, purpose, notes_in, layout } = request.passage;
  draft = attempt(() => JSON.parse(localStorage.getItem(draftKey()))) ?? { notes: [], verdict: "" };
  $("left").textContent = waiting.length === 1 ? "Last part" : `${waiting.length} parts to read`;
  $("part").textContent = `${part} of ${parts}`;
  $("notes-in").textContent = languageName(notes_in) ?? notes_in;
  $("layout").textContent = [LAYOUTS[layout], /\[(code|link)\]/.test(text) && STAND_INS].filter(Boolean).join(" ");
  $("purpose").textContent = purpose;
  $("about").hidden = !purpose;
  $("verdict").value = draft.verdict;
  $("problem").textContent = "";
  Object.assign($("text"), { lang, dir: request.direction });
  picker.show(text, setPassage($("text"), request.passage));
  showNotes();
  $("rest").hidden = true;
  $("work").hidden = false;
  $("title").focus();
  scrollTo(0, 0);
}

function showChosen(span) {
  $("bar").hidden = !span;
  $("spoken").textContent = "";
  if (span) for (const id of ["chosen", "spoken"]) setQuote($(id), span);
}

function showNotes() {
  draft.notes.sort((a, b) => a.start - b.start);
  for (const kind of Object.keys(KINDS))
    picker.paint(
      kind,
      draft.notes.filter((note) => note.kind === kind),
    );
  $("none").hidden = draft.notes.length > 0;
  $("notes").replaceChildren(...draft.notes.map(card));
}

function card(note) {
  const item = $("card").content.firstElementChild.cloneNode(true);
  item.className = note.kind;
  item.querySelector(".kind").textContent = KINDS[note.kind] + (note.severity === "major" ? " · misleads" : "");
  item.querySelector("p").textContent = note.comment;
  setQuote(item.querySelector("blockquote"), note);
  item.querySelector(".edit").addEventListener("click", () => edit(note));
  item.querySelector(".remove").addEventListener("click", () => replaceNote(note));
  return item;
}

function replaceNote(old, ...fresh) {
  draft.notes = [...draft.notes.filter((note) => note !== old), ...fresh];
  saveDraft();
  showNotes();
  $("text").focus({ preventScroll: true });
}

/** Opens the editor on a note, or on a span that has none yet. */
function edit(note) {
  editing = note;
  const { kind, comment, major } = $("note").elements;
  kind.value = note.kind ?? "naturalness";
  comment.value = note.comment ?? "";
  major.checked = note.severity === "major";
  setQuote($("quote"), note);
  $("editor").showModal();
}

/** `required` lets white space through. */
function isFilled(field) {
  field.value = field.value.trim();
  return field.reportValidity();
}

function saveNote(event) {
  event.preventDefault();
  const { kind, comment, major } = $("note").elements;
  if (!isFilled(comment)) return;
  const { start, end } = editing;
  const severity = major.checked ? "major" : "minor";
  $("editor").close();
  picker.settle();
  replaceNote(editing, { start, end, kind: kind.value, severity, comment: comment.value });
}

async function send(event) {
  event.preventDefault();
  if (!isFilled($("verdict"))) return;
  const notes = draft.notes.map((note) => ({ ...note, start: codePoints(note.start), end: codePoints(note.end) }));
  $("submit").disabled = true;
  try {
    await post(`${REQUESTS}/${request.id}`, { notes, verdict: $("verdict").value });
    attempt(() => localStorage.removeItem(draftKey()));
    hasSent = true;
    await load();
    if ($("work").hidden) $("rest-title").focus();
  } catch (error) {
    $("problem").textContent = `Not sent, and your notes are kept. ${capital(error.message)}`;
  } finally {
    $("submit").disabled = false;
  }
}

$("add").addEventListener("click", () => edit(picker.chosen));
$("clear").addEventListener("click", () => picker.clear());
$("cancel").addEventListener("click", () => $("editor").close());
$("note").addEventListener("submit", saveNote);
$("send").addEventListener("submit", send);
$("verdict").addEventListener("input", () => {
  draft.verdict = $("verdict").value;
  saveDraft();
});
load();
