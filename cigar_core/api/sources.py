"""Settings from a preset's name or a TOML file. Only a file can name code to import."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cigar_core.domains import make_settings, register_domain
from cigar_core.errors import SettingsError
from cigar_core.settings import Settings


def read_settings(source: str | Path, changes: Mapping[str, Any]) -> Settings:
    path = Path(source)
    if path.suffix.lower() != ".toml":
        return make_settings({"domain": str(source).lower(), **changes})
    try:
        values = tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise SettingsError(f"{path} could not be read: {error}.") from error
    if ":" in (domain := str(values.get("domain"))):
        register_domain(domain, path.resolve().parent)
    return make_settings({**values, **changes})
