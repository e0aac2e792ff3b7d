"""The ways in which work can end without an answer."""


class InputError(ValueError):
    """The input is malformed, ambiguous or past a limit. The message says where, what and how to mend it."""


class Rejected(Exception):
    """Evidence does not prove what it is offered for."""


class Undecided(Exception):
    """Neither the statement nor its negation is proved."""


class OutOfTime(Exception):
    """The time limit has passed."""
