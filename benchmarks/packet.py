"""Time `packet` with and without captions, and weigh it: `python -m benchmarks.packet [CLIPS]`."""

import os
import sys

from benchmarks.harness import CURATOR, measure, practice_corpus, report, scratch
from curator.review.packets.reading import open_packet
from curator.rules.spans import RATE

MOST_MEGABYTES_AN_HOUR = 30


def main() -> None:
    clips = int(sys.argv[1]) if sys.argv[1:] else 12
    with scratch() as folder:
        curator, packet = [*CURATOR, "-C", folder / "project"], folder / "ben.zip"
        measure(*CURATOR, "init", folder / "project")
        files = sorted(practice_corpus().glob("??-[0-9].webm"))[:clips]
        for file in files:
            measure(*curator, "add", file, "--language", file.name[:2], "--license", "CC0", "--person", file.stem)
        measure(*curator, "screen")
        for name, skipped in (("packet", ""), ("packet, with no captions", "language")):
            os.environ["CURATOR_SKIP_CHECKS"] = skipped
            took = measure(*curator, "packet", "--for", "ben", packet)
            with open_packet(packet) as opened:
                hours = sum(clip.samples for clip in opened.clips.values()) / RATE / 3600
            figure = f"{took.seconds:.1f} s ({took.cpu_seconds:.1f} s of CPU) and {took.megabytes:.0f} MB"
            report(f"{name}, {len(files)} clips of {hours:.1f} h", figure)
        weight = packet.stat().st_size / 1e6 / hours
        target = f"{MOST_MEGABYTES_AN_HOUR} MB"
        report("packet, an hour of audio", f"{weight:.1f} MB", target, weight <= MOST_MEGABYTES_AN_HOUR)


if __name__ == "__main__":
    main()
