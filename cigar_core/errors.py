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


class FitnessError(CigarError):
    """A user's fitness function raised, or returned something other than numbers."""
