import asyncio
import threading

from curator.review.captions import Caption, Captions
from tests.review.fakes import untidy_clip
from tests.support import noise
from tests.tui.driver import in_event_loop, review_app, using


async def shown(user, text):
    async with asyncio.timeout(30):
        while text not in user.text:
            await asyncio.sleep(0.02)


@in_event_loop
async def test_a_caption_is_of_the_playing_excerpt_and_holds_up_no_key(root):
    untidy_clip(root, language="fr")
    source, may_answer = noise(200, "untidy.wav").tobytes(), threading.Event()

    def write(sound, language):
        may_answer.wait()
        return Caption(f"[b]{language} from {source.index(sound.tobytes()) // 2} {'and so on ' * 6}to the end")

    async with using(*review_app(root, captions=Captions(write))) as user:
        await user.press(".")
        assert "excerpt 2 of 12" in user.text and "Machine caption  …" in user.text
        may_answer.set()
        await shown(user, f"Machine caption  [b]fr from {user.app.main.transport.excerpt.start}")
        await user.listen(4)
        assert "to the end" in user.text
        await user.press("o")
        assert "Machine caption" not in user.text


@in_event_loop
async def test_a_model_that_fails_costs_only_the_captions(root):
    def write(sound, language):
        raise RuntimeError("out of memory")

    untidy_clip(root)
    async with using(*review_app(root, captions=Captions(write))) as user:
        await shown(user, "none: out of memory")
        await user.approve()
        assert "Saved valid" in user.text
