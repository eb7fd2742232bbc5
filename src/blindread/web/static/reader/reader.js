// The human blind reader's page: one part at a time, with the draft kept in the browser until it is sent.

import { Picker } from "./picker.js";

const REQUESTS = `/api/v1${location.pathname}/requests`;
const KINDS = { naturalness: "Unnatural", suspect: "Makes no sense" };
const POLL_MS = 5000;

const $ = (id) => document.getElementById(id);
const picker = new Picker($("text"), { onChange: showChosen, onEnter: () => edit(picker.chosen) });

let request = null;
let draft = null;
let editing = null;
let hasSent = false;

const quoteOf = ({ start, end }) => request.passage.text.slice(start, end);
const codePoints = (offset) => [...request.passage.text.slice(0, offset)].length;

function setQuote(element, span) {
  Object.assign(element, { textContent: quoteOf(span), lang: request.passage.lang, dir: request.direction });
}

/** A browser may refuse storage. The draft then lasts as long as the page. */
function stored(use) {
  try {
    return use(localStorage, `blindread-draft:${request.id}`);
  } catch {
    return null;
  }
}

const saveDraft = () => stored((storage, key) => storage.setItem(key, JSON.stringify(draft)));

function rest(title, detail) {
  $("work").hidden = true;
  $("rest").hidden = false;
  $("left").textContent = "";
  $("rest-title").textContent = title;
  $("rest-detail").textContent = detail;
}

async function load() {
  try {
    const response = await fetch(REQUESTS);
    if (response.status === 404) return rest("This link does not work", "Check that all of it was copied.");
    const waiting = await response.json();
    if (waiting.length) return open(waiting);
    if (!response.ok) throw new Error(response.statusText);
    rest(hasSent ? "Thank you. That was all." : "Nothing to read just now", "Anything new for you will appear here.");
  } catch {
    rest("The server cannot be reached", "This page will keep trying.");
  }
  setTimeout(load, POLL_MS);
}

function open(waiting) {
  [request] = waiting;
  const { text, lang, part, parts, purpose, notes_in } = request.passage;
  draft = stored((storage, key) => JSON.parse(storage.getItem(key))) ?? { notes: [], verdict: "" };
  $("left").textContent = waiting.length === 1 ? "Last part" : `${waiting.length} parts to read`;
  $("part").textContent = `${part} of ${parts}`;
  $("notes-in").textContent = languageName(notes_in);
  $("purpose").textContent = purpose;
  $("about").hidden = !purpose;
  $("verdict").value = draft.verdict;
  $("problem").textContent = "";
  Object.assign($("text"), { lang, dir: request.direction });
  picker.show(text);
  showNotes();
  $("rest").hidden = true;
  $("work").hidden = false;
  $("title").focus();
  scrollTo(0, 0);
}

function languageName(tag) {
  try {
    return new Intl.DisplayNames("en", { type: "language" }).of(tag);
  } catch {
    return tag;
  }
}

function showChosen(span) {
  $("bar").hidden = !span;
  $("spoken").textContent = "";
  if (span) for (const id of ["chosen", "spoken"]) setQuote($(id), span);
}

function showNotes() {
  draft.notes.sort((a, b) => a.start - b.start);
  for (const kind of Object.keys(KINDS)) picker.paint(kind, draft.notes.filter((note) => note.kind === kind));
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
    const response = await fetch(`${REQUESTS}/${request.id}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ notes, verdict: $("verdict").value }),
    });
    if (response.ok) {
      stored((storage, key) => storage.removeItem(key));
      hasSent = true;
      await load();
      if ($("work").hidden) $("rest-title").focus();
    } else {
      $("problem").textContent = `Not sent: ${(await response.json()).error.message}`;
    }
  } catch {
    $("problem").textContent = "Not sent: the server cannot be reached. Your notes are kept, so try again.";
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
