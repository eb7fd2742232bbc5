"""The commands and their flags. An option's `dest` is the name of the library's argument."""

import argparse
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

from blindread.render.exports import EXPORTS

_RUN = "an id, a unique prefix, `last`, or a document's path"
_SEATS = """\
seats:
  builtin                     an encoder on this machine: finds odd words, needs no key
  anthropic:MODEL[#EFFORT]    also openai:, google:, ollama:, openrouter:
  compatible:MODEL@URL        any server that speaks OpenAI chat completions
  command:PROGRAM ARGS        the request on standard input, the reply on standard output
  inbox:NAME                  a person or an agent, through `blindread inbox`"""
_TARGETS = """\
targets:
  fact             anything that the model should know
  term:WORD        the right rendering of a term
  section:ID       the right text of a section
  note:ID          your ruling on a note: confirmed or dismissed
  summary          the summary of a reading
  item:ID:FIELD    one field of an item
  meaning:ID       what you meant, at a panel's divergence"""
_EXITS = (
    "exit status: 0 complete, 1 --fail-on was met, 2 bad usage or input or an incomplete run, 3 waiting on an inbox"
)


class _Parser(argparse.ArgumentParser):
    _intermixing = False

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, formatter_class=argparse.RawDescriptionHelpFormatter, **options)

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        """Let a command's arguments come after its options too."""
        if self._subparsers or self._intermixing:
            return super().parse_known_args(args, namespace)
        self._intermixing = True
        try:
            return self.parse_known_intermixed_args(args, namespace)
        finally:
            self._intermixing = False

    def error(self, message: str) -> NoReturn:
        shown = "".join(character if character.isprintable() else " " for character in message)
        self.exit(2, f"blindread: {shown}. See `{self.prog} --help`.\n")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> NoReturn:
        from importlib.metadata import version

        sys.stdout.write(f"blindread {version('blindread')}\n")
        parser.exit()


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="blindread",
        description="See what a reader who has only the text takes from it.",
        epilog=f"try it:\n  blindread review --sample\n\n{_EXITS}",
    )
    parser.add_argument("--version", action=_Version, nargs=0, default=argparse.SUPPRESS, help="show the version")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True, parser_class=_Parser)
    for add in (_review, _write, _panel, _read, _correct, _calibrate, _records, _inbox, _stores, _init, _serve, _mcp):
        add(commands)
    return parser


def _command(commands: Any, name: str, summary: str, *, epilog: str | None = None) -> argparse.ArgumentParser:
    description = f"{summary[0].upper()}{summary[1:]}."
    parser: argparse.ArgumentParser = commands.add_parser(name, help=summary, description=description, epilog=epilog)
    return parser


def _shared(parser: argparse.ArgumentParser, formats: Sequence[str] = ("text", "json")) -> None:
    parser.add_argument("--format", choices=formats, default="text", help="what to print (default: text)")
    parser.add_argument("--store", metavar="PATH|URL", help="the log (default: a SQLite file in your data folder)")


def _reported(parser: argparse.ArgumentParser) -> None:
    _shared(parser, ("text", "json", *EXPORTS))
    parser.add_argument("--sort", choices=("position", "rank"), help="the order of notes in text (default: position)")
    parser.add_argument("--fail-on", choices=("minor", "major"), help="exit with 1 if a note is this severe or worse")


def _calling(parser: argparse.ArgumentParser) -> None:
    _reported(parser)
    _pacing(parser)


