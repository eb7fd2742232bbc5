"""Write the review of a text from its words' scores."""

import json
import logging
import threading
from collections.abc import Callable
from typing import Literal, TypedDict

from blindread.seats.builtin.checkpoint import THRESHOLDS_PATH
from blindread.seats.builtin.quotes import context_of, quote_spans
from blindread.seats.builtin.scorer import Scorer
from blindread.seats.builtin.wording import wording_in
from blindread.seats.builtin.words import Span
from blindread.text.language import primary

_log = logging.getLogger(__name__)


class Note(TypedDict):
    quote: str
    kind: Literal["suspect"]
    comment: str
    severity: Literal["minor"]
    """It cannot tell how much an odd word matters, so it never calls one major."""
    context: str


class Reply(TypedDict):
    notes: list[Note]
    verdict: str


class Reviewer:
    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer
        self._thresholds: dict[str, float] = json.loads(THRESHOLDS_PATH.read_bytes())
        self._warned_of: set[str] = set()
        self._warning = threading.Lock()

    def threshold(self, language: str) -> float:
        """The score above which a word gets a note. A language that was not measured gets the strictest one."""
        if language in self._thresholds:
            return self._thresholds[language]
        with self._warning:
            if language not in self._warned_of:
                self._warned_of.add(language)
                _log.warning(
                    "builtin is not measured in the language %r, so trust it less there. It is measured in %s.",
                    language,
                    ", ".join(self._thresholds),
                )
        return max(self._thresholds.values())

    def review(self, text: str, lang: str, notes_in: str, abandoned: Callable[[], bool]) -> Reply:
        """Review `text`. Raises `InterruptedError` soon after `abandoned()` turns true."""
        language = primary(lang)
        threshold = self.threshold(language)
        odd: list[Span] = []
        judged = False
        for word, score in self._scorer.scores(text, language):
            if abandoned():
                raise InterruptedError
            judged = True
            if score > threshold:
                odd.append(word)

        wording = wording_in(primary(notes_in))
        notes = [
            Note(
                quote=text[start:end],
                kind="suspect",
                comment=wording.comment,
                severity="minor",
                context=context_of(text, start, end),
            )
            for start, end in quote_spans(text, odd)
        ]
        return Reply(notes=notes, verdict=wording.verdict(len(notes)) if judged else wording.nothing_judged)
