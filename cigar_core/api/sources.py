"""Settings from a preset's name, a TOML file or a list of problems, and the code that they name."""

import sys
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from cigar_core.domains import load_domain, make_settings, register_code, register_problems
from cigar_core.errors import SettingsError
from cigar_core.settings.own_methods import Described, register_method
from cigar_core.settings.search import Settings, split_methods

Source = Annotated[
    str | Path | list[Any] | tuple[Any, ...], "a preset's name, a TOML file or a list of problems"
]


def read_settings(source: Source, changes: Mapping[str, Any]) -> Settings:
    values: dict[str, Any]
    folder = Path.cwd()
    if isinstance(source, list | tuple):
        values = {"domain": register_problems(source)}
    elif path := _file(source):
        try:
            values = tomllib.loads(path.read_text("utf-8-sig"))
        except (OSError, ValueError) as error:
            raise SettingsError(f"{path} could not be read: {error}.") from error
        folder = path.resolve().parent
        if ":" in (domain := str(values.get("domain"))):
            register_code("domain", domain, folder)
    else:
        values = {"domain": str(source).lower()}
    return make_settings(_with_own_methods({**values, **changes}, folder))


def input_files(source: Source, settings: Settings) -> tuple[Path, ...]:
    """The files that no output may replace: the settings file and the modules that it names."""
    modules = [type(load_domain(settings.domain)).__module__]
    modules += [n.partition(":")[0] for n in (settings.domain, *settings.methods) if ":" in n]
    files = [_file(source), *(getattr(sys.modules[name], "__file__", None) for name in modules)]
    return tuple(Path(file).absolute() for file in files if file)


def _with_own_methods(values: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Register each method that is a class or `module:Class`, and put its name in its place."""
    classes: dict[str, type] = {}

    def name_of(method: Any) -> Any:
        if isinstance(method, Described):
            raise SettingsError(f"Give the class {type(method).__name__}, without brackets.")
        if isinstance(method, type):
            if classes.setdefault(method.__name__, method) is not method:
                raise SettingsError(f"Two methods are called {method.__name__}. Rename one.")
            return register_method(method)
        if isinstance(method, str) and ":" in method:
            register_code("method", method, folder)
        return method

    methods = values.get("methods")
    if isinstance(methods, str | type):
        methods = split_methods(methods) if isinstance(methods, str) else [methods]
    if isinstance(methods, list | tuple):
        values["methods"] = list(map(name_of, methods))
    if "baseline" in values:
        values["baseline"] = name_of(values["baseline"])
    return values


def _file(source: Source) -> Path | None:
    named = isinstance(source, str | Path) and Path(source).suffix.lower() == ".toml"
    return Path(str(source)) if named else None
