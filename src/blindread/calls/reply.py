"""Reading JSON out of what a model wrote."""

import json
import re
from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, StringConstraints, ValidationError

from blindread.errors import ReplyError

_THINKING = re.compile(r"\s*<(think|thinking|reasoning)>")
_BARE_THINKING_END = re.compile(r"^</think>", re.MULTILINE)
_OBJECT_START = re.compile(r'\{\s*["}]')
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_DECODER = json.JSONDecoder(strict=False)

Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)


class Shape(BaseModel):
    """A reply, or a part of one. Keys that were not asked for are ignored."""

    model_config = ConfigDict(frozen=True, defer_build=True)


S = TypeVar("S", bound=Shape)


@cache
def schema_of(shape: type[Shape]) -> dict[str, Any]:
    return shape.model_json_schema()


def parse(shape: type[S], reply: str) -> S:
    return validate(shape, json_objects(reply))


def json_objects(reply: str) -> list[dict[str, Any]]:
    """Every JSON object in a reply, whatever fences or chatter surround them. A broken one spoils the reply."""
    text = without_thinking(reply)
    found, at = [], 0
    while start := _OBJECT_START.search(text, at):
        try:
            value, at = _DECODER.raw_decode(text, start.start())
            found.append(json.loads(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False))))
        except (ValueError, RecursionError) as error:
            raise ReplyError(f"its JSON is broken or cut off ({error})") from None
    if not found:
        said = " ".join(text.split())
        raise ReplyError(f"it holds no JSON object, only: {said[:160]!r}" if said else "it is empty")
    return found


def validate(shape: type[S], objects: Sequence[dict[str, Any]]) -> S:
    """The one object that is the reply. Two that differ are refused: one may be an echo of the document."""
    required = {name for name, field in shape.model_fields.items() if field.is_required()}
    first, *others = [each for each in objects if required & each.keys()] or objects[:1]
    if any(other != first for other in others):
        raise ReplyError("it holds more than one answer")
    try:
        return shape.model_validate(first)
    except ValidationError as error:
        raise ReplyError(describe(error)) from None


def describe(error: ValidationError) -> str:
    """The first few faults on one line, without the values that were given."""
    faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:3])
    return "; ".join(faults)


def without_thinking(reply: str) -> str:
    if opened := _THINKING.match(reply):
        _, closed, answer = reply.partition(f"</{opened[1]}>")
        if not closed:
            raise ReplyError("its reasoning block never ends")
        return answer
    # Some chat templates put the opening tag into the prompt.
    if not reply.lstrip().startswith(("{", "```")) and (end := _BARE_THINKING_END.search(reply)):
        return reply[end.end() :]
    return reply