def _pacing(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--concurrency", type=int, metavar="N", help="requests at once for each seat")
    parser.add_argument("--timeout", type=float, metavar="SECONDS", help="for one call (default: 1800)")
    parser.add_argument("--max-cost", type=float, metavar="USD", help="stop before spending more; resume goes on")
    parser.add_argument("--detach", action="store_true", help="hand the run to the workers of a Postgres store")


def _driven(parser: argparse.ArgumentParser) -> None:
    _calling(parser)
    _dry(parser)


def _dry(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="show the calls and cost to expect, and send nothing")


def _job(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--input-format", metavar="NAME", help="read the input as this format, whatever its name")
    parser.add_argument("--encoding", metavar="NAME", help="of input that is not Unicode, such as euc-kr")
    parser.add_argument("--fresh", action="store_true", help="ask again, even what the log has answers to")
    _driven(parser)


def _reviewing(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--reviewer", dest="reviewers", action="append", metavar="SEAT", help=f"repeat for several (default: {default})"
    )
    parser.add_argument("--judge", metavar="SEAT", help="holds the source, and rules on each note")
    parser.add_argument("--glossary", metavar="FILE", help="terms and their renderings, as CSV, XLSX or TBX")
    parser.add_argument("--changed-since", metavar="REF", help="only what this branch has changed since REF")
    _audience(parser)
    _sectioning(parser)


def _sectioning(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lang", metavar="TAG", help="the input's language (default: detected)")
    parser.add_argument("--section-size", type=int, metavar="BYTES", help="most prose in one section (default: 4000)")


def _audience(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--purpose", metavar="TEXT", help="what the text is for, and who will read it")
    _notes_in(parser)


def _notes_in(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--notes-in", metavar="TAG", help="the language of comments (default: your locale's)")


def _review(commands: Any) -> None:
    parser = _command(commands, "review", "have a text read by reviewers who never see its source", epilog=_SEATS)
    parser.add_argument(
        "documents", nargs="*", metavar="PATH", help="a file, a folder or - (default: the project's files)"
    )
    parser.add_argument("--sample", action="store_true", help="review a short sample that comes with blindread")
    parser.add_argument("--run", metavar="RUN", help="add the reviewers to this run, in place of PATH")
    parser.add_argument("--source", metavar="PATH", help="what the text was made from; no reviewer sees it")
    parser.add_argument("--annotate", metavar="PATH", help="write a copy of a DOCX, PO or XLIFF with the notes in it")
    _reviewing(parser, "builtin")
    _job(parser)


def _write(commands: Any) -> None:
    parser = _command(commands, "write", "translate, rewrite or summarize, and keep your corrections", epilog=_SEATS)
    parser.add_argument("source", nargs="?", metavar="SOURCE", help="a file or - (default: the project's files)")
    parser.add_argument("--to", metavar="TAG", help="translate into this language")
    parser.add_argument("--rewrite", metavar="HOW", help="rewrite in this way, such as 'in plain language'")
    parser.add_argument("--summarize", action="store_true", help="summarize each section")
    parser.add_argument("--writer", metavar="SEAT", help="who writes")
    parser.add_argument("--persona", metavar="FILE", help="the voice to write in; only the writer sees it")
    parser.add_argument("--out", metavar="PATH", help="the file to write; your edits in it are kept")
    parser.add_argument("--revise", action="store_true", help="give confirmed notes back to the writer, once")
    parser.add_argument("--check", action="store_true", help="make no call; exit with 1 if --out is missing or stale")
    _reviewing(parser, "none")
    _job(parser)


def _panel(commands: Any) -> None:
    parser = _command(commands, "panel", "map where a document is clear, hard or ambiguous", epilog=_SEATS)
    parser.add_argument("documents", nargs="+", metavar="PATH", help="the materials, in the order to read them")
    parser.add_argument("--tier", dest="tiers", action="append", metavar="NAME=SEAT", help="repeat, strongest first")
    parser.add_argument("--preset", metavar="NAME", help="ready tiers: anthropic, openai or google")
    parser.add_argument("--readers", action="append", metavar="N|NAME=N", help="in each tier, or in one (default: 3)")
    parser.add_argument("--brief", metavar="TEXT", help="why the readers are reading")
    parser.add_argument("--comparator", metavar="SEAT", help="groups the readings (default: the strongest tier's seat)")
    parser.add_argument("--output-dir", metavar="DIR", help="write each reader's reports and the analysis here")
    parser.add_argument("--against", metavar="RUN", help="list what is resolved, remaining and new since this panel")
    _notes_in(parser)
    _sectioning(parser)
    _job(parser)


def _read(commands: Any) -> None:
    parser = _command(commands, "read", "turn a text or photos into a summary and items", epilog=_SEATS)
    parser.add_argument("documents", nargs="+", metavar="PATH", help="texts or photos, all of one subject")
    parser.add_argument("--reader", metavar="SEAT", help="who reads")
    parser.add_argument("--fields", metavar="NAME,NAME", help="what each item has (default: name,value,detail)")
    _audience(parser)
    _job(parser)


def _correct(commands: Any) -> None:
    parser = _command(commands, "correct", "give your word, which outranks every model from now on", epilog=_TARGETS)
    parser.add_argument("run", metavar="RUN", help=_RUN)
    parser.add_argument("value", nargs="?", metavar="VALUE", help="what is right, or - to read it from standard input")
    parser.add_argument("--on", metavar="TARGET", help="what it corrects (default: fact)")
    parser.add_argument("--why", metavar="TEXT", help="your reason")
    parser.add_argument("--accept", metavar="NOTE", help="take the judge's fix for this note")
    parser.add_argument("--approve", metavar="ID", help="make an agent's proposal your correction")
    parser.add_argument("--withdraw", metavar="ID", help="take a correction back, or reject a proposal")
    parser.add_argument("--author", metavar="NAME", help="who you are (default: your name in git)")
    parser.add_argument("--no-wait", dest="wait", action="store_false", help="leave the re-read to the next resume")
    _calling(parser)


def _calibrate(commands: Any) -> None:
    parser = _command(commands, "calibrate", "measure which reviewer to trust, and at what cost", epilog=_SEATS)
    parser.add_argument("seats", nargs="*", metavar="SEAT", help="with none, show how people ruled on seats' notes")
    parser.add_argument("--text", metavar="PATH", help="clean text to plant faults in (default: a bundled sample)")
    parser.add_argument("--data", metavar="PATH", help="score against the labelled spans in these JSON Lines")
    parser.add_argument("--lang", metavar="TAG", help="the language (default: detected, or English for the sample)")
    parser.add_argument("--sample", type=int, metavar="N", help="most faults (default: 60) or segments (default: 90)")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="picks the faults or segments (default: 0)")
    for add in (_shared, _pacing, _dry):
        add(parser)


def _records(commands: Any) -> None:
    show = _command(commands, "show", "print a run's report")
    resume = _command(commands, "resume", "ask for whatever a run still lacks")
    for parser in (show, resume):
        parser.add_argument("run", nargs="?", default="last", metavar="RUN", help=f"{_RUN} (default: last)")
    _reported(show)
    _driven(resume)
    runs = _command(commands, "runs", "list the newest runs")
    runs.add_argument("--limit", type=int, default=50, metavar="N", help="how many (default: 50)")
    runs.add_argument("--before", metavar="RUN", help="list those started before this one")
    _shared(runs)


def _inbox(commands: Any) -> None:
    inbox = _command(commands, "inbox", "take and answer the requests of inbox: seats")
    actions = inbox.add_subparsers(dest="action", metavar="ACTION", required=True, parser_class=_Parser)
    listing = _command(actions, "list", "print the requests that wait for an answer")
    listing.add_argument("--seat", metavar="NAME", help="only this seat's")
    answer = _command(actions, "answer", "answer one request, with the reply on standard input")
    answer.add_argument("request", metavar="ID", help="the request's id, or a unique prefix")
    answer.add_argument("--file", metavar="PATH", help="read the reply from here")
    for parser in (listing, answer):
        _shared(parser)


def _serve(commands: Any) -> None:
    parser = _command(commands, "serve", "serve the web app and its HTTP API")
    parser.add_argument("--host", default="127.0.0.1", help="any but loopback needs a token (default: 127.0.0.1)")
    parser.add_argument("--port", type=int, default=8350, metavar="N", help="0 takes a free one (default: 8350)")
    parser.add_argument("--token", help="what every request must carry (default: BLINDREAD_TOKEN)")
    parser.add_argument(
        "--allow-host", dest="hosts", action="append", metavar="NAME", help="another name that the server goes by"
    )
    parser.add_argument(
        "--no-workers", dest="workers", action="store_false", help="drive runs here, even on a Postgres store"
    )
    _shared(parser)
    _tokens(commands)


def _tokens(commands: Any) -> None:
    token = _command(commands, "token", "manage the named tokens of a shared server")
    actions = token.add_subparsers(dest="action", metavar="ACTION", required=True, parser_class=_Parser)
    add = _command(actions, "add", "make a token, and print it this once")
    add.add_argument("--role", choices=("viewer", "editor", "admin"), required=True, help="what it may do")
    listing = _command(actions, "list", "list the tokens' names and roles")
    revoke = _command(actions, "revoke", "end a token at once")
    for parser in (add, revoke):
        parser.add_argument("name", metavar="NAME", help="whose it is")
    for parser in (add, listing, revoke):
        _shared(parser)


def _mcp(commands: Any) -> None:
    parser = _command(commands, "mcp", "serve the jobs to an agent, over standard input and output")
    parser.add_argument("folder", nargs="?", default=".", metavar="FOLDER", help="all it may reach (default: this one)")
    parser.add_argument("--store", metavar="PATH", help="the log (default: a SQLite file in your data folder)")
    parser.set_defaults(format="json")


def _init(commands: Any) -> None:
    _shared(_command(commands, "init", "write a blindread.toml for the project in this folder"))


def _stores(commands: Any) -> None:
    cancel = _command(commands, "cancel", "stop a run, so that it can be resumed")
    cancel.add_argument("run", nargs="?", default="last", metavar="RUN", help=f"{_RUN} (default: last)")
    worker = _command(commands, "worker", "take detached runs from a Postgres store")
    worker.add_argument("--jobs", type=int, default=4, metavar="N", help="runs or shares of runs at once (default: 4)")
    worker.add_argument("--concurrency", type=int, default=8, metavar="N", help="its requests to a seat (default: 8)")
    export = _command(commands, "export", "write the whole store to one file")
    import_ = _command(commands, "import", "fill an empty store from an export")
    for parser in (export, import_):
        parser.add_argument("path", nargs="?", default="-", metavar="PATH", help="compressed if .gz (default: a pipe)")
    erase = _command(commands, "erase", "delete a document and all that was derived from it")
    erase.add_argument("document", metavar="DOCUMENT", help="a file's path, or an upload's name")
    erase.add_argument("--yes", action="store_true", help="do it; without this, only say what would go")
    erase.add_argument("--author", metavar="NAME", help="who you are (default: your name in git)")
    for parser in (cancel, worker, export, import_, erase):
        _shared(parser)
