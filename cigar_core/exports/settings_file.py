import tomli_w

from cigar_core.settings import Settings


def settings_toml(settings: Settings) -> str:
    """Every setting, so that the file does not depend on a preset. TOML has no null: it is ""."""
    values = {"domain": settings.domain} | settings.model_dump(mode="json")
    return tomli_w.dumps({name: "" if value is None else value for name, value in values.items()})
