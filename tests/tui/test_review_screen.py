import asyncio
import re

import numpy as np
import pytest

from curator.audio.playback import Player
from curator.errors import CuratorError
from curator.project import ProjectFolder
from curator.review.auditors import add_auditor
from curator.rules.spans import RATE
from curator.tui.app import ListeningApp
from curator.tui.review_screen import ReviewScreen
from tests.review.fakes import HandDevice, clip_row, screened_clip, start_review, stored_verdicts
from tests.support import edit_settings, judge, noise
from tests.tui.driver import adjudication_app, in_event_loop, review_app, using

AWKWARD = "[ASMR] [/b] [no talking] 囁き :smile: \x1b[2J\x07$x"
AS_SHOWN = "[ASMR] [/b] [no talking] 囁き :smile: \ufffd[2J\ufffd$x"


@pytest.fixture
def clips(root):
    return [screened_clip(root, f"{number}.wav") for number in range(3)]


@pytest.fixture
def long_clip(root):
    spans = [(0, 40, "whisper"), (40, 50, "voiced"), (60, 100, "whisper")]
    return screened_clip(root, "long.wav", spans, [(80, 90, "music", 0.9)], samples=noise(100, 1))


def said(root):
    return [(verdict.decision, verdict.failed) for verdict in stored_verdicts(root)]


@in_event_loop
async def test_the_footer_is_rebuilt_when_its_keys_change_but_not_for_a_dialog(root, long_clip):
    async with using(*review_app(root)) as user:
        await user.pilot.pause()
        before = list(user.app.main.query("FooterKey"))
        for key in ("n", "escape"):
            await user.press(key)
            await user.pilot.pause()
        assert before and list(user.app.main.query("FooterKey")) == before
        await user.approve()
        await user.pilot.pause()
        assert [key.description for key in user.app.main.query("FooterKey")] == ["undo", "skip", "help", "quit"]


@in_event_loop
async def test_each_kind_of_verdict(root, clips):
    async with using(*review_app(root)) as user:
        await user.press("enter", "3", "v")
        assert "ticked as failed" in user.text
        await user.press("9")
        assert "There is no criterion 9" in user.text
        await user.press("1", "i", "i")
        assert "Which criteria fail?" in user.text
        await user.press("escape", "enter", "u")
        await user.approve()
        assert "Nothing more waits" in user.text
        await user.press("v", "n", "z", "i", "enter")
    assert said(root) == [
        ("invalid", ("female", "clean")),
        ("unsure", ()),
        ("valid", ()),
        ("undo", ()),
        ("invalid", ()),
    ]


@pytest.mark.parametrize("keys", [["v"], ["u"], ["3", "i"], ["i", "enter"]])
@in_event_loop
async def test_a_held_key_judges_one_clip(root, clips, keys):
    async with using(*review_app(root)) as user:
        await user.listen(0.3)
        await user.press(*keys)
        await user.press(keys[-1], every=0.66)
        await user.press(*keys[-1:] * 100, every=0.03)
        assert len(said(root)) == 1
        assert "A held key counts once" in user.text
        await user.listen(0.3)
        await user.press(*keys, every=1)
        assert len(said(root)) == 2


@in_event_loop
async def test_a_note_typed_at_any_speed_fires_no_shortcut(root, clips):
    note = "very quiet? 1 zzz, skip 囁き [b]"
    async with using(*review_app(root)) as user:
        await user.press("n", *note, "enter", every=0.001)
        assert not said(root)
        await user.press("n", "x", "escape")
        await user.approve()
    assert [verdict.note for verdict in stored_verdicts(root)] == [note]


@in_event_loop
async def test_language_spans_and_revisiting(root, long_clip):
    judge(root, long_clip, "ben", language="fr")
    async with using(*review_app(root)) as user:
        await user.press("l", *"fren", "enter", "k", *"0:10-9:00", "enter")
        assert "The clip ends at 1:40" in user.text
        await user.press("escape")
        await user.press("k", *"0:10-1:30", "enter", "g", *"0:40", "enter", "m", "right", "right", "x")
        assert "French, claimed English" in user.text
        assert "Kept     1:10 of 1:40" in user.text
        await user.approve()
        clip = clip_row(root, long_clip)
        assert (clip.language, clip.approved) == ("fr", ((10 * RATE, 40 * RATE), (50 * RATE, 90 * RATE)))
        await user.press("r", *"long", "enter")
        assert "You said valid" in user.text
        assert "accepted" not in user.text
        await user.press("2", "i")
    assert clip_row(root, long_clip).state == "disputed"


