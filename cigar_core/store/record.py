"""The record, which describes each stored thing."""

import secrets
import time
from typing import Any, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field

OPERATOR = "operator"
VISITOR_PREFIX = "visitor-"

Status: TypeAlias = Literal[
    "queued", "running", "finished", "stopped", "interrupted", "failed", "damaged"
]


def new_id() -> str:
    """96 random bits, in characters that are safe in a URL and on a command line."""
    return secrets.token_hex(12)


class Record(BaseModel):
    """The metadata of a stored thing. Its data is in named parts, stored separately."""

    model_config = ConfigDict(frozen=True, ser_json_inf_nan="constants")

    id: str = Field(default_factory=new_id)
    kind: str
    owner: str
    created: float = Field(default_factory=time.time)
    title: str = ""
    notes: str = ""
    parent: str | None = None
    """The record that this one belongs to and is deleted with: for a cell, its study."""
    request: dict[str, Any] = {}
    """What was asked for."""
    summary: dict[str, Any] = {}
    """What came of it, in brief."""
    status: Status = "finished"
    message: str = ""
    progress: float = 0.0
    seconds_left: float | None = None
    parts: int = 0
    size: int = 0

    @property
    def active(self) -> bool:
        return self.status in ("queued", "running")

    @property
    def resumable(self) -> bool:
        return self.status in ("stopped", "interrupted", "failed")
