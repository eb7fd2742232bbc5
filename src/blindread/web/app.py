"""The server, put together."""

import asyncio
import os
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import APIRouter, FastAPI, Security
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles

from blindread import config
from blindread.api.options import StoreAddress
from blindread.log.address import open_store
from blindread.web import downloads, errors, reader, runs
from blindread.web.auth import Authentication
from blindread.web.context import Context
from blindread.web.feed import Feed
from blindread.web.guard import Guard
from blindread.web.offer import Offer
from blindread.web.work import working

STATIC = Path(__file__).with_name("static")

_pages = APIRouter(include_in_schema=False)


@_pages.get("/")
def _main_page() -> FileResponse:
    return FileResponse(STATIC / "index.html")


@_pages.get("/reader/{secret}")
def _reader_page() -> FileResponse:
    return FileResponse(STATIC / "reader" / "index.html")


def create_app(*, store: StoreAddress = None, token: str | None = None, hosts: Collection[str] = ()) -> FastAPI:
    """Without a `token` it answers only to loopback names. With one, also to any address and to `hosts`."""
    settings = config.load(store=store and os.fspath(store))
    address, offer = settings.store_address, Offer.of(settings)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, Context]]:
        with open_store(address) as log, working(log, address) as work:
            feed = Feed(log)
            polling = asyncio.create_task(feed.poll())
            try:
                yield {"context": Context(address, log, offer, work, feed)}
            finally:
                polling.cancel()

    app = FastAPI(
        title="blindread",
        version="1",
        lifespan=lifespan,
        openapi_url="/api/v1/openapi.json",
        docs_url=None,  # both pages load scripts from another host
        redoc_url=None,
        responses={"default": {"model": errors.ErrorBody, "description": "An error"}},
        generate_unique_id_function=lambda route: route.name,
    )
    described = [Security(HTTPBearer(auto_error=False))]  # for OpenAPI: `Authentication` does the checking
    for router in (runs.router, downloads.router, reader.router):
        app.include_router(router, prefix="/api/v1", dependencies=described)
    app.include_router(reader.linked, prefix="/api/v1")
    app.include_router(_pages)
    app.mount("/static", StaticFiles(directory=STATIC))
    errors.install(app)
    app.add_middleware(Authentication, token=token or None)
    app.add_middleware(Guard, hosts={each.lower() for each in hosts} if token else (), any_address=bool(token))
    return app
