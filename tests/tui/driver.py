"""Drive the real screens, with key times and a sound device that the test controls."""

import asyncio
from contextlib import asynccontextmanager
from functools import wraps

from textual import events
from textual.keys import _character_to_key

from curator.project import ProjectFolder
from curator.review.adjudication import open_disputes
from curator.review.adjudication_session import AdjudicationSession
from curator.tui.adjudication_screen import AdjudicationScreen
from curator.tui.app import ListeningApp
from curator.tui.review_screen import ReviewScreen
from tests.review.fakes import connected_player, start_review


def in_event_loop(test):
    @wraps(test)
    def run(*arguments, **fixtures):
        asyncio.run(test(*arguments, **fixtures))

    return run


class User:
    def __init__(self, pilot, device):
        self.pilot, self.app, self.device = pilot, pilot.app, device
        self._time = 0

    async def press(self, *keys, every=2.0):
        """Send the keys in one burst, as if they came this many seconds apart."""
        for key in keys:
            event = events.Key(_character_to_key(key), key) if len(key) == 1 else events.Key(key, None)
            event.time = self._time = self._time + every
            self.app.post_message(event)
        await self.settle()

    async def listen(self, seconds):
        sound = self.device.pull(seconds)
        self.app.main.follow_playhead()
        await self.settle()
        return sound

    async def approve(self):
        await self.listen(0.3)
        await self.press("v")

    async def settle(self):
        keys_done = asyncio.Event()
        self.app.call_later(keys_done.set)  # it waits in the keys' own queue
        await keys_done.wait()
        for _ in range(3):  # the layout that they cause, and the repaint that it causes
            await self.pilot.pause(0)

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())


def review_app(root, auditor="ana", captions=None, **options):
    player, device = connected_player()
    return ListeningApp(ReviewScreen(start_review(root, auditor, **options), player, captions)), device


def adjudication_app(root, signer):
    project, (player, device) = ProjectFolder(root), connected_player()
    session = AdjudicationSession(project, signer, [each.clip.info.id for each in open_disputes(project, signer)])
    session.move()
    return ListeningApp(AdjudicationScreen(session, player)), device


@asynccontextmanager
async def using(app, device, size=(80, 24)):
    async with app.run_test(size=size) as pilot:
        user = User(pilot, device)
        await user.settle()
        yield user
