"""What the language check does to clips in each of 41 languages: `python -m benchmarks.screening_language`.

Each clip is Common Voice sentences by many people, as simulated whisper, all in one language. So every cut is a loss.
"""

import sys

import numpy as np

from benchmarks.harness import report
from benchmarks.sentences import index, need_recordings, sentences
from curator.reporting import SILENT
from curator.rules.spans import RATE
from curator.screening.analyses import language
from curator.screening.checks import analyse
from curator.screening.recording import spooled

SENTENCES = 40
PAUSE = np.zeros(RATE // 2, np.float32)


def main() -> None:
    need_recordings()
    assert language.ANALYSIS.model
    models = {"language": language.ANALYSIS.model(SILENT)}
    codes = sys.argv[1:] or sorted({row["language"] for row in index()})
    seconds = 0.0
    named: dict[str, list[str]] = {"right": [], "not named": [], "wrong": []}
    lost: dict[str, dict[str, int]] = {"filed rightly": {}, "filed as English": {}, "not filed": {}}
    for code in codes:
        with spooled(part for sentence in sentences(code, SENTENCES) for part in (sentence.sound, PAUSE)) as recording:
            timeline = analyse(recording, {"whisper": None}, {})
            seconds += recording.samples / RATE
            for how, recording.language in zip(lost, (code.lower(), "en", None), strict=True):
                heard = analyse(recording, models, timeline)["language"]
                if heard.flags:
                    lost[how][code] = round(sum(flag.end - flag.start for flag in heard.flags))
                if how == "filed rightly":
                    outcome = {code.lower(): "right", None: "not named"}.get(heard.language, "wrong")
                    named[outcome].append(f"{code} as {heard.language}" if outcome == "wrong" else code)
    for outcome, found in named.items():
        report(f"Language of clips that are filed rightly: {outcome}", f"{len(found)}: {' '.join(found)}")
    for how, cuts in lost.items():
        figure = f"{sum(cuts.values())} s of {seconds:,.0f} s {cuts or ''}"
        report(f"Cut as another language, {how}", figure, "none", not cuts)


if __name__ == "__main__":
    main()