@in_event_loop
async def test_moving_about(root, long_clip):
    async with using(*review_app(root)) as user:
        for keys, status in [
            ([], "Playing  1:25 / 1:40  excerpt 1 of 12 · music"),
            (["."], "/ 1:40  excerpt 2 of 12 · voiced speech"),
            (["space"], "Paused   0:4"),
            (["down", "right"], "Paused   0:05 / 1:40  free listening"),
            (["f"], "Playing  0:43"),
            (["f", "p"], "Playing  0:43"),
            (["w"], "Playing  1:00"),
            (["up"], "Paused   1:40"),
            (["space"], "Playing  0:00"),
            (["a", "o"], "Playing  1:25 / 1:40  free listening"),
        ]:
            await user.press(*keys)
            assert status in user.text
        await user.pilot.click("#timeline", offset=(8 + 34, 2))
        await user.settle()
        assert "Playing  0:50" in user.text
        await user.press("a")
        await user.listen(64)
        assert "the audition is over" in user.text
        assert re.search("heard (0:5|1:0)", user.text)


@pytest.mark.parametrize(("typed", "second", "shown"), [("0:02", 2, "0:03"), ("2:59:00", 10_740, "2:59:01")])
@in_event_loop
async def test_the_device_gets_the_samples_that_the_screen_names(root, typed, second, shown):
    source = noise(8, "marker")
    clip = screened_clip(root, "three-hours.wav")
    with ProjectFolder(root).store.path(clip).open("r+b") as audio:  # sparse, so that three hours take no room
        audio.truncate(44 + 2 * 10_800 * RATE)
        audio.seek(44 + 2 * (second - 2) * RATE)
        audio.write(source.tobytes())
    with ProjectFolder(root).writing() as db:
        db.exec_driver_sql(f"UPDATE clips SET samples = {10_800 * RATE}")

    async with using(*review_app(root)) as user:
        await user.press("g", *typed, "enter")
        await user.listen(1)
        assert f"Playing  {shown} / 3:00:00" in user.text
        sound = await user.listen(0.5)
        assert np.corrcoef(sound, source[3 * RATE : 3 * RATE + len(sound)])[0, 1] > 0.99
        await user.press("v")
    assert stored_verdicts(root)[0].heard == ((second * RATE, round((second + 1.5) * RATE)),)


@in_event_loop
async def test_with_no_device_it_says_so_and_nothing_counts_as_heard(root, clips):
    plugged_in = []

    def open_device():
        if not plugged_in:
            raise CuratorError("There is no sound device.", "Connect headphones.")
        return plugged_in[0]

    player = Player(open_device)
    player.connect()
    async with using(ListeningApp(ReviewScreen(start_review(root, "ana"), player)), HandDevice()) as user:
        assert "There is no sound device. Connect headphones. Space tries again." in user.text
        await user.press("u")
        assert stored_verdicts(root)[0].heard == ()
        plugged_in.append(user.device)
        await user.press("space")
        assert (await user.listen(1)).any()
        assert "sound device" not in user.text
        user.device.running = False
        await user.listen(0.1)
        assert "The sound device has stopped" in user.text


@in_event_loop
async def test_a_verdict_that_could_not_be_saved_is_not_shown_as_saved(root, clips):
    async with using(*review_app(root)) as user:
        (root / "catalog.db").write_bytes(b"not a catalog" * 100)
        await user.approve()
        assert "is damaged" in " ".join(user.text.split())
        assert "Saved" not in user.text
        assert "0 answered" in user.text


@in_event_loop
async def test_other_peoples_text_is_shown_as_typed_on_every_screen(root):
    edit_settings(root, "A single speaker", "[b]One[/i] voice")
    clip = screened_clip(root, "[/].wav", title=AWKWARD, creator="[link=x]")
    judge(root, clip, "[/red]", "invalid", note="[/u] \x1b[0m")
    async with using(*review_app(root, "[i]"), (160, 48)) as user:
        assert all(text in user.text for text in ("[ASMR] [/b] [no talking] 囁き", "[link=x]", "[/].wav", "as [i]"))
        assert "[b]One[/i] voice" in user.text
        await user.press("g", *"[/b]", "enter")
        assert "`[/b]` is not a time" in user.text
        await user.press("escape")
        await user.approve()
        assert f"Saved valid: {AS_SHOWN}" in user.text
        await user.press("r")
        assert AS_SHOWN in user.text
    add_auditor(ProjectFolder(root), "cy")
    async with using(*adjudication_app(root, "cy"), (160, 48)) as user:
        assert "[/red] invalid" in user.text
        await user.press("n")
        assert "“[/u] \ufffd[0m”" in user.text
        assert "\x1b" not in user.text


