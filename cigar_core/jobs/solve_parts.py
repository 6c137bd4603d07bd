"""Problems, plans and outcomes as parts of a record."""

import json
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from cigar_core.solve.models import Shop, Stops
from cigar_core.solve.outcome import Account, Outcome
from cigar_core.solve.plans import UserProblem, checked_plan, decisions_of
from cigar_core.store import pack, unpack

_ACCOUNT = TypeAdapter(Account)


def pack_problem(problem: UserProblem) -> bytes:
    arrays = {name: v for name, v in vars(problem).items() if isinstance(v, np.ndarray)}
    rest = {name: value for name, value in vars(problem).items() if name not in arrays}
    return pack({**arrays, "rest": np.frombuffer(json.dumps(rest).encode(), np.uint8)})


def unpack_problem(data: bytes | None) -> UserProblem:
    fields: dict[str, Any] = unpack(data or b"")
    for name, value in json.loads(fields.pop("rest").tobytes()).items():
        fields[name] = tuple(value) if isinstance(value, list) else value
    return Shop(**fields) if "job" in fields else Stops(**fields)


def pack_outcome(outcome: Outcome) -> bytes:
    """Without its problem, which does not change while the plan improves."""
    account = np.frombuffer(_ACCOUNT.dump_json(outcome.account), np.uint8)
    return pack({"decisions": decisions_of(outcome.plan), "account": account})


def unpack_outcome(problem: UserProblem, data: bytes) -> Outcome:
    arrays = unpack(data)
    account = _ACCOUNT.validate_json(arrays["account"].tobytes())
    return Outcome(checked_plan(problem, arrays["decisions"], account.objective), account)
