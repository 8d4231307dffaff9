"""The proposal on the screen, and changing it."""

from curator.rules.spans import RATE
from tests.review.fakes import clip_row, screened_clip, stored_verdicts, untidy_clip
from tests.support import edit_settings, judge, noise
from tests.tui.driver import adjudication_app, in_event_loop, review_app, using

PROPOSED = [(30, 70), (90, 150), (160, 200)]
CUT = [(0, 30), (70, 90), (150, 160)]


def seconds(stretches):
    return [(start / RATE, end / RATE) for start, end in stretches]


@in_event_loop
async def test_one_key_from_each_auditor_approves_the_proposal(root):
    clip = untidy_clip(root)
    for auditor in ("ana", "ben"):
        async with using(*review_app(root, auditor)) as user:
            assert "2:20 of 3:20, 4 cuts" in user.text
            assert "1:10.0-1:30.0  a second voice" in user.text
            await user.approve()
    assert seconds(clip_row(root, clip).approved) == PROPOSED
    ana, ben = stored_verdicts(root)
    assert seconds(ana.proposed) == PROPOSED
    assert ana.sampled == ben.sampled and len(ana.sampled) == 5


@in_event_loop
async def test_any_cut_is_restored_and_any_other_trimmed_in_seven_keys(root):
    screened_clip(root, "a.wav", cuts=[(at, at + 4, "voiced") for at in range(5, 145, 10)], samples=noise(150, 1))
    async with using(*review_app(root)) as user:
        await user.press(*"jht", *"jle<")
        assert "The cut ends at 1:58.5" in user.text
        await user.approve()
    excluded = seconds(stored_verdicts(root)[0].excluded)
    assert (len(excluded), (75, 79) in excluded, (115, 118.5) in excluded) == (13, False, True)


@in_event_loop
async def test_stepping_toggling_nudging_and_undoing(root):
    untidy_clip(root)
    async with using(*review_app(root)) as user:
        for keys, shown in [
            ("]", "0:00 / 3:20  free listening · CUT: music"),
            ("]t", "Restored 0:20-0:30, voiced speech. You keep 2:30"),
            (">", "That cut is restored"),
            ("t", "Cut 0:20-0:30"),
            ("]<<", "The cut starts at 1:09.0"),
            (["e", "g", *"1:35", "enter", "h"], "The cut ends at 1:35.0. You keep 2:14"),
            ("z", "1:09.0-1:30.0"),
            ("[[[", "2:30 / 3:20  free listening · CUT: no speech"),
            ("c", "You keep 2:20"),
            ("z", "1:09.0-1:30.0"),
        ]:
            await user.press(*keys)
            assert shown in user.text
    async with using(*review_app(root)) as user:
        await user.press("u")
    assert seconds(stored_verdicts(root)[0].excluded) == [(0, 30), (69, 90), (150, 160)]


@in_event_loop
async def test_an_excerpt_of_a_cut_says_that_it_is_cut_and_one_key_restores_it(root):
    untidy_clip(root)
    async with using(*review_app(root)) as user:
        await user.press(*"." * [each.kind for each in user.app.main.transport.excerpts].index("cut"))
        assert "CUT: a second voice" in user.text and "t restores it" in user.text
        await user.press("t")
        assert "Playing  1:17" in user.text and "CUT" not in user.text
        await user.approve()
    assert seconds(stored_verdicts(root)[0].excluded) == [(0, 30), (150, 160)]


@in_event_loop
async def test_several_ranges_a_second_keep_and_the_audition_that_follows(root):
    untidy_clip(root)
    async with using(*review_app(root)) as user:
        await user.press("k", *"0:25-1:00", "enter", "k", *"2:50-end", "enter")
        await user.press("x", *"0:40-0:45, 2:55-3:00", "enter", "a")
        await user.listen(70)
        assert "the audition is over" in user.text
        await user.press("v")
    (verdict,) = stored_verdicts(root)
    assert seconds(verdict.excluded) == [(0, 30), (40, 45), (60, 170), (175, 180)]
    assert verdict.heard
    assert not any(start < to and since < end for start, end in verdict.heard for since, to in verdict.excluded)


