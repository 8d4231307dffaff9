"""Time `packet` with and without captions, weigh it, and time its page: `python -m benchmarks.packet [CLIPS]`."""

import json
import os
import sys
import zipfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.harness import CURATOR, measure, practice_corpus, report, scratch
from benchmarks.review import report_latency
from curator.review.packets.contents import PackedClip
from curator.review.packets.reading import open_packet
from curator.rules.spans import RATE
from tests.review.packets.browser import chromium_path

MOST_MEGABYTES_AN_HOUR = 30

# These run in the page, so that no time includes Playwright's. A timer set in a frame fires once that is painted.
_CLOCK = """
window.painted = (ready) => new Promise((resolve) => {
  const check = () => (ready() ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(check));
  requestAnimationFrame(check);
});
window.usable = painted(() => document.getElementById("clip")?.hidden === false && audio.readyState >= 3);
window.timeNextKey = (opensClip) => {
  const before = facts.textContent;
  const ready = () => !opensClip || (facts.textContent !== before && !audio.paused && audio.readyState >= 3);
  const pressed = new Promise((resolve) => addEventListener("keydown", resolve, { capture: true, once: true }));
  window.took = pressed.then(async ({ timeStamp }) => (await painted(ready)) - timeStamp);
};
"""
_KEYS = ["]", "t", "t", "<", "3", "3", "ArrowRight", "d", "r", "1", "Escape", "a"]


def time_page(packet: Path, rounds: int = 10) -> None:
    """Time the page in headless Chromium, with half the clips judged. The packet needs two clips and no dispute."""
    with open_packet(packet) as opened:
        clips = opened.contents.clips
    with scratch() as folder, sync_playwright() as playwright:
        with zipfile.ZipFile(packet) as archive:
            archive.extractall(folder)
        page = playwright.chromium.launch(executable_path=chromium_path()).new_page()
        page.add_init_script(_CLOCK)
        page.goto(next(folder.glob("*/index.html")).as_uri())
        page.locator("#start").click()
        if len(clips) > 2:
            _judge(page, clips[: len(clips) // 2], folder / "saved.json")
        starts, keys, verdicts = [], [], []
        for _ in range(rounds):
            page.reload()
            starts.append(page.evaluate("usable") / 1000)
        for _ in range(rounds):
            keys += [_press(page, key) for key in _KEYS]
            for _ in range(2):
                page.wait_for_timeout(400)  # a clip that has not sounded can't be approved with one key
                verdicts.append(_press(page, "v", opens_clip=True))
                _press(page, "z", opens_clip=True)  # so that a small packet does not run out
    where = f"page of {len(clips):,} clips"
    report_latency(f"{where}: first usable screen", starts, 1)
    report_latency(f"{where}: key to paint", keys, 0.05)
    report_latency(f"{where}: verdict to next clip shown and sounding", verdicts, 0.15)


def _press(page: Page, key: str, opens_clip: bool = False) -> float:
    page.evaluate("(opensClip) => timeNextKey(opensClip)", opens_clip)
    page.keyboard.press(key)
    return page.evaluate("Promise.race([took, new Promise((_, fail) => setTimeout(fail, 30000, 'No clip.'))])") / 1000


def _judge(page: Page, clips: tuple[PackedClip, ...], path: Path) -> None:
    """Judge the first clip, and load a saved file that repeats this scripted verdict on the others."""
    page.evaluate("usable")
    _press(page, "u", opens_clip=True)
    with page.expect_download() as download:
        page.keyboard.press("q")
    saved = json.loads(download.value.path().read_text("utf-8"))
    given = saved["verdicts"][0] | {"decision": "valid"}
    saved["verdicts"] = [given | {"uid": clip.id, "clip_id": clip.id, "audio_sha256": clip.sha256} for clip in clips]
    path.write_text(json.dumps(saved), "utf-8")
    page.locator("#load-file").set_input_files(path)
    page.get_by_text("Your saved answers are back").wait_for()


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
        time_page(packet)


if __name__ == "__main__":
    main()
