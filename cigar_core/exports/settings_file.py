"""An experiment's settings as a TOML file that `cigar run` takes."""

from textwrap import fill

import tomli_w

from cigar_core.experiment.result import Experiment
from cigar_core.output.wording import counted

AT_START = "/start"
"""After an id in `continues`: the memory that the experiment began with, not the one it left."""
NEEDS_MEMORY = (
    "On another machine, export the experiment that `continues` names as an archive (Whole "
    "experiment, under Details), `cigar import` it, and put the id that this prints in place of "
    "the one in `continues`."
)


def settings_toml(experiment: Experiment, without: tuple[str, ...] = ()) -> str:
    """Every setting as TOML, so that no preset is needed. None is written as ""."""
    values = {"domain": experiment.settings.domain} | experiment.settings.model_dump(mode="json")
    text = tomli_w.dumps({n: "" if v is None else v for n, v in values.items() if n not in without})
    if not experiment.first:
        return text
    note = f"This needs the memory of {counted(experiment.first, 'earlier problem')}. "
    note += "" if "continues" in without else NEEDS_MEMORY
    return f"{fill(note, 100, initial_indent='# ', subsequent_indent='# ')}\n{text}"
