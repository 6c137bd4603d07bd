"""Settings from a preset's name or a TOML file. Only a file can name code to import."""

import sys
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cigar_core.domains import load_domain, make_settings, register_domain
from cigar_core.errors import SettingsError
from cigar_core.settings.search import Settings


def read_settings(source: str | Path, changes: Mapping[str, Any]) -> Settings:
    path = Path(source)
    if not _is_file(path):
        return make_settings({"domain": str(source).lower(), **changes})
    try:
        values = tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise SettingsError(f"{path} could not be read: {error}.") from error
    if ":" in (domain := str(values.get("domain"))):
        register_domain(domain, path.resolve().parent)
    return make_settings({**values, **changes})


def input_files(source: str | Path, settings: Settings) -> tuple[Path, ...]:
    """The files that no output may replace: the settings file and the domain's module."""
    module = sys.modules[type(load_domain(settings.domain)).__module__]
    files = source if _is_file(source) else None, module.__file__
    return tuple(Path(file).absolute() for file in files if file)


def _is_file(source: str | Path) -> bool:
    return Path(source).suffix.lower() == ".toml"
