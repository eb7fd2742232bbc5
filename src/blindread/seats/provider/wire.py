"""The HTTP client under every SDK: the one place that sees what is really sent and what really comes back."""

import json
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import httpx2

from blindread.seats.provider.bodies import error_status, mend

_CONNECT_TIMEOUT = 30.0
_PLAIN_HEADERS = frozenset({"accept", "accept-encoding", "content-length", "content-type", "host", "user-agent"})


@dataclass(slots=True)
class Exchange:
    """One attempt. `sent` stays empty, and `status` None, until it gets that far."""

    sent: bytes = b""
    status: int | None = None


_EXCHANGE: ContextVar[Exchange] = ContextVar("exchange")


def watch() -> Exchange:
    """Start a record of the next request that the current task sends."""
    _EXCHANGE.set(exchange := Exchange())
    return exchange


class Wire(httpx2.AsyncClient):
    """Waits as long as it takes and opens as many connections as it is asked to: the runner bounds both."""

    def __init__(self, key: str | None) -> None:
        super().__init__(limits=httpx2.Limits(max_connections=None, max_keepalive_connections=None))
        self.timeout = httpx2.Timeout(None, connect=_CONNECT_TIMEOUT)
        self._key = key

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        request.extensions["timeout"] = self.timeout.as_dict()
        if request.url.path.endswith("/chat/completions"):
            self._keep_plain_headers(request.headers)
        exchange = _EXCHANGE.get()
        exchange.sent = request.content
        options["stream"] = False
        response = await super().send(request, **options)
        exchange.status = response.status_code
        return _straightened(response) if response.is_success else response

    def _keep_plain_headers(self, headers: httpx2.Headers) -> None:
        """Chat completions go to servers other than OpenAI's, and its SDK adds headers from `OPENAI_*` variables."""
        for name in set(headers) - _PLAIN_HEADERS:
            del headers[name]
        if self._key:
            headers["authorization"] = f"Bearer {self._key}"


def _straightened(response: httpx2.Response) -> httpx2.Response:
    """Give an error inside a 200 the status that it deserves, and a sparse reply its missing fields."""
    try:
        body = json.loads(response.content)
    except ValueError:
        return response
    if not isinstance(body, dict):
        return response
    if status := error_status(body):
        response.status_code = status
        return response
    mended = json.dumps(mend(body, response.request.url.path))
    return httpx2.Response(200, text=mended, headers={"content-type": "application/json"}, request=response.request)
