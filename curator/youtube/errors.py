"""What can go wrong with YouTube or another site, sorted by what the caller should do about it."""

from curator.errors import CuratorError


class Gone(CuratorError):
    """The site says that the video is private or removed."""


class Refused(CuratorError):
    """This one item can't be had, for a cause of its own; the rest of a batch can."""


class Inconclusive(CuratorError):
    """The cause is not known to be the item's own, so nothing about the item may be recorded."""


class Unreachable(Inconclusive):
    """The network or the server failed."""


class Blocked(Inconclusive):
    """The site refuses this computer for now, and the batch must stop."""


class KeyRefused(CuratorError):
    """No call will work until the user mends the API key or its Google Cloud project."""


class QuotaSpent(CuratorError):
    """No call of this kind will work until the quotas start again."""
