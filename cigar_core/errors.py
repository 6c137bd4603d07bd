"""The errors that users see as one message, without a traceback."""


class CigarError(Exception):
    """Something the user can put right. The message says what, and is shown without a traceback."""


class SettingsError(CigarError, ValueError):
    """A setting is unknown or outside its range."""


class NotFoundError(CigarError, LookupError):
    """No record has this id, or it belongs to someone else."""


class LimitError(CigarError):
    """The server's limits do not allow this."""


class StoreError(CigarError):
    """The data folder cannot be read or written."""


class DamageError(StoreError):
    """One stored value cannot be read. The rest of the store can."""

    def __str__(self) -> str:
        return "Part of this record is damaged and cannot be read. A backup can restore it."


class FitnessError(CigarError):
    """A user's fitness function raised, or returned something other than numbers."""

    best: object = None
    """From `optimise`: the `Solution` of the evaluations before, if any was usable."""
