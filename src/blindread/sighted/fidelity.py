"""Signs that a writer's text is not a version of its source, or is more than that. Meaning is left to the judge."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from blindread.errors import ReplyError
from blindread.text.align import weight
from blindread.text.template import TOKEN

# The least and the most length, as shares of the source's. Short texts vary more, by up to `_SLACK` characters.
_SHARES = {"translate": (0.45, 2.5), "rewrite": (0.15, 5.0), "summarize": (0.0, 1.5)}
_SLACK_BELOW, _SLACK_ABOVE = 15, 80
_SENTENCE = 40

_REMARK = re.compile(
    r"""\A\W*(?: (?:sure|certainly|of\ course)\W+here\b
               | here(?:'s|\ is|\ are)\b[^.:\n]{0,60}\b(?:translat|version|rewrit|summar)
               | (?:translation|translated\ text|rewritten\ text)\s*:
               | (?:(?:i'm\ |i\ am\ )?sorry\W+(?:but\ )?)?i\ (?:can(?:'t|not)|won't|will\ not|am\ unable\ to)
                 \ (?:help\ with|assist|comply|translate|rewrite|summari[sz]e)
               | as\ an\ ai\b )
      | [(\[]\s*(?:translator's\ )?note:[^)\]]*\btranslat""",
    re.IGNORECASE | re.VERBOSE,
)
_NEVER_ADDED = re.compile(r"</?(?:think|[a-z-]+-[0-9a-f]{8})>|[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_WORD = re.compile(r"[^\W\d_]+")


class Pair(NamedTuple):
    source: str
    text: str
    kept: bool
    """The writer says that it left the text as it is on purpose."""


def check_one(pair: Pair, task: str) -> None:
    source, text = TOKEN.sub("", pair.source), TOKEN.sub("", pair.text)
    if source.strip() and not text.strip():
        raise ReplyError("the text is empty")
    if _REMARK.search(text.replace("’", "'")) and not _REMARK.search(source.replace("’", "'")):
        raise ReplyError("it holds a remark or a refusal, and must hold the version alone")
    for found in _NEVER_ADDED.findall(text):
        if found not in source:
            raise ReplyError(f"it adds {found!r}")
    if task != "summarize" and len(_BLANK_LINE.findall(text)) > len(_BLANK_LINE.findall(source)):
        raise ReplyError("it adds a paragraph")
    least, most = _SHARES[task]
    if weight(text) < least * weight(source) - _SLACK_BELOW:
        raise ReplyError("it is far too short to hold all of its source")
    if weight(text) > most * weight(source) + _SLACK_ABOVE:
        raise ReplyError("it is far too long to hold only its source")


def check_translated(pairs: Sequence[Pair]) -> None:
    """Names and titles may rightly stay as they are. A sentence does not, and nor does a whole section."""
    unchanged = [pair for pair in pairs if pair.text.split() == pair.source.split()]
    words = max((_common_words(pair.source) for pair in unchanged if not pair.kept), default=0)
    if words >= (1 if len(unchanged) == len(pairs) else 4):
        raise ReplyError('some of it is not translated. Translate it, or if it must stay as it is, add "keep": true')
    sources: dict[str, str] = {}
    for pair in pairs:
        source = pair.source.casefold()
        if weight(pair.source) >= 2 * _SENTENCE and sources.setdefault(pair.text, source) != source:
            raise ReplyError("it gives the same text for two different segments")


def _common_words(text: str) -> int:
    """Roughly how many words are not names: those in lower case, those of caseless scripts, and a sentence's first."""
    words = _WORD.findall(text)
    caseless = sum(weight(word) // 5 for word in words if word.lower() == word.upper())
    return sum(word.islower() for word in words) + caseless + bool(words and text.endswith((".", "!", "?")))
