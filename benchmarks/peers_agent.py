"""The method of andrewyng/translation-agent (`utils.py` at 018caa1), in our own code and words.

A text is cut into chunks of about 1,000 tokens. Every chunk is translated, then every draft is criticised, then every
draft is improved, one call after another. Each call holds the whole source with its chunk marked, and that chunk again.
These instructions are shorter than the original's, which counts in its favour.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

CHUNK_BYTES = 4_000

DRAFT = "Translate the marked part of the source into German. The rest is context. Give only the translation."
CRITICISE = "List what would make this draft of the marked part more accurate, fluent, apt in style and consistent."
IMPROVE = "Rewrite this draft of the marked part in the light of the advice. Give only the translation."

Ask = Callable[[str, str], str]
"""From instructions and a prompt to the reply."""


def translate(source: str, ask: Ask, at_once: int = 1) -> str:
    """The original has no `at_once`: it is there to tell the method's time from that of its plain loop."""
    chunks = _chunks(source)

    def step(instructions: str, **earlier: list[str]) -> list[str]:
        def call(index: int) -> str:
            marked = "".join([*chunks[:index], _tagged("marked", chunks[index]), *chunks[index + 1 :]])
            parts = {"source": marked, "part": chunks[index]} | {name: each[index] for name, each in earlier.items()}
            return ask(instructions, "\n".join(map(_tagged, parts, parts.values())))

        with ThreadPoolExecutor(at_once) as pool:
            return list(pool.map(call, range(len(chunks))))

    drafts = step(DRAFT)
    return "".join(step(IMPROVE, draft=drafts, advice=step(CRITICISE, draft=drafts)))


def part_of(prompt: str) -> str:
    return prompt.partition("<part>")[2].partition("</part>")[0]


def _tagged(name: str, text: str) -> str:
    return f"<{name}>{text}</{name}>"


def _chunks(source: str) -> list[str]:
    chunks = [""]
    for line in source.splitlines(keepends=True):
        if chunks[-1] and len((chunks[-1] + line).encode()) > CHUNK_BYTES:
            chunks.append("")
        chunks[-1] += line
    return chunks
