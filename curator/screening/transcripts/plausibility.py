"""Tell when Whisper has written something that was not said."""

import re
import unicodedata
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from curator.models.whisper import Decoded

MIN_CONFIDENCE = 0.35  # under it, a text has about as many errors as the speech has words
MAX_LETTERS_A_SECOND = 30  # quick speech has about 18

# The model learned from subtitles, and signs them where it hears nothing. "Thanks for watching" is often really said.
_CREDITS = re.compile(
    r"amara\.org|subtitles by|sous-titrage|sous-titres réalisés|sottotitoli (creati|a cura|e revisione)"
    r"|subtítulos (realizados )?por|untertitel(ung)? (des|im auftrag|von)|субтитры (сделал|создавал)"
    r"|字幕(由|by|提供|志愿者)|请不吝点赞|請不吝點贊|자막 ?(제공|by)|MBC 뉴스",
    re.IGNORECASE,
)
_PHRASE_TWICE = re.compile(r"(.{12,})\1")
_WORD_SIX_TIMES = re.compile(r"(.{1,11}?)\1{5}")


def is_sound_alone(decoded: "Decoded") -> bool:
    """Say whether the model believes more in silence than in its own words. It is always sure of a loop's."""
    return decoded.no_speech > (decoded.confidence + 0.15 if decoded.finished else 0.4)


def is_impossible(decoded: "Decoded", seconds: float) -> bool:
    """Say whether the text never ends, is more than can be said in the time, or is a subtitler's credit."""
    spoken = sum(3 if unicodedata.east_asian_width(letter) == "W" else 1 for letter in _letters(decoded.text))
    return (
        not decoded.finished or spoken > MAX_LETTERS_A_SECOND * (seconds + 0.3) or bool(_CREDITS.search(decoded.text))
    )


def repeats(decoded: "Decoded") -> bool:
    """Say whether the text repeats itself. It may be a loop, but ASMR has much true repetition."""
    letters = _letters(decoded.text)
    return bool(_PHRASE_TWICE.search(letters) or _WORD_SIX_TIMES.search(letters))


def skips(decoded: "Decoded", other: "Decoded") -> bool:
    """Say whether the text is far shorter than another model's. Whisper sometimes leaves out a whole sentence."""
    return other.finished and not repeats(other) and len(_letters(decoded.text)) < 0.7 * len(_letters(other.text)) - 10


def is_worth_keeping(decoded: "Decoded") -> bool:
    return decoded.confidence >= MIN_CONFIDENCE and bool(_letters(decoded.text))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
