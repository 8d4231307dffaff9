"""Read a licence in any usual notation, and say which licences may ship."""

import re
from collections.abc import Iterable
from datetime import date

from curator.rules.names import folded, is_blank

CC0 = "CC0-1.0"
PERMISSION = "permission"  # only a dated grant gives this; no text does
UNCONFIRMED_PERMISSION = "unconfirmed permission"
YOUTUBE_STANDARD = "YouTube-Standard"
EVIDENCE_DAYS = 30  # YouTube Developer Policies, III.E.4.d
YOUTUBE_CC_BY_4_FROM = date(2025, 8, 1)

_LINK = re.compile(
    r"(https?://)?(www\.)?creativecommons\.org/(licenses|publicdomain)/(.*?)(/(deed|legalcode).*|[?#].*)?"
)
_PHRASES = {
    r"creative ?commons?": "cc",
    r"^ ?attribution(?=.*\d\.\d)": "cc by",  # as a deed is titled
    r"attribution": "by",
    r"non ?commercial": "nc",
    r"share ?alike": "sa",
    r"no ?deriv(ative work|ative)?s": "nd",
    r"cc ?(0|zero)\b": "cc zero",
    r"\bccby": "cc by",
    r"(?<=[a-z])(?=\d)": " ",
    r"\bdeed\b|\.$": " ",
    r"\b(licen[cs]e|international|unported|generic|universal|public domain|dedication|public|reuse allowed|v)\b": " ",
}
_CC_WORDS = re.compile(
    r"(?:cc )+(zero|by(?: nc)?(?: sa| nd)?)(?: ([1-4])(?:\.([015]))?(?: (?!n[cd]|sa)(igo|[a-z]{2}))?)?"
)
_CC_ID = re.compile(r"CC-(BY(?:-NC)?(?:-SA|-ND)?)(?:-(\d\.\d)(?:-(IGO|[A-Z]{2}))?)?")


def license_id(text: str) -> str | None:
    """Return an SPDX-style id, None for no licence, or the text as typed when it is no licence that we know.

    A missing version is never guessed: `CC BY` gives `CC-BY`.
    """
    typed = folded(text)
    if is_blank(typed):
        return None
    if mentions_permission(typed):
        return UNCONFIRMED_PERMISSION
    if link := _LINK.fullmatch(typed):
        typed = f"cc {link[4]}"
    # `Long name (short name)` counts only when both halves name the same licence.
    halves = {_creative_commons(half) for half in typed.removesuffix(")").split("(", 1)}
    return _creative_commons(typed) or (halves.pop() if len(halves) == 1 else None) or " ".join(text.split())


def mentions_permission(license: str) -> bool:
    return "permission" in folded(license)


def _creative_commons(typed: str) -> str | None:
    words = re.sub(r"[-_/()\u2010-\u2015]", " ", typed).replace(",", ".")
    for phrase, short in _PHRASES.items():
        words = re.sub(phrase, short, words)
    match = _CC_WORDS.fullmatch(" ".join(words.split()))
    if not match:
        return None
    terms, major, minor, port = match.groups()
    if port and major == "4":  # it has no national versions, so the word means something else
        return None
    if terms == "zero":
        return CC0
    return "-".join(filter(None, ["CC", *terms.split(), major and f"{major}.{minor or 0}", port])).upper()


def license_terms(license: str) -> str:
    """Return the id without its version, so that `CC-BY-3.0` and `CC-BY-4.0` compare equal."""
    match = _CC_ID.fullmatch(license)
    return f"CC-{match[1]}" if match else license


def may_ship(license: str | None, also_allowed: Iterable[str] = ()) -> bool:
    """Allow CC0, CC BY, a granted permission and the project's additions; one with no version covers all."""
    if license is None or mentions_permission(license):
        return license == PERMISSION
    allowed = {folded(name) for name in (CC0, "CC-BY", *also_allowed)}
    return bool(allowed & {folded(license), folded(license_terms(license))})


def license_url(license: str) -> str | None:
    if license == CC0:
        return "https://creativecommons.org/publicdomain/zero/1.0/"
    match = _CC_ID.fullmatch(license)
    if not match or not match[2]:
        return None
    return f"https://creativecommons.org/licenses/{'/'.join(filter(None, match.groups())).lower()}/"


def youtube_cc_license(uploaded: date | None) -> tuple[str, str]:
    """Return the licence of a Creative Commons upload, and the basis for its version, which YouTube omits."""
    if uploaded is None:
        return "CC-BY", "YouTube reports Creative Commons; the upload date, and so the version, is unknown"
    version, side = ("4.0", "on or after") if uploaded >= YOUTUBE_CC_BY_4_FROM else ("3.0", "before")
    basis = f"uploaded {uploaded}, {side} {YOUTUBE_CC_BY_4_FROM}, about when YouTube moved from 3.0 to 4.0"
    return f"CC-BY-{version}", f"YouTube reports Creative Commons; {basis}"
