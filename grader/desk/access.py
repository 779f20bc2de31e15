"""Who may use the desk, and from where. hub.py has the other way to sign in."""

from urllib.parse import quote, urlencode, urlsplit

from sqlalchemy import Connection
from tornado.httputil import HTTPServerRequest

from grader.errors import WorkbookError
from grader.gradebook.hand_marks import short_digest
from grader.gradebook.links import Marker, marker_with

LOOPBACK = "127.0.0.1"
LOCAL_NAMES = (LOOPBACK, "localhost", "[::1]")
TOKEN = "token"


class Access:
    has_links = True

    def __init__(self, secret: bytes, url: str) -> None:
        """`url` is the desk's address as its users see it. Its path is the prefix of every page."""
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.query:
            raise WorkbookError("Give --url a full address, such as https://example.edu/desk/.")
        self._secret, self._origin = secret, f"{parts.scheme}://{parts.netloc.lower()}"
        self._host = parts.hostname
        self.prefix = parts.path.rstrip("/") + "/"
        self.is_secure = parts.scheme == "https"
        # A browser shares its cookies among the ports of a host, so each course has its own name.
        self.cookie = f"desk-{short_digest('cookie', secret)[:8]}"

    def address(self, *steps: str, **query: object) -> str:
        given = {name: value for name, value in query.items() if value}
        path = self.prefix + "/".join(quote(step, safe="") for step in steps)
        return f"{path}?{urlencode(given)}" if given else path

    def link(self, marker: Marker) -> str:
        return self._origin + self.address(**{TOKEN: marker.token(self._secret)})

    def identify(self, request: HTTPServerRequest, database: Connection) -> Marker | None:
        """By the token in their link or, after their first page, in their cookie."""
        given = request.query_arguments.get(TOKEN)
        cookie = request.cookies.get(self.cookie)
        token = given[-1].decode(errors="replace") if given else cookie.value if cookie else ""
        return marker_with(database, self._secret, token)

    def is_own_host(self, request: HTTPServerRequest) -> bool:
        return request.host_name in (*LOCAL_NAMES, self._host)

    def own_origins(self, request: HTTPServerRequest) -> list[str]:
        return [self._origin, f"http://{request.host}"]

    def is_same_origin(self, request: HTTPServerRequest) -> bool:
        """Another site may link to a page. It may not fetch one, frame one or send a form."""
        if not self.is_own_host(request):
            return False
        if origin := request.headers.get("Origin"):
            return origin in self.own_origins(request)
        site = request.headers.get("Sec-Fetch-Site", "none")
        is_visit = request.headers.get("Sec-Fetch-Dest") == "document"
        return request.method == "GET" and (site in ("none", "same-origin") or is_visit)
