"""The queries that a project's settings call for."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal
from urllib.parse import quote

from curator.rules.languages import language_name
from curator.rules.names import digest
from curator.settings import City, LanguageSettings
from curator.youtube.videos import results_url

Method = Literal["api", "page"]


@dataclass(frozen=True)
class Query:
    method: Method
    language: str
    keywords: str = ""
    relevance_language: str | None = None
    city: City | None = None
    channel_id: str | None = None

    @cached_property
    def key(self) -> str:
        """A page token is good for one exact request, so an edited setting makes a new query."""
        return digest(json.dumps([self.method, self.language, self.parameters]))[:16]

    @property
    def parameters(self) -> dict[str, str]:
        asked = {"q": self.keywords, "relevanceLanguage": self.relevance_language, "channelId": self.channel_id}
        if city := self.city:
            asked["location"] = f"{city.latitude:.5f},{city.longitude:.5f}"
            asked["locationRadius"] = f"{max(1, round(city.radius_km * 1000))}m"
        return {name: value for name, value in asked.items() if value}

    @property
    def page_url(self) -> str:
        if self.channel_id:
            return f"https://www.youtube.com/channel/{quote(self.channel_id)}/videos"
        return results_url(self.keywords)

    def __str__(self) -> str:
        subject = f"channel {self.channel_id}" if self.channel_id else self.keywords
        return f"{self.language}: {subject}{f' near {self.city.name}' if self.city else ''}"


def queries_for(code: str, language: LanguageSettings, method: Method) -> Iterator[Query]:
    """Ask for each keyword alone, since each gets its own 500 results. Few videos have a place, so there, join."""
    keywords = [" ".join(keyword.split()) for keyword in language.keywords] or [f"ASMR {language_name(code)}"]
    relevance = (language.relevance_language or _relevance_language(code)) if method == "api" else None
    for keyword in keywords:
        yield Query(method, code, keyword, relevance)
    for city in language.cities if method == "api" else ():
        for joined in join_keywords(keywords):
            yield Query(method, code, joined, relevance, city)


def join_keywords(keywords: Iterable[str]) -> list[str]:
    """Return the fewest queries that match what the keywords do, using only the operators that Google documents.

    `|` joins single words: `a b|c` is a AND (b OR c). So keywords join when they differ in their last word alone.
    """
    unique = list(dict.fromkeys(keywords))
    with_operators = [keyword for keyword in unique if re.search(r'["|()]|(^|\s)-', keyword)]
    plain = {keyword: set(keyword.casefold().split()) for keyword in unique if keyword not in with_operators}
    endings: dict[str, list[str]] = defaultdict(list)
    for keyword, words in plain.items():
        if not any(others < words for others in plain.values()):
            start, _, last = keyword.rpartition(" ")
            endings[start].append(last)
    return [f"{start} {'|'.join(lasts)}".strip() for start, lasts in endings.items()] + with_operators


def _relevance_language(code: str) -> str | None:
    """The API takes two-letter codes only, and Chinese only with its script."""
    primary, _, rest = code.partition("-")
    if primary == "zh":
        return "zh-Hant" if rest in ("hant", "tw", "hk") else "zh-Hans"
    return primary if len(primary) == 2 else None
