"""The tools. Their signatures and docstrings are what an agent reads."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Annotated, Any

from mcp.server.mcpserver import Context
from pydantic import Field

from blindread import api
from blindread.errors import UsageError
from blindread.mcp import bounds, progress
from blindread.mcp.bounds import Bounds, Document

Json = dict[str, Any]

Documents = Annotated[list[Document], Field(description="Paths of files or folders, or texts.")]
Run = Annotated[str, Field(description="The `run` of an earlier result, or a document's path for its latest run.")]
Seat = Annotated[str | None, Field(description="A configured name, PROVIDER:MODEL[#EFFORT] or inbox:NAME.")]
Reviewers = Annotated[list[str] | None, Field(description="Seats that read blind. `builtin` is one.")]
Glossary = Annotated[Document | None, Field(description="Terms and their renderings, as CSV, XLSX or TBX.")]
Purpose = Annotated[str | None, Field(description="What the text is for and who reads it. Tell nothing of the source.")]
Lang = Annotated[str | None, Field(description="The input's language tag (default: detected).")]
NotesIn = Annotated[str | None, Field(description="The language tag for comments.")]
DryRun = Annotated[bool, Field(description="Send nothing, and give the calls and cost to expect in `estimate`.")]
Fresh = Annotated[bool, Field(description="Ask and pay again, even for what has been answered.")]

_KNOWN_TO_THE_AGENT: Json = {
    "documents": {"__all__": {"text": True, "sections": {"__all__": {"source"}}}},
    "sections": {"__all__": {"source"}},
}


@dataclass(frozen=True, slots=True)
class Tools:
    within: Bounds

    async def review(
        self,
        context: Context,
        documents: Documents,
        reviewers: Reviewers = None,
        source: Document | None = None,
        judge: Seat = None,
        glossary: Glossary = None,
        purpose: Purpose = None,
        lang: Lang = None,
        notes_in: NotesIn = None,
        dry_run: DryRun = False,
        fresh: Fresh = False,
    ) -> Json:
        """Have a translation, rewrite or summary read by reviewers who never see its source.

        Each of the `notes` quotes a passage that reads badly (`naturalness`) or makes no sense (`suspect`). Give the
        `source` for exact checks of numbers and placeholders, and a `judge` too for a ruling and a fix on each note.
        """
        return await self._drive(
            context,
            api.areview,
            self.within.documents(documents),
            reviewers=bounds.seats(reviewers),
            source=self.within.optional(source),
            judge=bounds.seat(judge),
            glossary=self.within.optional(glossary),
            purpose=purpose,
            lang=lang,
            notes_in=notes_in,
            dry_run=dry_run,
            fresh=fresh,
        )

    async def write(
        self,
        context: Context,
        source: Document,
        to: Annotated[str | None, Field(description="The language tag to translate into.")] = None,
        rewrite: Annotated[str | None, Field(description="How to rewrite, such as 'in plain language'.")] = None,
        summarize: bool = False,
        writer: Seat = None,
        persona: Annotated[Document | None, Field(description="The voice to write in.")] = None,
        out: Annotated[str | None, Field(description="The file to write. A person's edits in it are kept.")] = None,
        reviewers: Reviewers = None,
        judge: Seat = None,
        revise: Annotated[bool, Field(description="Give the notes that the judge confirms to the writer.")] = False,
        glossary: Glossary = None,
        purpose: Purpose = None,
        lang: Lang = None,
        notes_in: NotesIn = None,
        dry_run: DryRun = False,
        fresh: Fresh = False,
    ) -> Json:
        """Have a seat translate, rewrite or summarize a document, under the user's corrections, and review it blind.

        Give exactly one of `to`, `rewrite` and `summarize`. The version is in `sections`.
        """
        return await self._drive(
            context,
            api.awrite,
            self.within.document(source),
            to=to,
            rewrite=rewrite,
            summarize=summarize,
            writer=bounds.seat(writer),
            persona=self.within.optional(persona),
            out=self.within.out(out),
            reviewers=bounds.seats(reviewers),
            judge=bounds.seat(judge),
            revise=revise,
            glossary=self.within.optional(glossary),
            purpose=purpose,
            lang=lang,
            notes_in=notes_in,
            dry_run=dry_run,
            fresh=fresh,
        )

    async def panel(
        self,
        context: Context,
        documents: Documents,
        tiers: Annotated[
            dict[str, str] | None, Field(description="Each tier's name and seat, strongest first.")
        ] = None,
        preset: Annotated[str | None, Field(description="Ready tiers: anthropic, openai or google.")] = None,
        readers: Annotated[int | None, Field(description="In each tier (default: 3).")] = None,
        brief: Annotated[str | None, Field(description="Why the readers are reading.")] = None,
        comparator: Seat = None,
        against: Annotated[str | None, Field(description="An earlier panel's run, to see what is resolved.")] = None,
        lang: Lang = None,
        notes_in: NotesIn = None,
        dry_run: DryRun = False,
        fresh: Fresh = False,
    ) -> Json:
        """Map where a spec, manual or prompt is clear, merely hard, or truly ambiguous.

        Independent readers of several strengths read the documents in order. `divergences` has their rival readings.
        """
        return await self._drive(
            context,
            api.apanel,
            self.within.documents(documents),
            tiers=bounds.tiers(tiers),
            preset=preset,
            readers=readers,
            brief=brief,
            comparator=bounds.seat(comparator),
            against=None if against is None else self.within.run(against),
            lang=lang,
            notes_in=notes_in,
            dry_run=dry_run,
            fresh=fresh,
        )

    async def read(
        self,
        context: Context,
        documents: Documents,
        reader: Seat = None,
        fields: Annotated[list[str] | None, Field(description="Of each item (default: name, value, detail).")] = None,
        purpose: Purpose = None,
        notes_in: NotesIn = None,
        dry_run: DryRun = False,
        fresh: Fresh = False,
    ) -> Json:
        """Turn texts or photos of one subject into a `summary` and `items`, under the user's corrections."""
        return await self._drive(
            context,
            api.aread,
            self.within.documents(documents),
            reader=bounds.seat(reader),
            fields=fields,
            purpose=purpose,
            notes_in=notes_in,
            dry_run=dry_run,
            fresh=fresh,
        )

    async def show(self, run: Run) -> Json:
        """A run's report as it stands, with the user's `corrections` and the `proposals` that still wait."""
        return _result(api.show(self.within.run(run), store=self.within.store))

    async def resume(self, context: Context, run: Run, reviewers: Reviewers = None, dry_run: DryRun = False) -> Json:
        """Take up inbox answers, try failed calls again, and add any `reviewers` to a run."""
        added = bounds.seats(reviewers)
        return await self._drive(context, api.aresume, self.within.run(run), reviewers=added, dry_run=dry_run)

    async def correct(self, context: Context, run: Run, value: str, on: str = "fact", why: str = "") -> Json:
        """Propose a correction. It has no effect until the user approves it, which is for them alone to do.

        Tell them that it waits in `blindread show RUN` and on the web page. `on` says what `value` is:
        - fact: anything that a writer or judge should know
        - term:WORD, section:ID: the right rendering of a term; the whole right text of a section
        - note:ID: `confirmed` or `dismissed`
        - summary, item:ID:FIELD: a part of a reading
        - meaning:ID: what the author meant at a panel's divergence
        """
        self.within.run(run)  # the name itself is passed on, since a path picks one of the run's documents
        client = context.session.client_params
        author = f"{client.client_info.name[:60]} (agent)" if client else "an agent"
        store = self.within.store
        return _result(await api.acorrect(run, value, on=on, why=why, author=author, propose=True, store=store))

    async def inbox_list(self, run: Run, seat: str | None = None) -> Json:
        """The `requests` that a run has put to its inbox: seats, or to one of them.

        Each has a `system` text, a `prompt` and the reply's `schema`. A `review` or `stage` request is blind: if you
        have seen the source, pass it to a new agent that has not, and tell that agent nothing else.
        """
        waiting = self._waiting(run)
        return {"requests": [each for each in api.inbox_list(seat, store=self.within.store) if each["id"] in waiting]}

    async def inbox_answer(self, run: Run, request: str, reply: Json | str) -> Json:
        """Answer a request with a `reply` that fits its schema. When all are answered, call `resume`."""
        if request not in self._waiting(run):
            raise UsageError(f"this run does not wait for {request!r}. Give a whole `id` from inbox_list.")
        api.inbox_answer(request, reply if isinstance(reply, str) else json.dumps(reply), store=self.within.store)
        return {"id": request, "answered": True}

    def _waiting(self, run: str) -> set[str]:
        return {each.request for each in api.show(self.within.run(run), store=self.within.store).waiting}

    async def _drive(self, context: Context, job: Callable[..., Awaitable[api.Report]], on: object, **how: Any) -> Json:
        async with progress.reported(context) as report_progress:
            return _result(await job(on, **how, store=self.within.store, progress=report_progress))


def _result(report: api.Report) -> Json:
    return report.model_dump(mode="json", exclude=_KNOWN_TO_THE_AGENT)
