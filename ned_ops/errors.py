"""Errors meant for people: each says what is wrong and what to do, and no retry will help."""


class NedOpsError(Exception):
    """A failure that the user can act on. The command line shows it without a traceback."""


class UsageError(NedOpsError):
    """The request itself is wrong: an unknown setting, a malformed crawl id."""


class InputError(NedOpsError):
    """An input file is missing or cannot be read as a whole."""


class LakeError(NedOpsError):
    """The lake is missing, damaged or of another format version."""


class GateError(NedOpsError):
    """A quality gate stopped the run."""
