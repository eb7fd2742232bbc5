"""Generated Markdown with the shape of prose: common English words, in sentences and paragraphs of uneven length."""

import re
from collections.abc import Iterator
from random import Random

CHAPTER_WORDS = 2_500

_COMMONEST_FIRST = """
    the of and to a in that was it with for as on she he at by from they but had not were this which when there would
    their into after before over through little house water morning road people winter letter window garden river
    village mother evening table light voice station market harbour kitchen question answer journey stranger mountain
    walked opened carried remembered waited listened promised followed noticed returned believed wondered explained
    quiet narrow heavy ordinary distant careful sudden familiar slowly perhaps already together almost nevertheless
"""
_WORDS = _COMMONEST_FIRST.split()
_ZIPF = [1 / (rank + 3) for rank in range(len(_WORDS))]
_DRESSES = {"{}": 920, "{},": 70, "*{}*": 5, "`{}`": 3, "[{}](notes.md)": 2}
_WORD = re.compile(r"(?<= )[A-Za-z]+")


def book(random: Random, words: int, *, headings: bool = True) -> str:
    """At least `words` words, and less than a paragraph more."""
    blocks: list[str] = []
    written = chapters = 0
    while written < words:
        if headings and written >= chapters * CHAPTER_WORDS:
            chapters += 1
            blocks.append(f"# Chapter {chapters}")
        blocks.append(_paragraph(random))
        written += len(blocks[-1].split())
    return "\n\n".join(blocks) + "\n"


def manual(random: Random, sections: int) -> str:
    """Exactly so many sections, each a heading and three paragraphs."""
    blocks = ([f"# Step {number + 1}", *(_paragraph(random) for _ in range(3))] for number in range(sections))
    return "\n\n".join(map("\n\n".join, blocks)) + "\n"


def one_word_edits(random: Random, text: str, count: int) -> Iterator[str]:
    """Copies of `text`, each with one word replaced, added or removed."""
    for word in random.sample(list(_WORD.finditer(text)), count):
        other = random.choice([each for each in _WORDS if each != word[0]])
        edit = random.choice([f" {other}", f" {other} {word[0]}", ""])
        yield text[: word.start() - 1] + edit + text[word.end() :]


def _paragraph(random: Random) -> str:
    return " ".join(_sentence(random) for _ in range(random.randint(1, 8)))


def _sentence(random: Random) -> str:
    first, *middle, last = random.choices(_WORDS, _ZIPF, k=random.randint(5, 28))
    dresses = random.choices(list(_DRESSES), list(_DRESSES.values()), k=len(middle))
    return " ".join([first.capitalize(), *map(str.format, dresses, middle), last]) + random.choice("........?!")
