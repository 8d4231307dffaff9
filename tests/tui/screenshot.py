"""Take the README's picture of the review screen, on generated audio: `python -m tests.tui.screenshot`."""

import asyncio
import os
import re
import tempfile
from pathlib import Path

import numpy as np

from curator.audio import wav
from curator.audio.convert import convert
from curator.demo.synthesis import SoundSpec, recording
from curator.project import ProjectFolder
from curator.screening.stage import screen
from tests.support import put_clip
from tests.tui.driver import review_app, using

PICTURE = Path(__file__).parents[2] / "docs" / "review.svg"
CLIPS = {
    "[ASMR] Lecture chuchotée (generated)": [
        SoundSpec("lecture", "fr", 120, "music", (0, 35)),
        SoundSpec("conte", "fr", 150, "voiced", (20, 45)),
        SoundSpec("histoire", "fr", 210, "music", (110, 150)),
    ],
    "Whispered ramble (generated)": [SoundSpec("ramble", "en", 130)],
    "ASMR susurros (generated)": [SoundSpec("susurros", "es", 130, "voiced")],
}


async def open_clip(user, language):
    while not user.app.main.session.open or user.app.main.session.open.info.language != language:
        await user.press("s")


async def take(root):
    async with using(*review_app(root), (132, 41)) as user:
        for language, keys in (("en", ["v"]), ("es", ["4", "i"])):
            await open_clip(user, language)
            await user.listen(1)
            await user.press(*keys)
        await open_clip(user, "fr")
        await user.press("a")
        await user.listen(18)
        return user.app.export_screenshot(simplify=True)


def decoded(recipe, folder):
    (folder / "source.webm").write_bytes(recording(recipe))
    length = convert(folder / "source.webm", folder / "source.wav").samples
    return wav.read_span(folder / "source.wav", 0, length)


def self_contained(svg):
    """Drop the remote fonts, and the clipping that makes up half of the file."""
    svg = re.sub(r"@font-face \{.*?\}|<defs>.*?</defs>|<!--.*?-->", "", svg, flags=re.DOTALL)
    svg = re.sub(r' (clip-path|shape-rendering)="[^"]*"', "", svg)
    svg = re.sub(r"terminal-\d+-", "", svg).replace("Fira Code", "Menlo, DejaVu Sans Mono, Consolas")
    svg = svg.replace("font-size: 20px", "font-size: 20.26px")  # fills the cells where textLength is ignored
    return re.sub(r"\n\s+", "\n", svg).replace("<svg ", '<svg xml:space="preserve" shape-rendering="crispEdges" ', 1)


if __name__ == "__main__":
    os.environ["COLORTERM"] = "truecolor"
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        ProjectFolder.create(root)
        for title, recipes in CLIPS.items():
            samples, first = np.concatenate([decoded(recipe, root) for recipe in recipes]), recipes[0]
            put_clip(root, f"{first.name}.webm", first.language, first.name, samples, title=title, creator="espeak-ng")
        screen(ProjectFolder(root))
        PICTURE.write_text(self_contained(asyncio.run(take(root))), "utf-8")
