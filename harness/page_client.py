"""A visitor without a browser: it speaks Streamlit's websocket protocol and draws nothing.

with PageClient(server.url) as client:  # or the operator's link
    client.open("results", id=record.id, tab="solutions")
    client.open("")
    client.press("Run experiment", until="Tweak and rerun")
"""

import json
import time
from contextlib import ExitStack
from urllib.parse import urlencode, urlsplit

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

PATIENCE_SECONDS = 300
EVENTS = "$$STREAMLIT_INTERNAL_KEY_{}__events"
PROBLEM_MARK = 'role="alert"'


class PageClient(ExitStack):
    """`open` and `press` return the seconds until the script ends, or `until` has appeared.

    `until` is an element's type, such as `plotly_chart`, or part of its label or text.
    """

    def __init__(self, link):
        super().__init__()
        self._host = urlsplit(link).netloc
        self._values, self._timers = {}, {}
        self._page = self._page_hash = self._query = ""
        self.elements = {}
        """What is on the page, by place."""
        with requests.Session() as http:
            http.trust_env = False
            http.get(link, headers={"accept": "text/html"}, timeout=PATIENCE_SECONDS)
            cookies = "; ".join(f"{name}={value}" for name, value in http.cookies.items())
        socket = connect(
            f"ws://{self._host}/_stcore/stream",
            subprotocols=["streamlit"],
            additional_headers={"cookie": cookies},
            proxy=None,
            compression=None,
            open_timeout=PATIENCE_SECONDS,
            ping_interval=None,
            max_size=None,
            max_queue=None,
        )
        self._socket = self.enter_context(socket)

    def open(self, page="", until=None, **query):
        self._page, self._query, self._values = page, urlencode(query), {}
        self.elements, self._page_hash = {}, ""
        return self._run(until)

    def press(self, label, until=None):
        return self._run(until, pressed=self._widget(label))

    def slide(self, label, value):
        """Set a slider for the next `press`. One with fixed stops takes the text of a stop."""
        self._values[self._widget(label)] = value

    def switch_on(self, label, until=None):
        self._values[self._widget(label)] = True
        return self._run(until)

    def trigger(self, event, value):
        """Send an event from the page's custom component, which reruns only its fragment."""
        began, (component, fragment) = time.perf_counter(), self._component
        message = self._message(fragment)
        entry = message.rerun_script.widget_states.widgets.add(id=EVENTS.format(component))
        entry.json_trigger_value = json.dumps([{"event": event, "value": value}])
        self._socket.send(message.SerializeToString())
        self._receive(None)
        return time.perf_counter() - began

    @property
    def component(self):
        """The element of the page's custom component."""
        return next(_body(one) for one in self.elements.values() if one.HasField("bidi_component"))

    def shows(self, wanted):
        return any(
            wanted == element.WhichOneof("type") or wanted in _text(element)
            for element in self.elements.values()
        )

    @property
    def query(self):
        return self._query

    @property
    def errors(self):
        """Exceptions, and refusals in plain words."""
        return [
            _text(element) or str(element)
            for element in self.elements.values()
            if element.HasField("exception") or PROBLEM_MARK in _text(element)
        ]

    def _widget(self, label):
        for body in map(_body, self.elements.values()):
            if getattr(body, "label", None) == label:
                return body.id
        raise LookupError(f"The page has no {label!r}. Its errors: {self.errors}")

    def _run(self, until, pressed=None):
        began = time.perf_counter()
        self._send(pressed)
        appeared = self._receive(until)
        while until and not appeared:
            if not self._timers or time.perf_counter() - began > PATIENCE_SECONDS:
                raise LookupError(f"{until!r} never appeared. The page's errors: {self.errors}")
            fragment, interval = next(iter(self._timers.items()))
            time.sleep(interval)
            self._send(fragment=fragment)
            appeared = self._receive(until)
        return (appeared or time.perf_counter()) - began

    def wait_for(self, wanted):
        """Poll as the browser does, until `wanted` has appeared."""
        return 0.0 if self.shows(wanted) else self._run(wanted)

    def _send(self, pressed=None, fragment=""):
        message = self._message(fragment)
        message.rerun_script.is_auto_rerun = bool(fragment)
        if pressed:
            message.rerun_script.widget_states.widgets.add(id=pressed, trigger_value=True)
        self._socket.send(message.SerializeToString())

    def _message(self, fragment):
        message = BackMsg()
        state = message.rerun_script
        state.page_name, state.query_string = self._page, self._query
        state.page_script_hash = self._page_hash
        state.context_info.url = f"http://{self._host}/{self._page}"
        state.fragment_id = fragment
        for widget, value in self._values.items():
            entry = state.widget_states.widgets.add(id=widget)
            if isinstance(value, bool):
                entry.bool_value = value
            elif isinstance(value, str):
                entry.string_array_value.data.append(value)
            else:
                entry.double_array_value.data.append(value)
        return message

    def _receive(self, until):
        """Read to the script's end, and return the moment at which `until` came, if it did."""
        appeared = None
        while True:
            message = ForwardMsg.FromString(self._socket.recv(PATIENCE_SECONDS))
            match message.WhichOneof("type"):
                case "navigation":  # comes first whenever the whole page runs
                    self.elements, self._timers, appeared = {}, {}, None
                    paths = {p.page_script_hash: p for p in message.navigation.app_pages}
                    self._page_hash = message.navigation.page_script_hash
                    self._page = paths[self._page_hash].url_pathname
                case "page_info_changed":
                    self._query = message.page_info_changed.query_string
                case "auto_rerun":
                    self._timers[message.auto_rerun.fragment_id] = message.auto_rerun.interval
                case "delta" if message.delta.HasField("new_element"):
                    self.elements[tuple(message.metadata.delta_path)] = message.delta.new_element
                    if (body := message.delta.new_element.bidi_component).id:
                        self._component = body.id, message.delta.fragment_id
                    if until and not appeared and self.shows(until):
                        appeared = time.perf_counter()
                case "script_finished":
                    if message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                        return appeared


def _body(element):
    return getattr(element, element.WhichOneof("type"))


def _text(element):
    body = _body(element)
    return "".join(str(getattr(body, name, "")) for name in ("label", "body", "text", "message"))
