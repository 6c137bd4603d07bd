"""A feature as the work that each interface does for it."""

from typing import Any, NamedTuple

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks.meters import Work
from harness.page_client import PATIENCE_SECONDS, PageClient

SEED = 8080


class Feature(NamedTuple):
    """None for an interface that lacks it, or that `Client` cannot drive."""

    name: str
    api: Work | None
    command: list[str] | None
    page: Work | None


class Client(PageClient):
    """A visitor who can also download."""

    def __init__(self, link: str) -> None:
        super().__init__(link)
        self._send()
        self._session = self._next("new_session").initialize.session_id
        self._receive(None)

    def download(self, label: str) -> bytes:
        """Press a download button of the open page, whose file is made only then."""
        buttons = (element.download_button for element in self.elements.values())
        file = next(button for button in buttons if button.label == label).deferred_file_id
        message = BackMsg()
        request = message.backend_operation_request
        request.request_id, request.session_id = label, self._session
        request.deferred_file.file_id = file
        self._socket.send(message.SerializeToString())
        made = self._next("backend_operation_response")
        assert not made.error_msg, made.error_msg
        with requests.Session() as http:
            http.trust_env = False
            url = f"http://{self._host}{made.deferred_file.url}"
            response = http.get(url, timeout=PATIENCE_SECONDS)
        response.raise_for_status()
        return response.content

    def _next(self, kind: str) -> Any:
        while True:
            message = ForwardMsg.FromString(self._socket.recv(PATIENCE_SECONDS))
            if message.HasField(kind):
                return getattr(message, kind)
