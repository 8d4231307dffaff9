"""The demo's videos, and the scripted verdicts on them."""

from dataclasses import dataclass, replace

from curator.demo.standin import Upload
from curator.demo.synthesis import SoundFault, SoundSpec
from curator.rules.names import digest
from curator.settings import Settings

AUDITORS = ("script-a", "script-b")
USER, FRIEND = "me", "friend"  # who judge the rest, in the terminal and in the packet
GOOD_VOICES_A_LANGUAGE = 3  # one for each split
SECONDS = 165  # two minutes are left once the untidy parts are cut

ScriptedVerdict = tuple[str, str]  # a verdict and its reason
VALID = ("valid", "")


@dataclass(frozen=True)
class DemoClip:
    spec: SoundSpec
    verdicts: tuple[ScriptedVerdict, ...] = ()  # one for each auditor; none leaves the clip for the user


def demo_clips(settings: Settings) -> list[DemoClip]:
    def clip(
        language: str, number: int, *verdicts: ScriptedVerdict, fault: SoundFault | None = None, at: int | None = None
    ) -> DemoClip:
        stretch = None if at is None else (at, at + 25)
        seconds = SECONDS if verdicts else SECONDS + 40  # long enough to pass once the fault is cut too
        spec = SoundSpec(f"Synthetic voice {language}-{number}", language, seconds, fault, stretch, untidy=True)
        return DemoClip(spec, verdicts)

    numbers = range(1, GOOD_VOICES_A_LANGUAGE + 1)
    return [
        *(clip(language, number, VALID, VALID) for language in settings.languages for number in numbers),
        clip("en", 4, ("invalid", "whisper"), ("invalid", "whisper"), fault="voiced"),
        clip("fr", 4, ("invalid", "clean"), ("invalid", "clean"), fault="music"),
        clip("es", 4, ("invalid", "single"), ("invalid", "single"), fault="second voice"),
        clip("it", 4, VALID, ("invalid", "clean"), fault="noise", at=60),
        clip("en", 5),
        clip("ja", 4, fault="music", at=70),
        clip("ko", 4, fault="voiced", at=110),
    ]


def upload(settings: Settings, spec: SoundSpec, audio: bytes) -> Upload:
    """Title the video with one of its language's keywords, and place each first voice in a city."""
    language = settings.languages[spec.language]
    number = int(spec.name.rpartition("-")[2])
    city = language.cities[0]
    return Upload(
        id=f"demo{digest(spec.name)[:7]}",
        title=f"{language.keywords[number % len(language.keywords)]} [synthetic]",
        channel=spec.name,
        audio=audio,
        seconds=spec.seconds,
        language=spec.language,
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
