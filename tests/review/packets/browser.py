"""An auditor at the page, in the system's Chromium, with the network off."""

import json
import shutil
import zipfile

from playwright.sync_api import expect

from curator.rules.spans import RATE


def chromium_path():
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    assert path, "The page's tests need Chromium. `make test` installs it."
    return path


class Tab:
    def __init__(self, context, packet, problems):
        self.context, self.packet, self.problems = context, packet, problems
        with zipfile.ZipFile(packet) as archive:
            archive.extractall(packet.parent)
        self.folder = packet.with_suffix("")

    def open(self):
        self.page = page = self.context.new_page()
        page.on("pageerror", lambda error: self.problems.append(error.stack))
        page.on("request", lambda request: request.url.startswith("file:") or self.problems.append(request.url))
        page.goto((self.folder / "index.html").as_uri())
        return self

    def start(self):
        self.open().page.get_by_role("button", name="Start listening").click()
        return self.listen()

    def listen(self, seconds=0.3):
        """Wait until the browser has really played this much of the open clip."""
        played, last = 0, None
        for _ in range(600):
            now = self.page.evaluate("audio.paused ? null : audio.currentTime")
            played, last = played + (now - last if now and last and 0 < now - last < 3 else 0), now
            if played >= seconds:
                return self
            self.page.wait_for_timeout(50)
        raise AssertionError(f"Nothing plays. {self.problems}")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def enter(self, text):
        self.page.keyboard.insert_text(text)
        self.press("Enter")

    def shows(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text, use_inner_text=True, timeout=15_000)

    def drag(self, start, end, seconds):
        """Drag over the whole clip's waveform, from one time to another."""
        box = self.page.locator("#whole").bounding_box()
        x, to, y = *(box["x"] + box["width"] * time / seconds for time in (start, end)), box["y"] + 30
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(to, y, steps=3)
        self.page.mouse.up()

    def save(self):
        with self.page.expect_download() as download:
            self.page.locator("#save").click()
        path = self.packet.with_name(download.value.suggested_filename)
        download.value.save_as(path)
        return json.loads(path.read_text("utf-8"))


def in_seconds(spans):
    return [[round(edge / RATE, 1) for edge in span] for span in spans]
