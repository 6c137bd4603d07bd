"""A coroutine on a thread, so that a library's loop can be paused midway."""

from collections.abc import Callable
from queue import SimpleQueue
from threading import Thread


class Coroutine:
    """Work on a thread of its own that never runs at the same time as its caller."""

    def __init__(self) -> None:
        self.ended = False
        self._error: BaseException | None = None
        self._go: SimpleQueue[None] = SimpleQueue()
        self._back: SimpleQueue[None] = SimpleQueue()

    def start(self, work: Callable[[], None]) -> None:
        """Run the work until it pauses or ends. What it raises is raised here, or in `resume`."""
        self._thread = Thread(target=self._run, args=(work,), name="cigar-search", daemon=True)
        self._thread.start()
        self._wait()

    def pause(self) -> None:
        """From within the work: hand control back to the caller until `resume`."""
        self._back.put(None)
        self._go.get()

    def resume(self) -> None:
        self._go.put(None)
        self._wait()

    def release(self) -> None:
        """Unblock the work without waiting for it. It must not pause again."""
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
