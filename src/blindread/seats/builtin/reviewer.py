"""Score a text's words, and write the review."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypedDict

from blindread.seats.builtin.encoder import Encoder
from blindread.seats.builtin.features import word_vectors
from blindread.seats.builtin.head import Head
from blindread.seats.builtin.quotes import context_of, quote_spans
from blindread.seats.builtin.wording import wording_in
from blindread.seats.builtin.words import Span, primary_language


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


@dataclass(frozen=True, slots=True)
class Reviewer:
    encoder: Encoder
    head: Head

    def review(self, text: str, lang: str, notes_in: str, abandoned: Callable[[], bool] = lambda: False) -> Reply:
        """Review `text`. Raises `InterruptedError` soon after `abandoned()` turns true."""
        language = primary_language(lang)
        threshold = self.head.threshold(language)
        odd: list[Span] = []
        judged = 0
        for spans, vectors in word_vectors(self.encoder, text, language):
            if abandoned():
                raise InterruptedError
            judged += len(spans)
            odd += (span for span, score in zip(spans, self.head.score(vectors), strict=True) if score > threshold)

        wording = wording_in(primary_language(notes_in))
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
