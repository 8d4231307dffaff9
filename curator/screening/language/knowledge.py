"""Which languages the small Whisper models can be trusted with, in Whisper's own codes."""

from collections.abc import Mapping

Shares = Mapping[str, float]

# Only a clip in one of these can lose a stretch. The model hears the rest as a different language every few seconds.
WELL_KNOWN = frozenset({"de", "en", "es", "fr", "it", "ja", "ko", "nl", "pl", "pt", "ru", "sv", "tr", "zh"})

# The model can't reliably tell these apart, so neither counts as a switch from the other, nor as a misfiling.
_CLOSE = (
    "no nn, no da, no sv, hi ur, id ms, hr sr bs, cs sk, es gl, pt gl, zh yue, nl af, ru be, bg mk, de lb yi, tr az"
)
_CLOSE_GROUPS = [frozenset(group.split()) for group in _CLOSE.split(",")]

# It says Nynorsk for tapping and rain, and Latin for speech that it can't place.
_CATCH_ALLS = frozenset({"nn", "la"})


def relatives(language: str | None) -> frozenset[str]:
    """Return the language with those that are close to it."""
    return frozenset([language] if language else []).union(*(group for group in _CLOSE_GROUPS if language in group))


def share_of(language: str, shares: Shares) -> float:
    return sum(shares.get(code, 0) for code in relatives(language))


def likeliest(shares: Shares) -> str:
    return max(shares, key=shares.__getitem__)


def without_catch_alls(shares: Shares, filed: str | None) -> Shares:
    kept = {code: share for code, share in shares.items() if code not in _CATCH_ALLS - relatives(filed)}
    total = sum(kept.values()) or 1
    return {code: share / total for code, share in kept.items()}
