"""The files that a run can give."""

from pathlib import PurePath
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Response
from pydantic import BaseModel

from blindread import api
from blindread.formats import photo
from blindread.jobs.files import PHOTO, Files
from blindread.log import runs
from blindread.log.plans import Input
from blindread.render import exports, safe, text
from blindread.render.terminal import Terminal
from blindread.web.context import Context, RunId, Served

router = APIRouter(prefix="/runs/{run}", tags=["downloads"])


class Photo(BaseModel):
    path: str
    url: str


@router.get("/export/{name}", response_class=Response)
def export(run: RunId, name: str, served: Served) -> Response:
    """The report as `json`, `text` or one of the `exports` in `/config`."""
    report = api.show(run, store=served.address)
    if name == "json":
        content, kind = safe.as_json(report.model_dump(mode="json")) + "\n", exports.Export(".json", "application/json")
    elif name == "text":
        content, kind = text.report(report, Terminal()) + "\n", exports.Export(".txt", "text/plain")
    elif name in exports.EXPORTS:
        content, kind = exports.render(name, report), exports.EXPORTS[name]
    else:
        raise HTTPException(404, f"there is no such export. Use one of: json, text, {', '.join(exports.EXPORTS)}.")
    return _attachment(content.encode(), f"blindread-{run}{kind.suffix}", kind.media_type)


@router.get("/version", response_class=Response)
def version(run: RunId, served: Served, path: str | None = None) -> Response:
    """What a `write` run has written. `path` picks one of the report's documents."""
    return _attachment(api.version_file(run, path or None, store=served.address), _name(served, run, path))


@router.get("/annotated", response_class=Response)
def annotated(run: RunId, served: Served, path: str | None = None) -> Response:
    """A copy of a DOCX, PO or XLIFF document with the notes inside."""
    return _attachment(api.annotated_file(run, path or None, store=served.address), _name(served, run, path, "notes"))


@router.get("/photos")
def list_photos(run: RunId, served: Served) -> list[Photo]:
    """The photos of a reading."""
    photos = enumerate(_photos(served, run))
    return [Photo(path=each.path, url=f"/api/v1/runs/{run}/photos/{index}") for index, each in photos]


@router.get("/photos/{index}", response_class=Response)
def show_photo(run: RunId, index: int, served: Served) -> Response:
    """As the reader saw it: an upright JPEG with no metadata."""
    photos = _photos(served, run)
    if index not in range(len(photos)):
        raise HTTPException(404, "there is no such photo.")
    image = Files(served.store).parsed(photos[index], photo.prepare)
    return Response(image.data, media_type=image.media_type)


def _photos(served: Context, run: str) -> list[Input]:
    return [each for each in runs.load(served.store, run).inputs if each.format == PHOTO]


def _name(served: Context, run: str, path: str | None, mark: str = "") -> str:
    scope = next(each for each in runs.load(served.store, run).plan.scopes if not path or each.path == path)
    file = PurePath(scope.out or scope.input.path)
    label = "" if scope.out else scope.version.partition(" ")[0]
    return ".".join(filter(None, (file.stem, label, mark))) + file.suffix


def _attachment(content: bytes, name: str, media_type: str = "application/octet-stream") -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return Response(content, media_type=media_type, headers={"Content-Disposition": disposition})
