"""Checks of each request before Streamlit gets it: cookies, keys, origins and upload sizes."""

from collections.abc import Mapping
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cigar_core.settings.hosting import MEGABYTE, hosting_from_environment
from cigar_core.store import OPERATOR, open_store
from cigar_core.store.access import fingerprint, new_key, operator_key, owner_of

COOKIE_SECONDS = 400 * 86400
RECOVERY_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>CIGAR</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<body style="font: 17px/1.5 system-ui; max-width: 34rem; margin: 15vh auto; padding: 1rem">
<h1>Switch to this workspace?</h1>
<p>Do this only if the link is <b>your own</b>: whoever has it sees all that you do afterwards.
To return to what this browser holds now, first copy its recovery link from History.</p>
<form method="post"><button style="font: inherit; padding: .4rem 1rem">Switch workspace</button>
&nbsp; <a href="?">Cancel</a></form></body></html>"""


def cookie_name(role: str) -> str:
    """The name of the operator's or the visitor's cookie.

    Browsers share cookies between ports, so the operator's has a name for each data folder.
    A visitor's has one name everywhere, and so still finds its workspace in a restored backup.
    """
    folder = f"-{fingerprint(operator_key(open_store()))[:8]}" if role == "operator" else ""
    return f"cigar-{role}{folder}"


def visitor_key(cookies: Mapping[str, str]) -> str | None:
    key = cookies.get(cookie_name("visitor"))
    return key if owner_of(open_store(), key) not in (None, OPERATOR) else None


def owner_from(cookies: Mapping[str, str]) -> str | None:
    if owner_of(open_store(), cookies.get(cookie_name("operator"))) == OPERATOR:
        return OPERATOR
    return owner_of(open_store(), visitor_key(cookies))


class AccessMiddleware:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket" and _is_foreign(HTTPConnection(scope)):
            # Streamlit would trust any port of localhost, and ask the internet for its own address.
            await send({"type": "websocket.close", "code": 1008})
        elif scope["type"] != "http":
            await self._app(scope, receive, send)
        elif response := _own_response(request := HTTPConnection(scope)):
            await response(scope, receive, send)
        else:
            is_page = "text/html" in request.headers.get("accept", "")
            await self._app(
                scope, receive, _with_visitor_cookie(request, send) if is_page else send
            )


def _is_foreign(request: HTTPConnection) -> bool:
    origin = request.headers.get("origin")
    hosts = (request.headers.get("host"), request.headers.get("x-forwarded-host"))
    return origin is not None and urlsplit(origin).netloc not in hosts


def _own_response(request: HTTPConnection) -> Response | None:
    if "/_stcore/upload_file" in request.url.path and request.scope["method"] == "PUT":
        return _refused_upload(request)
    if "key" not in request.query_params:
        return None
    key = request.query_params["key"]
    owner = owner_of(open_store(), key)
    rest = request.url.remove_query_params("key")
    path = rest.path.lstrip("/\\")  # a second slash would name another host
    response = RedirectResponse(f"/{path}?{rest.query}".rstrip("?"), 303)
    if owner == OPERATOR:
        _set_cookie(request, response, "operator", key)
    elif owner and (request.scope["method"] != "POST" or _is_foreign(request)):
        # Merely following a link must not move someone into a workspace that a stranger can read.
        headers = {"X-Frame-Options": "DENY", "Referrer-Policy": "same-origin"}
        return HTMLResponse(RECOVERY_PAGE, headers=headers)
    elif owner:
        _set_cookie(request, response, "visitor", key)
        response.delete_cookie(cookie_name("operator"))
    return response


def _refused_upload(request: HTTPConnection) -> Response | None:
    hosting = hosting_from_environment()
    if owner_from(request.cookies) == OPERATOR:
        return None
    size, most = request.headers.get("content-length", ""), hosting.visitor_upload_mb
    # Browsers count a megabyte as 2^20 bytes, and the form adds a little.
    if size.isdecimal() and int(size) <= 1.05 * most * MEGABYTE + 2000 and not hosting.read_only:
        return None
    return PlainTextResponse(f"Visitors may upload files of up to {most} MB.", 413)


def _with_visitor_cookie(request: HTTPConnection, send: Send) -> Send:
    """`send`, made to renew the visitor's cookie or to give a new one."""
    carrier = Response()
    _set_cookie(request, carrier, "visitor", visitor_key(request.cookies) or new_key())

    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            headers.append("set-cookie", carrier.headers["set-cookie"])
            headers["cache-control"] = "private, no-store"
        await send(message)

    return sending


def _set_cookie(request: HTTPConnection, response: Response, role: str, key: str) -> None:
    secure = "https" in (request.url.scheme, request.headers.get("x-forwarded-proto"))
    response.set_cookie(cookie_name(role), key, COOKIE_SECONDS, secure=secure, httponly=True)
