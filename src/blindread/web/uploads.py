"""Documents that arrive in a request. They are held in memory, and a name is never a path."""

import base64
import hashlib
import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator
from starlette.exceptions import HTTPException

import blindread
from blindread.errors import InputError
from blindread.jobs.intake import MOST_BYTES

UPLOAD_BYTES = MOST_BYTES
"""Of all the files in one request."""
MOST_FILES = 100

_ANONYMOUS = re.compile(r"|-|\.+|image\.\w+", re.IGNORECASE)
"""Browsers call every pasted or freshly taken photo `image`."""


class Body(BaseModel):
    """A stated length also makes pydantic refuse the lone surrogates that JSON can carry."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True, str_max_length=2 * UPLOAD_BYTES)


class Upload(Body):
    """One of `text` and `base64`."""

    name: str | None = Field(None, max_length=255, pattern=r"^[^\x00-\x1f]*$")
    """Its suffix gives the format. Uploads of one name are one document, and share their corrections."""
    text: str | None = None
    base64: str | None = None

    @model_validator(mode="after")
    def _one_content(self) -> Self:
        if (self.text is None) == (self.base64 is None):
            raise ValueError("give either text or base64")
        return self


def texts(documents: Sequence[Upload], source: Upload | None = None) -> list[blindread.Text]:
    """The `source` comes last. It alone may have the name of another."""
    uploads = [*documents, source] if source else documents
    contents = [_content(each) for each in uploads]
    if sum(map(len, contents)) > UPLOAD_BYTES:
        raise HTTPException(413, f"the files are larger than the limit of {UPLOAD_BYTES // 2**20} MB. Send fewer.")
    named = [blindread.Text(each.text or data, _name(each, data)) for each, data in zip(uploads, contents, strict=True)]
    _check_names(named[: len(documents)])
    return named


def _check_names(documents: Sequence[blindread.Text]) -> None:
    first: dict[str, blindread.Text] = {}
    for each in documents:
        if first.setdefault(each.name, each) != each:
            raise InputError(f"two different files are named {each.name}. Rename one, since a name is one document.")


def _content(upload: Upload) -> bytes:
    if upload.text is not None:
        return upload.text.encode()
    try:
        return base64.b64decode("".join((upload.base64 or "").split()), validate=True)
    except ValueError:
        raise InputError(f"cannot read {upload.name or 'an upload'}: it is not base64. Encode it again.") from None


def _name(upload: Upload, data: bytes) -> str:
    """What has no name of its own is named for its content, so that it inherits no other text's corrections."""
    name = re.split(r"[/\\]", upload.name or "")[-1].strip()
    if not _ANONYMOUS.fullmatch(name):
        return name
    suffix = PurePosixPath(name).suffix or ("" if upload.text is None else ".md")
    return f"pasted-{hashlib.sha256(data).hexdigest()[:10]}{suffix}"
