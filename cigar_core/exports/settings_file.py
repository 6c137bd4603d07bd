import tomli_w

from cigar_core.experiment.result import Experiment

LOST_MEMORY = "# The memory that this began with is on another server; this file starts empty.\n"


def settings_toml(experiment: Experiment) -> str:
    """Every setting, so that the file does not depend on a preset. TOML has no null: it is ""."""
    settings = experiment.settings
    warning = LOST_MEMORY if experiment.first and not settings.continues else ""
    values = {"domain": settings.domain} | settings.model_dump(mode="json")
    return warning + tomli_w.dumps(
        {name: "" if value is None else value for name, value in values.items()}
    )
