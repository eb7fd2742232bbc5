"""Who may use the server."""

import secrets
from dataclasses import dataclass

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from blindread.web.errors import error

OPEN_PATHS = ("/static/", "/reader/", "/api/v1/reader/")
"""The pages' own files hold no data, and a reader's link is its own credential."""
_COOKIE_SECONDS = 30 * 24 * 3600


@dataclass(frozen=True, slots=True)
class Authentication:
    """Middleware, so that nothing of a stranger's request is parsed. With no token, everyone is the owner."""

    app: ASGIApp
    token: str | None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._intercept(Request(scope)) if scope["type"] == "http" else None
        await (answer or self.app)(scope, receive, send)

    def _intercept(self, request: Request) -> Response | None:
        path: str = request.scope["path"]
        if self.token is None or path.startswith(OPEN_PATHS):
            return None
        if path == "/" and self._accepts(offered := request.query_params.get("token", "")):
            return _signed_in(request, offered)
        scheme, _, bearer = request.headers.get("Authorization", "").partition(" ")
        if self._accepts(bearer if scheme.lower() == "bearer" else request.cookies.get(_cookie(request), "")):
            return None
        advice = "this server needs its token. Open /?token=TOKEN once, or send Authorization: Bearer TOKEN."
        return error(401, advice, headers={"WWW-Authenticate": "Bearer"})

    def _accepts(self, offered: str) -> bool:
        return bool(self.token and secrets.compare_digest(offered.encode(), self.token.encode()))


def _cookie(request: Request) -> str:
    """Browsers share cookies between the ports of a host."""
    return f"blindread-{request.url.port or 0}"


def _signed_in(request: Request, token: str) -> Response:
    """The redirect takes the token out of the address bar."""
    response = RedirectResponse("/", 303)
    secure = request.url.scheme == "https"
    response.set_cookie(_cookie(request), token, _COOKIE_SECONDS, secure=secure, httponly=True, samesite="lax")
    return response
