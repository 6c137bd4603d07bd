"""The base class of users' problems."""

import json
import unicodedata
from abc import ABC, abstractmethod
from dataclasses import dataclass, fields, replace
from hashlib import blake2b
from typing import Any, ClassVar, Self

import numpy as np

from cigar_core.numerics.problem import Table


def name_key(name: str) -> str:
    """A key that is equal for names that differ only in capitals, spacing or a final full stop."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().rstrip(".").split())


@dataclass(frozen=True, eq=False)
class UserProblem(ABC):
    """Plain data with the user's own names.

    Its digest and its stored forms follow from its fields, which take their types from
    `planning.fields`. A field that is added later needs the default None.
    """

    kind: ClassVar[str]
    """The name of its kind in the store and in `cigar solve --json`."""
    name_fields: ClassVar[tuple[str, ...]]
    """The fields with the names by which one week is matched with another."""

    @property
    @abstractmethod
    def size(self) -> str:
        """Its size in words, such as `12 stops`."""

    @abstractmethod
    def __str__(self) -> str:
        """The start of a sentence, such as `A tour of 12 stops`."""

    @abstractmethod
    def validate(self) -> None:
        """Raise `CigarError` if the fields of an imported problem do not fit together."""

    @abstractmethod
    def sketch_items(self) -> Table:
        """Its named items and their traits, from `planning.likeness.named_items`."""

    def in_canonical_order(self) -> tuple[bytes, tuple[str, ...]]:
        """Content that is the same for any order of the file's rows, and the fields it covers."""
        return b"", ()

    def digest(self) -> str:
        """A fingerprint of every field."""
        content, covered = self.in_canonical_order()
        others = {name: v for name, v in self.values(covered).items() if v is not None}
        content += json.dumps(others).encode() if others else b""
        return blake2b(content, digest_size=6).hexdigest()

    def values(self, leave_out: tuple[str, ...] = ()) -> dict[str, Any]:
        """Its fields as lists, strings and numbers."""
        found = {f.name: getattr(self, f.name) for f in fields(self) if f.name not in leave_out}
        return {name: _plain(value) for name, value in found.items()}

    def spelled_as_in(self, other: Self) -> Self:
        """A copy with the other's spelling of each name, so that `SAW` is matched with `Saw`."""
        names: dict[str, Any] = {}
        for field in self.name_fields:
            then, now = getattr(self, field), getattr(other, field)
            kept = set(then) & set(now)
            new = {name_key(name): name for name in now if name not in kept}
            names[field] = tuple(n if n in kept else new.pop(name_key(n), n) for n in then)
        return replace(self, **names)


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray):
        return np.ma.masked_invalid(value).tolist()  # NaN becomes None
    return list(value) if isinstance(value, tuple) else value
