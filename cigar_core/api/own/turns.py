"""A thread that takes turns with its caller, so that a library's loop can be left midway."""

from collections.abc import Callable
from queue import SimpleQueue
from threading import Thread


class Turns:
    def __init__(self) -> None:
        self.ended = False
        self._error: BaseException | None = None
        self._go: SimpleQueue[None] = SimpleQueue()
        self._back: SimpleQueue[None] = SimpleQueue()

    def start(self, work: Callable[[], None]) -> None:
        """Run it until it pauses or ends. What it raises is raised here, or in `resume`."""
        self._thread = Thread(target=self._run, args=(work,), name="cigar-search", daemon=True)
        self._thread.start()
        self._wait()

    def pause(self) -> None:
        """Called by the work."""
        self._back.put(None)
        self._go.get()

    def resume(self) -> None:
        self._go.put(None)
        self._wait()

    def release(self) -> None:
        """Let work that will pause no more run to its end, even if a turn was interrupted."""
        self._go.put(None)

    def join(self) -> None:
        self.release()
        self._thread.join()

    def _run(self, work: Callable[[], None]) -> None:
        try:
            work()
        except BaseException as error:
            self._error = error
        self.ended = True
        self._back.put(None)

    def _wait(self) -> None:
        self._back.get()
        if self._error:
            raise self._error
