"""What can go wrong with YouTube or another site, sorted by what the caller should do about it."""

from curator.errors import CuratorError


class Blocked(CuratorError):
    """The site refuses this computer for now. It says nothing of any video, and the batch must stop."""


class Unreachable(CuratorError):
    """The network or the server failed. What was asked for is unknown, not gone."""


class Gone(CuratorError):
    """The site says that the video is private or removed."""


class Refused(CuratorError):
    """This one item can't be had; the rest of a batch can."""


class KeyRefused(CuratorError):
    """No call will work until the user mends the API key or its Google Cloud project."""


class QuotaSpent(CuratorError):
    """No call of this kind will work until the quotas start again."""
