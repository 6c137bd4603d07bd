"""Problems, plans and outcomes as parts of a record."""

import json
from dataclasses import fields, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter

from cigar_core.domains.kinds import kind_of, kind_with_fields
from cigar_core.planning.outcome import Account, Outcome
from cigar_core.planning.problem import UserProblem
from cigar_core.store import pack, unpack

_ACCOUNT = TypeAdapter(Account)


def pack_problem(problem: UserProblem) -> bytes:
    values = {field.name: getattr(problem, field.name) for field in fields(problem)}
    arrays = {name: value for name, value in values.items() if isinstance(value, np.ndarray)}
    rest = {name: value for name, value in values.items() if name not in arrays}
    return pack({**arrays, "rest": np.frombuffer(json.dumps(rest).encode(), np.uint8)})


def unpack_problem(data: bytes | None) -> UserProblem:
    values: dict[str, Any] = unpack(data or b"")
    for name, value in json.loads(values.pop("rest").tobytes()).items():
        values[name] = tuple(value) if isinstance(value, list) else value
    return kind_with_fields(values).problem(**values)


def pack_outcome(outcome: Outcome) -> bytes:
    """The outcome without its problem, which does not change while the plan improves."""
    account = _pack_account(outcome.account)
    return pack({"decisions": outcome.plan.decisions, "account": account})


def unpack_outcome(problem: UserProblem, data: bytes) -> Outcome:
    arrays = unpack(data)
    account = _ACCOUNT.validate_json(arrays["account"].tobytes())
    return Outcome(
        kind_of(problem).checked_plan(problem, arrays["decisions"], account.objective), account
    )


def without_other_names(data: bytes) -> bytes | None:
    """A packed outcome with other problems' names removed, or None if it has none."""
    arrays = unpack(data)
    account = _ACCOUNT.validate_json(arrays["account"].tobytes())
    if account.changes or any(one.title for one in account.recalled):
        return pack(arrays | {"account": _pack_account(account)})
    return None


def _pack_account(account: Account) -> NDArray[np.uint8]:
    """The packed account, without other problems' names, which must be deletable."""
    recalled = [replace(one, title="") for one in account.recalled]
    own = replace(account, recalled=recalled, changes=None)
    return np.frombuffer(_ACCOUNT.dump_json(own), np.uint8)
