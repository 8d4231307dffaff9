"""From sources to a verified release, beside the plain route: a pydub loop, then Silero."""

import sys

from benchmarks.harness import CURATOR, PEERS, measure, practice_corpus, report, scratch

UNTUNED_SEED = 8  # no other benchmark builds its corpus with it
PYDUB_LOOP = """
import pathlib, sys, pydub
for source in map(pathlib.Path, sys.argv[1:]):
    sound = pydub.AudioSegment.from_file(source).set_channels(1).set_frame_rate(16000).set_sample_width(2)
    sound.export(source.stem + ".wav", format="wav")
"""


def main() -> None:
    corpus = practice_corpus(UNTUNED_SEED)
    with scratch() as folder:
        plain = {"pydub": measure(sys.executable, "-c", PYDUB_LOOP, *corpus.glob("*.webm"), cwd=folder).seconds}
        plain["Silero"] = measure(sys.executable, PEERS / "silero_spans.py", *folder.glob("*.wav")).seconds
        curator = [*CURATOR, "-C", folder / "project"]
        measure(*curator, "init")
        ours = {"add": measure(*curator, "add", corpus / "clips.csv").seconds}
        ours["screen"] = measure(*curator, "screen").seconds
        for auditor in "ab":
            measure(*curator, "verdicts", "import", corpus / f"{auditor}.csv", "--as", auditor)
        ours |= {command: measure(*curator, command, "1").seconds for command in ("export", "verify")}
    share = sum(ours.values()) / sum(plain.values())
    parts = [", ".join(f"{name} {seconds:.1f} s" for name, seconds in route.items()) for route in (ours, plain)]
    report("Sources to a verified release", f"{share:.2f} of the plain route: {'; '.join(parts)}", "half", share <= 0.5)


if __name__ == "__main__":
    main()