@in_event_loop
async def test_nine_criteria_fit_and_no_size_breaks_it(root, long_clip):
    added = "".join(f'[criteria.c{number}]\ntext = "Rule {number} {"long " * 20}"\n' for number in range(5, 10))
    edit_settings(root, "[youtube]", f"{added}[youtube]")
    async with using(*review_app(root)) as user:
        assert all(text in user.text for text in ("1 [ ] An adult", "9 [ ] Rule 9", "Kept", "q quit"))
        for size in ((10, 4), (31, 15), (120, 24), (500, 60)):
            await user.pilot.resize_terminal(*size)
            await user.press("?", "down", "q", "l", "escape", "right")
        assert "9 [ ] Rule 9" in user.text


@in_event_loop
async def test_adjudicating_on_the_screen(root, long_clip):
    judge(root, long_clip, "ana", note="French, I think", language="fr")
    judge(root, long_clip, "ben", "invalid", failed=("clean",))
    async with using(*adjudication_app(root, "ana")) as user:
        await user.press("v")
        assert "named different languages" in user.text
        await user.press("l", *"fr", "enter", "x", *"1:20-1:30", "enter", "v", "enter")
        assert "needs a reason" in user.text
        await user.press(*"only a jingle", "enter")
        assert "until ben signs the same" in user.text
    async with using(*adjudication_app(root, "ben")) as user:
        assert "ana signed accept" in user.text
        await user.press("v", *"agreed", "enter")
        assert "The clip is accepted" in user.text
    clip = clip_row(root, long_clip)
    assert (clip.language, clip.adjudicated, clip.approved) == ("fr", True, ((0, 80 * RATE), (90 * RATE, 100 * RATE)))


@in_event_loop
async def test_a_tick_says_that_the_criterion_fails(root, long_clip):
    async with using(*review_app(root)) as user:
        assert "tick those that FAIL" in user.text and "FAILS" not in user.text
        await user.press("2")
        assert "2 [x] FAILS: A single speaker" in user.text


@in_event_loop
async def test_a_clip_that_cannot_ship_says_so(root):
    screened_clip(root, "barred.wav", license=None)
    async with using(*review_app(root)) as user:
        assert "can't ship without another licence" in user.text


@pytest.mark.parametrize("yes", ["Y", "v", "enter"])
@in_event_loop
async def test_a_valid_verdict_on_an_unheard_clip_asks_first(root, clips, yes):
    async with using(*review_app(root)) as user:
        await user.press("v")
        assert "Approve it unheard?" in user.text
        await user.press("escape")
        assert not said(root)
        await user.press("v", "v", every=0.1)
        assert not said(root)
        await user.press(yes)
        assert said(root) == [("valid", ())]


@in_event_loop
async def test_keys_work_in_any_input_mode_and_others_say_so(root):
    for number in range(4):
        screened_clip(root, f"{number}.wav")
    async with using(*review_app(root)) as user:
        for key, named in [("b", "The key b does nothing"), ("ж", "Latin keyboard"), ("f5", "The key f5")]:
            await user.press(key)
            assert named in user.text
        await user.press("Ｎ", *"Ｖ。ㅍ", "enter")
        for key in "Vｖㅍ":
            await user.listen(0.3)
            await user.press(key)
        await user.press("２", "I")
    assert said(root) == [*[("valid", ())] * 3, ("invalid", ("single",))]
    assert stored_verdicts(root)[0].note == "Ｖ。ㅍ"


@pytest.mark.parametrize(
    ("typed", "code"), [("wels", "cy"), ("en", "en"), ("français", "fr"), ("deu", "de"), ("aiw", "aiw")]
)
@in_event_loop
async def test_the_picker_takes_any_language(root, typed, code):
    screened_clip(root, "a.wav", language="ja", heard="ko")
    async with using(*review_app(root)) as user:
        assert "hears Korean; l corrects" in user.text
        await user.press("l", *typed, "enter", "u")
    assert stored_verdicts(root)[0].language == code


@in_event_loop
async def test_the_screen_goes_on_while_a_verdict_waits_for_the_catalog(root, clips):
    async with using(*review_app(root)) as user:
        with ProjectFolder(root).writing():
            pressing = asyncio.create_task(user.press("u"))
            while "Waiting for the disk" not in user.text:
                assert not pressing.done()
                await asyncio.sleep(0.02)
            assert "Saved" not in user.text
        await pressing
        assert "Saved unsure" in user.text
