"""Errors that a user can act on. Each message names the cause and the way out."""


class SabatierError(Exception):
    """The command line prints these without a traceback and exits with 2."""


class InputError(SabatierError, ValueError):
    """A table, a setting or an option is wrong."""


class LimitError(InputError):
    """The input is past a stated limit."""


class NotApplicableError(SabatierError):
    """This step does not suit this table. The pipeline records why and carries on."""


class StorageError(SabatierError):
    """Something stored cannot be read or written."""
