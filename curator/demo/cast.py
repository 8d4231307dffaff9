"""The demo's videos, and the scripted verdicts on them."""

from dataclasses import dataclass, replace

from curator.demo.standin import Upload
from curator.demo.synthesis import Fault, Recipe
from curator.rules.names import digest
from curator.settings import Settings

AUDITORS = ("script-a", "script-b")
USER, FRIEND = "me", "friend"  # who judge the rest, in the terminal and in the packet
GOOD_VOICES_A_LANGUAGE = 3  # one for each split
SECONDS = 165  # two minutes are left once the untidy parts are cut

Answer = tuple[str, str]  # a verdict and its reason
VALID = ("valid", "")


@dataclass(frozen=True)
class Part:
    recipe: Recipe
    answers: tuple[Answer, ...] = ()  # one for each auditor; none leaves the clip for the user


def parts(settings: Settings) -> list[Part]:
    def part(language: str, number: int, *answers: Answer, fault: Fault | None = None, at: int | None = None) -> Part:
        stretch = None if at is None else (at, at + 25)
        seconds = SECONDS if answers else SECONDS + 40  # long enough to pass once the fault is cut too
        return Part(Recipe(f"Synthetic voice {language}-{number}", language, seconds, fault, stretch, True), answers)

    numbers = range(1, GOOD_VOICES_A_LANGUAGE + 1)
    return [
        *(part(language, number, VALID, VALID) for language in settings.languages for number in numbers),
        part("en", 4, ("invalid", "whisper"), ("invalid", "whisper"), fault="voiced"),
        part("fr", 4, ("invalid", "clean"), ("invalid", "clean"), fault="music"),
        part("es", 4, ("invalid", "single"), ("invalid", "single"), fault="second voice"),
        part("it", 4, VALID, ("invalid", "clean"), fault="noise", at=60),
        part("en", 5),
        part("ja", 4, fault="music", at=70),
        part("ko", 4, fault="voiced", at=110),
    ]


def upload(settings: Settings, recipe: Recipe, audio: bytes) -> Upload:
    """Title the video with one of its language's keywords, and place each first voice in a city."""
    language = settings.languages[recipe.language]
    number = int(recipe.name.rpartition("-")[2])
    city = language.cities[0]
    return Upload(
        id=f"demo{digest(recipe.name)[:7]}",
        title=f"{language.keywords[number % len(language.keywords)]} [synthetic]",
        channel=recipe.name,
        audio=audio,
        seconds=recipe.seconds,
        language=recipe.language,
        location=(city.latitude, city.longitude) if number == 1 else None,
    )


def unusable_uploads(usable: Upload) -> list[Upload]:
    """Videos that the search must set aside."""
    return [
        replace(usable, id="demoLicence", license="youtube", stale=True),
        replace(usable, id="demoTooShrt", seconds=45),
        replace(usable, id="demoNoTalks", title=f"{usable.title} no talking"),
        replace(usable, id="demoLiveNow", live="live"),
    ]
