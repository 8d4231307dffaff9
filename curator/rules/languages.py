"""Read a language in any usual notation: `fr`, `FR`, `fra`, `fr-CA`, `French`, `français`."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from curator.errors import CuratorError
from curator.rules.names import folded

LANGUAGE_CODE = r"[a-z]{2,3}(-[a-z0-9]{2,8})*"

# Country codes and everyday names that people type, and that no standard lists for the language.
_COLLOQUIAL = {"cn": "zh", "jp": "ja", "kr": "ko", "mandarin": "zh", "mandarin chinese": "zh", "普通话": "zh"}
# Chinese of Hong Kong or Macao is often Cantonese, though its tag starts as Mandarin's does.
_OFTEN_CANTONESE = re.compile(r"zh(-han[st])?-(hk|mo)", re.IGNORECASE)


def match_language(text: str, known: Iterable[str]) -> str | None:
    """Return the known code that the text stands for, or None."""
    codes = tuple(known)
    typed = folded(text).replace("_", "-")
    if typed in codes:
        return typed
    if (code := _COLLOQUIAL.get(typed) or primary_language(typed)) in codes:
        return code
    return _codes_by_name(codes).get(_unaccented(re.sub(r" ?\(.*\)$", "", typed)))


def language_code(text: str, known: Iterable[str]) -> str:
    """Return the known code that the text stands for, or refuse it."""
    codes = tuple(known)
    if code := match_language(text, codes):
        return code
    raise CuratorError(
        f"`{text}` is not one of this project's languages ({', '.join(codes)}).",
        "Use one of them, or add it to curator.toml.",
    )


def language_codes(typed: Iterable[str], known: Iterable[str]) -> tuple[str, ...]:
    """Read several languages, each of which may be a list with commas."""
    codes = tuple(known)
    return tuple(dict.fromkeys(language_code(name, codes) for each in typed for name in each.split(",")))


def primary_language(tag: str) -> str | None:
    """Return the shortest code for a language tag (`fre` and `fr-CA` give `fr`), or None for other text."""
    import langcodes

    if _OFTEN_CANTONESE.fullmatch(tag):
        return "yue"
    if not langcodes.tag_is_valid(tag):
        return None
    return langcodes.Language.get(tag).prefer_macrolanguage().language


def same_language(first: str | None, second: str | None) -> bool:
    """Say whether two tags name one language, whatever their script or region."""
    spoken = primary_language(first or "")
    return spoken is not None and spoken == primary_language(second or "")


@cache
def language_name(code: str) -> str:
    """Return the English name, or the code itself where there is none."""
    from babel import Locale

    return Locale("en").languages.get(code, code)


@cache
def _codes_by_name(codes: tuple[str, ...]) -> dict[str, str]:
    """Map each language's name, as English and the other known languages spell it, to its code."""
    from babel import Locale, localedata

    spellings = [Locale.parse(code).languages for code in (*codes, "en") if localedata.exists(code)]
    return {_unaccented(folded(names[code])): code for names in spellings for code in codes if code in names}


def _unaccented(name: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name))
