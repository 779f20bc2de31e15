"""Every request and redirect passes here, and only here is the token added."""

from time import sleep
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter

from grader.errors import WorkbookError

LOOPBACK = ("localhost", "127.0.0.1", "::1")
# Seconds before each further try.
WAITS = (1, 2, 4, 8, 16)
MAX_WAIT_SECONDS = 30
# To connect, and then for each part of the answer.
TIMEOUT_SECONDS = (10, 60)


class Refusal(WorkbookError):
    """It concerns one request, so those about other students can go on."""


def is_loopback(url: str) -> bool:
    return urlsplit(url).hostname in LOOPBACK


def is_throttled(response: requests.Response) -> bool:
    status = response.status_code
    return status == 429 or (status == 403 and "Rate Limit Exceeded" in response.text)


class Transport(HTTPAdapter):
    def __init__(self, site: str, token: str) -> None:
        """`site` is a scheme and a host, spelt as requests spells them, with a last slash."""
        super().__init__()
        self._site, self._token = site, token

    def send(self, request: requests.PreparedRequest, *_: Any, **options: Any) -> requests.Response:
        # The copy keeps the token out of the request from which a redirect is built.
        url, request = str(request.url), request.copy()
        if is_loopback(self._site) and is_loopback(url):
            options["proxies"] = {}
        elif not url.startswith("https://"):
            raise Refusal("Canvas gave an address that is not https. Tell its administrator.")
        request.headers.pop("Authorization", None)
        if url.startswith(self._site):
            request.headers["Authorization"] = f"Bearer {self._token}"
        response = self._with_retries(request, options | {"timeout": TIMEOUT_SECONDS})
        request.headers.pop("Authorization", None)
        following = response.links.get("next", {}).get("url")
        if url.startswith(f"{self._site}api/v1/courses/") and (
            response.is_redirect or (following and not following.startswith(f"{self._site}api/v1/"))
        ):
            raise WorkbookError(
                "Canvas points to another address, which is not followed. Set c.Canvas.url to "
                "the address that your browser shows in Canvas."
            )
        return response

    def _with_retries(
        self, request: requests.PreparedRequest, options: dict[str, Any]
    ) -> requests.Response:
        """A write that failed may still have been made. Only a throttled one is sent again."""
        is_read = request.method == "GET"
        for wait in WAITS:
            asked = ""
            try:
                response = super().send(request, **options)
            except (requests.ConnectionError, requests.Timeout) as error:
                if not is_read or isinstance(error, requests.exceptions.SSLError):
                    raise
            else:
                if not (is_throttled(response) or (is_read and response.status_code >= 500)):
                    return response
                asked = response.headers.get("Retry-After", "")
                response.close()
            sleep(min(MAX_WAIT_SECONDS, max(wait, int(asked) if asked.isdecimal() else 0)))
        if is_throttled(response := super().send(request, **options)):
            raise WorkbookError(
                "Canvas is limiting this token's requests. Wait a few minutes, then run this again."
            )
        return response
