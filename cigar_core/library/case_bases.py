"""Case bases that are stored under a name and grow by one run at a time."""

import threading
import warnings
from contextlib import suppress

from cigar_core.encodings import Reals, Sequence
from cigar_core.engine import Run
from cigar_core.errors import DamageError, SettingsError
from cigar_core.memory.arrays import detail_arrays, restore_runs, score_arrays
from cigar_core.memory.cases import CaseBase
from cigar_core.numerics.problem import Encoding, Floats
from cigar_core.output.wording import counted
from cigar_core.store import Record, Workspace, pack, unpack

_read_so_far = threading.local()
"""Case bases by record id. Sound runs never change, so each is read once."""


class NamedCaseBase:
    """The stored memory of `optimise`, for one shape of genome and one direction."""

    KIND = "case-base"

    def __init__(self, workspace: Workspace, name: str, encoding: Encoding, maximise: bool) -> None:
        self._workspace, self._name = workspace, name
        self._holds = f"{_describe(encoding)}, {'maximised' if maximise else 'minimised'}"

    def load(self) -> CaseBase:
        """The stored case base. Damaged runs are left out, with a warning."""
        record = self._record()
        if record is None:
            if warning := self._workspace.damage_warning(self._name):
                warnings.warn(warning, stacklevel=2)
            return CaseBase()
        case_base: CaseBase = vars(_read_so_far).pop(record.id, CaseBase())
        for index in range(len(case_base.runs), record.parts):
            with suppress(DamageError):
                arrays = unpack(self._workspace.part(record.id, f"run/{index}") or b"")
                case_base.add(arrays["signature"], restore_runs(arrays)[0])
        if damaged := record.parts - len(case_base.runs):
            warnings.warn(
                f"Damaged in the memory {self._name!r}, and so left out: "
                f"{counted(damaged, 'problem')} of {record.parts:,}. "
                "To mend this, restore a backup with `cigar restore`.",
                stacklevel=2,
            )
        else:
            vars(_read_so_far)[record.id] = case_base
        return case_base

    def add(self, signature: Floats, run: Run) -> None:
        data = pack({**score_arrays([run], [0]), **detail_arrays([run]), "signature": signature})
        with self._workspace.transaction():
            record = self._record() or self._workspace.create(
                self.KIND, title=self._name, request={"holds": self._holds}
            )
            self._workspace.update(record.id, {f"run/{record.parts}": data})

    def _record(self) -> Record | None:
        for record in self._workspace.records(self.KIND):
            if record.title == self._name:
                if record.request["holds"] != self._holds:
                    raise SettingsError(
                        f"The memory {self._name!r} holds {record.request['holds']}, not "
                        f"{self._holds}. Choose another name."
                    )
                return record
        return None


def _describe(encoding: Encoding) -> str:
    """The shape that all genomes of one memory share. This text is stored, and cannot change."""
    shape = f"length={encoding.length}"
    match encoding:
        case Sequence():
            shape += f", symbols={encoding.symbols}"
        case Reals():
            shape += f", low={encoding.low:.12g}, high={encoding.high:.12g}"
    return f"{type(encoding).__name__}({shape})"
