"""The languages to offer an auditor who corrects a clip's."""

from collections.abc import Sequence
from functools import cache

from curator.review.open_clip import OpenClip
from curator.rules.languages import language_name, match_language, primary_language
from curator.rules.names import folded

_NO_LANGUAGE = {"und", "mul", "mis", "zxx", "root"}


def language_choices(typed: str, present: OpenClip, known: Sequence[str]) -> list[str]:
    """Return the codes that fit what was typed, the likeliest first. Any language can be had by its name or code."""
    info, sought = present.info, folded(typed)
    likely = filter(None, [present.other_language_heard, info.language, *info.other_languages, *known])
    codes = dict.fromkeys([*likely, *(every_language() if sought else ())])
    names = {code: folded(language_name(code)) for code in codes}
    exact = [match_language(typed, known), *(code for code in codes if sought in (code, names[code]))] if sought else []
    starting = [code for code in codes if names[code].startswith(sought)]
    containing = [code for code in codes if sought in names[code]]
    found = [*exact, *starting, *containing, primary_language(sought) if sought else None]
    return [code for code in dict.fromkeys(found) if code and code not in _NO_LANGUAGE]


@cache
def every_language() -> list[str]:
    """Those with two-letter codes, which are the most spoken, come first."""
    from babel import Locale

    return sorted(filter(str.isalpha, Locale("en").languages.keys() - _NO_LANGUAGE), key=lambda code: (len(code), code))
