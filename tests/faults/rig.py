"""What every fault scenario works with: a provider that numbers its replies, the four jobs, and the audit."""

import json
import multiprocessing
import os
import shutil
import threading
from collections import Counter
from contextlib import chdir, contextmanager
from itertools import count
from pathlib import Path
from random import Random
from unittest.mock import patch

import blindread
from blindread.log.address import open_store
from tests.fakes import cast, framed, note, noting, put
from tests.loopback import Loopback, Reply

JOBS = ("review", "write", "panel", "read")
CONCURRENCY = 2
TEXT = "".join(f"# Part {number}\n\nThe red kettle number {number} is hot.\n\n" for number in range(4))
FACT = "Kettles are made of steel."


def _stage(received):
    return json.dumps({"understanding": framed(received, "material"), "points": []})


_play = cast(
    review=noting(note("kettle"), note("KETTLE")),
    stage=_stage,
    compare=lambda _: json.dumps({"analysis": "They agree.", "points": []}),
    read=lambda _: json.dumps({"summary": "Kettles.", "items": [{"name": "kettle", "value": "4"}]}),
)


class Rig:
    """Works in the current folder. `meddle` sees each request first, and may give a bad reply in place of the good."""

    def __init__(self, server, random, postgres):
        self.server, self.random, self.postgres = server, random, postgres
        self.tally = Counter()
        self._guard = threading.Lock()
        self._serials = count()
        self._references = {}
        self.begin()
        server.answer = self._answer

    def begin(self, database="sqlite"):
        """An empty project, store and count."""
        for path in Path().iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        put("blindread.toml", "")
        self.store = self.postgres.database() if database == "postgres" else str(Path("log.sqlite").absolute())
        self.served, self.delay, self.meddle = set(), 0.0, lambda _: None
        self.server.received.clear()

    def _answer(self, received):
        if bad := self.meddle(received):
            return bad
        with self._guard:
            self.served.add(serial := next(self._serials))
        return Reply(json.dumps({**json.loads(_play(received)), "serial": serial}), delay=self.delay)

    @property
    def options(self):
        return {"store": self.store, "concurrency": CONCURRENCY}

    def start(self, job, **more):
        """One seat fills every role, so at most `CONCURRENCY` calls are in flight."""
        seat, path, options = self.server.seat(), put("a.md", TEXT), self.options | more
        if job == "review":
            return blindread.review(path, reviewers=[seat], source=path, judge=seat, lang="en", **options)
        if job == "write":
            roles = {"writer": seat, "reviewers": [seat], "judge": seat}
            return blindread.write(path, rewrite="Louder.", out="out.md", lang="en", **roles, **options)
        if job == "panel":
            tiers, stages = {"strong": seat, "weak": seat}, [path, put("b.md", "It cools.")]
            return blindread.panel(stages, tiers=tiers, readers=2, comparator=seat, lang="en", **options)
        return blindread.read(path, reader=seat, **options)

    def carry_out(self, job, on_corrected=lambda: None):
        """A job, one correction and its re-read. Doing it again finishes what is left."""
        if not self.start(job).corrections:
            blindread.correct("last", FACT, wait=False, **self.options)
            on_corrected()
        return blindread.resume(**self.options)

    def reference(self, job):
        """What `carry_out` gives with no fault, and in how many calls. It also warms this process up for forks."""
        if job not in self._references:
            self.begin()
            self._references[job] = outcome(self.carry_out(job)), len(self.served)
        return self._references[job]

    def rows(self):
        with open_store(self.store) as store:
            return list(store.rows())

    def check_not_clean(self):
        """A run that is shown as complete has had every answer: resuming it asks for nothing.

        The exception is a correction that waits to be read. A kill can leave it in the project's file alone, from which
        the next run takes it, as it does a colleague's.
        """
        shared = Path(".blindread/corrections.jsonl")
        is_shared = shared.exists() and FACT in shared.read_text()
        for run in blindread.runs(store=self.store):
            shown = blindread.show(run.run, store=self.store)
            assert run.status == shown.status != "running"
            is_pending = any(each.state == "pending" for each in shown.corrections) if shown.corrections else is_shared
            if shown.status == "complete" and not is_pending:
                assert not shown.failures
                assert blindread.resume(run.run, dry_run=True, **self.options).estimate.calls == 0

    def audit(self, *, in_flight, kept=()):
        """Hold the log against the server's count. `kept` are rows that were seen in it earlier."""
        rows = self.rows()
        assert rows[: len(kept)] == list(kept), "an event was lost"
        replies = [row for row in rows if row.type == "ReplyRecorded"]
        serials = {json.loads(json.loads(row.data)["completion"]["text"])["serial"] for row in replies}
        assert len({row.stream for row in replies}) == len(serials) == len(replies), "a reply was recorded twice"
        assert serials <= self.served
        again = len(self.served - serials)
        assert again <= in_flight, f"{again} calls were paid for again, with at most {in_flight} in flight"
        self.tally.update(replies=len(replies), paid_again=again)


def outcome(report):
    """The report and the written file, without what differs from one time to the next."""
    said = report.model_dump(mode="json", exclude={"usage": True, "corrections": {"__all__": {"id", "at"}}})
    return said, Path("out.md").read_text() if Path("out.md").exists() else None


@contextmanager
def rigged(folder, seed, postgres):
    (project := (folder := Path(folder).absolute()) / "project").mkdir()
    settings = {"BLINDREAD_CONFIG": str(put(folder / "config.toml", 'author = "Ada"\nnotes_in = "en"\n'))}
    with patch.dict(os.environ, settings), chdir(project), Loopback(_play) as server:
        yield Rig(server, Random(seed), postgres)


@contextmanager
def forked(function, *arguments):
    """A copy of this process, which has its imports behind it. It is killed on the way out."""
    process = multiprocessing.get_context("fork").Process(target=function, args=arguments)
    process.start()
    try:
        yield process
    finally:
        process.kill()
        process.join()


def exit_code(process, seconds=240):
    process.join(seconds)
    return process.exitcode