@in_event_loop
async def test_x_on_a_flag_cuts_exactly_that_flag(root):
    screened_clip(root, "a.wav", flags=[(40.32, 40.96, "clipping", 0.9)], samples=noise(100, 1))
    async with using(*review_app(root)) as user:
        await user.press("f", "x")
        assert "Enter alone cuts this flag, clipping" in " ".join(user.text.replace("│", "").split())
        await user.press("enter", "u")
    assert seconds(stored_verdicts(root)[0].excluded) == [(40.32, 40.96)]


@in_event_loop
async def test_the_lanes_zoom_and_a_click_lands_where_they_say(root):
    untidy_clip(root)
    async with using(*review_app(root)) as user:
        await user.press("g", *"1:10", "enter", "d", "d")
        assert "The lanes show 0:15" in user.text
        assert f"Kept    {'━' * 28}{'X' * 40}" in user.text  # from 1:03.75 on, in 68 columns
        await user.pilot.click("#timeline", offset=(8 + 51, 2))
        await user.settle()
        assert "Playing  1:15" in user.text


@in_event_loop
async def test_unassisted_shows_nothing_of_the_machines_and_approves_the_whole_clip(root):
    untidy_clip(root, heard="fr")
    async with using(*review_app(root)) as user:  # a skip leaves a draft that was made under the proposal
        await user.listen(1)
        await user.press("s")
    async with using(*review_app(root, assisted=False), (160, 48)) as user:
        await user.press("f")
        assert "No hints are shown" in user.text
        hints = ("voiced", "· music", "MM", "▇", "at random", "xx", "second voice", "French", "caption")
        assert [hint for hint in hints if hint in user.text] == []
        await user.approve()
    (verdict,) = stored_verdicts(root)
    assert (verdict.proposed, verdict.excluded) == (None, ())


@in_event_loop
async def test_the_setting_gives_the_papers_whole_clips_with_hints(root):
    untidy_clip(root)
    edit_settings(root, "propose_cuts = true", "propose_cuts = false")
    async with using(*review_app(root)) as user:
        assert "▇" in user.text and "Length   3:20" in user.text
        await user.approve()
    (verdict,) = stored_verdicts(root)
    assert (verdict.proposed, verdict.excluded, verdict.assisted) == (None, (), True)


@in_event_loop
async def test_an_exclusion_is_lifted_on_an_accepted_clip(root):
    clip = untidy_clip(root)
    judge(root, clip, "ben")
    judge(root, clip, "ana", excluded=((0, 50 * RATE),))
    async with using(*review_app(root)) as user:
        await user.press("r", "enter")
        assert "2:30 of 3:20, 1 cut" in user.text  # what she approved, and not today's proposal
        await user.press("c")
        assert "Length   3:20" in user.text
    assert seconds(clip_row(root, clip).approved) == [(0, 200)]


@in_event_loop
async def test_an_adjudicator_sees_the_changes_and_cannot_restore_an_auditors_cut(root):
    clip = untidy_clip(root)
    for auditor, keys in (("ana", "]]]t2i"), ("ben", "vy")):
        async with using(*review_app(root, auditor)) as user:
            await user.press(*keys)
    async with using(*adjudication_app(root, "ben"), (160, 48)) as user:
        await user.press("n")
        assert "restored 1:10-1:30" in user.text
        await user.press("escape", "]", "t")
        assert "another signer cut stays cut" in user.text
        await user.press("[", "<", "v", *"fine", "enter")
    async with using(*adjudication_app(root, "ana")) as user:
        await user.press("v", *"agreed", "enter")
    assert seconds(clip_row(root, clip).approved) == [(30, 70), (90, 149.5), (160, 200)]
