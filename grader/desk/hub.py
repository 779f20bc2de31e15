"""The desk as a JupyterHub service. The Hub says who someone is, and whether they may come in."""

import os
from typing import Any
from urllib.parse import urlsplit

from jupyterhub.services.auth import HubOAuthCallbackHandler, HubOAuthenticated
from tornado.httputil import HTTPServerRequest
from tornado.web import Application, HTTPError

from grader.course.course import Course
from grader.desk.access import Access
from grader.desk.page import Page
from grader.desk.server import PAGES, application, listen, run
from grader.desk.state import Desk
from grader.gradebook.links import Marker, course_secret

# The Hub's group whose members may do everything. Whoever else it lets in may only mark.
INSTRUCTORS = "instructors"


class HubAccess(Access):
    has_links = False

    def is_own_host(self, request: HTTPServerRequest) -> bool:
        """A browser sends the Hub's cookie to no other name."""
        return True

    def own_origins(self, request: HTTPServerRequest) -> list[str]:
        return [f"{scheme}://{request.host}" for scheme in ("http", "https")]


class HubPage(HubOAuthenticated, Page):
    refusals = Page.refusals | {
        401: "You are not signed in as a marker. Load the page again, or ask the instructor.",
        403: "Only an instructor may do this.",
    }

    async def prepare(self) -> None:
        # Asked here, so that `current_user` has the answer and need not hold up the server.
        user = await self.hub_auth.get_user(self, sync=False)
        if self.current_user:
            self.xsrf_token  # noqa: B018  Reading it sets the cookie that desk.js sends back.
        elif user or self.request.headers.get("Sec-Fetch-Mode", "navigate") != "navigate":
            raise HTTPError(401)
        else:
            self.redirect(self.get_login_url())

    def identify(self) -> Marker:
        user = self.current_user
        return Marker(user["name"], user["name"], INSTRUCTORS in user.get("groups", ()))


def serve(course: Course) -> None:
    """Run until interrupted, at the address that the Hub gives."""
    url = urlsplit(os.environ["JUPYTERHUB_SERVICE_URL"])
    sockets, secret = listen(url.port or 80), course_secret(course)
    access = HubAccess(secret, url._replace(path=os.environ["JUPYTERHUB_SERVICE_PREFIX"]).geturl())

    def make(desk: Desk) -> Application:
        kinds: dict[str, Any] = {
            path: type(page.__name__, (HubPage, page), {}) for path, page in PAGES.items()
        }
        app = application(desk, kinds, cookie_secret=secret)
        app.add_handlers(".*", [(f"{access.prefix}oauth_callback", HubOAuthCallbackHandler)])
        return app

    run(course, access, sockets, make)
