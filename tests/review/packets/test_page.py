"""The packet's page in real Chromium, opened from a folder."""

import json
import random
import shutil
from dataclasses import asdict

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from curator.errors import CuratorError
from curator.project import ProjectFolder
from curator.review import audition, cuts
from curator.review.assignment import Marks
from curator.review.packets import writing
from curator.review.packets.assignment import packet_assignment
from curator.review.presentation import present
from curator.review.session import ReviewSession
from curator.review.times import parse_spans
from curator.rules import spans
from curator.rules.spans import RATE
from curator.tui.review_screen import ReviewScreen
from tests.review.fakes import approve, clip_row, cut_out, screened_clip, start_review, stored_verdicts, untidy_clip
from tests.review.packets.browser import Tab, chromium_path, in_seconds
from tests.review.packets.support import answer, members_of
from tests.review.test_cuts import PROPOSED
from tests.support import edit_settings, judge, noise

NO_SOUND = "HTMLMediaElement.prototype.play = () => Promise.reject(new Error('not allowed'))"
MARKUP = '</script><img src=x onerror="boom()"> &amp; 囁き'


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path())


@pytest.fixture
def send(browser, cli, tmp_path):
    """Write a packet and unzip it. An error in the page, or a request beyond the folder, fails the test."""
    problems = []
    with browser.new_context(offline=True, viewport={"width": 1280, "height": 800}) as context:

        def send(name="ben"):
            cli("packet", "--for", name, tmp_path / f"{name}.zip")
            return Tab(context, tmp_path / f"{name}.zip", problems)

        yield send
    assert not problems


def verdict_of(root, auditor):
    return [verdict for verdict in stored_verdicts(root) if verdict.auditor == auditor][-1]


def test_one_key_in_the_page_and_one_in_the_terminal_approve_the_proposal(root, send, bring_back):
    clip = untidy_clip(root)
    session = start_review(root, "ana")
    excerpts = audition.follow(session.open.presentation.plan, session.open.kept, 200 * RATE)
    approve(session)
    tab = send().start()
    tab.shows("#now", f" of {len(excerpts)}")
    tab.press("v")
    tab.shows("#finished", "All done")
    tab.save()
    bring_back()
    ana, ben = verdict_of(root, "ana"), verdict_of(root, "ben")
    assert clip_row(root, clip).approved == ana.proposed == ben.proposed
    assert (ben.sampled, ben.assisted, ben.origin) == (ana.sampled, True, "packet")
    assert abs(ben.heard[0][0] - excerpts[0].start) < RATE // 100 and ben.seconds_taken > 0


def test_only_what_was_played_counts_as_heard_on_a_clip_that_opens_by_itself(root, send):
    for name in ("a.wav", "b.wav"):
        untidy_clip(root, name)
    tab = send().start()
    tab.press("u")
    tab.shows("#facts", "Clip 2")
    tab.listen().press("u")
    for verdict in tab.save()["verdicts"]:
        assert 0.2 * RATE < spans.total_samples(verdict["heard"]) <= (verdict["seconds_taken"] + 0.5) * RATE


def test_dragged_and_typed_cuts_outlast_the_tab_and_come_back(root, send, bring_back):
    untidy_clip(root)
    tab = send().start()
    tab.drag(70, 60, 200)  # the end of a kept region
    tab.drag(170, 180, 200)  # a selection
    tab.page.get_by_role("button", name="Cut 2:").click()
    tab.page.locator("#cuts li", has_text="no speech").get_by_role("button", name="Restore").click()
    tab.press("x")
    tab.enter("2:00")
    tab.shows("#question", "a start and a later end")
    tab.page.locator("#question-input").fill("")
    tab.enter("1:40-1:42, ３:１５-end")
    tab.press("l")
    tab.enter("ukrain")
    tab.press("n")
    tab.page.keyboard.type("v is typed, and the tab closed")
    tab.page.close(run_before_unload=True)
    tab.open().shows("#language", "Ukrainian")
    tab.press("v")
    tab.shows("#finished", "All done")
    tab.page.reload()
    tab.shows("#save", "1 new")
    tab.save()
    bring_back()
    verdict = verdict_of(root, "ben")
    assert np.allclose(in_seconds(verdict.excluded), [[0, 30], [60, 90], [100, 102], [170, 180], [195, 200]], atol=0.4)
    assert (verdict.language, verdict.note) == ("uk", "v is typed, and the tab closed")


def test_the_terminals_keys_make_the_same_cuts(root, send):
    untidy_clip(root)
    tab = send().start()
    tab.press("]", "]", "t", "]", "<", "<", "e", ">", "j", "d", "t", "z")
    tab.shows("#message", "Undid")
    listed = cuts.toggle(start_review(root, "ana").open.cuts, 1)
    for edge, position in (("start", 69 * RATE), ("end", 90 * RATE + cuts.NUDGE)):
        listed = cuts.move_edge(listed, 2, edge, position, 200 * RATE)
    (draft,) = tab.save()["drafts"].values()
    assert Marks(**draft).excluded == cuts.excluded(listed)

    in_the_page = tab.page.evaluate("keyTable({}, {}, {}).flatMap((line) => Object.keys(line[2]))")
    in_the_terminal = {key for binding in ReviewScreen.BINDINGS for key in binding.key.split(",")}
    assert {key for key in in_the_page if len(key) == 1 and key.isalpha()} == {
        key for key in in_the_terminal if len(key) == 1 and key.isalpha()
    }


def test_a_second_keep_that_overlaps_the_first_adds_to_it_even_after_an_undo(root, send):
    untidy_clip(root)
    tab, listed = send().start(), start_review(root, "ana").open.cuts
    for typed in ("0:40-1:40", "0:50-0:55", "1:00-2:00"):
        tab.press("k")
        tab.enter(typed)
        if typed == "0:50-0:55":
            tab.press("z")
        else:
            listed = cuts.keep_only(listed, parse_spans(typed, 200 * RATE), 200 * RATE)
    (draft,) = tab.save()["drafts"].values()
    assert Marks(**draft).excluded == cuts.excluded(listed)
    assert in_seconds(draft["excluded"]) == [[0, 40], [70, 90], [120, 200]]


def test_any_edits_give_the_same_list_of_cuts_as_in_python(root, send):
    screened_clip(root, "a.wav")
    draw, calls, expected = random.Random(0), [], []
    for _ in range(100):
        listed = PROPOSED
        for kind in draw.choices(["add", "keepOnly", "keepOnly", "toggle", "start", "end", "of"], k=8):
            before, index = [asdict(cut) for cut in listed], draw.randrange(len(listed))
            chosen = [tuple(sorted(draw.sample(range(101), 2))) for _ in range(draw.randint(1, 2))]
            if kind == "add":
                call, listed = [kind, before, chosen], cuts.add(listed, chosen)
            elif kind == "keepOnly":
                call, listed = [kind, before, chosen, 100], cuts.keep_only(listed, chosen, 100)
            elif kind == "toggle":
                call, listed = [kind, before, index], cuts.toggle(listed, index)
            elif kind == "of":
                call = [kind, cuts.excluded(listed), [asdict(cut) for cut in PROPOSED]]
                listed = cuts.listed(call[1], PROPOSED)
            else:
                call = ["moveEdge", before, kind, before[index][kind], chosen[0][0]]
                try:
                    listed = cuts.move_edge(listed, index, kind, chosen[0][0], 100)
                except CuratorError:
                    continue
            calls.append(call)
            expected.append([asdict(cut) for cut in listed])
            listed = listed or PROPOSED
    edit = "([kind, cuts, first, ...rest]) => CutList[kind](cuts, kind === 'toggle' ? cuts[first] : first, ...rest)"
    page = send().open().page
    edited = page.evaluate(f"(calls) => JSON.stringify(JSON.parse(calls).map({edit}))", json.dumps(calls))
    assert json.loads(edited) == expected

    # Only a drag can cross a whole cut.
    dragged = page.evaluate("(cuts) => CutList.moveEdge(cuts, 'start', 0, 15)", [asdict(cut) for cut in PROPOSED])
    assert [(cut["start"], cut["applied"]) for cut in dragged] == [(0, False), (15, True), (50, True)]


def test_the_page_trims_the_audition_and_reads_times_as_python_does(root, send):
    screened_clip(root, "a.wav")
    page, draw, samples = send().open().page, random.Random(0), 600 * RATE
    rules = {"excerpts": audition.EXCERPTS, "shortest": audition.SHORTEST}

    def some_spans():
        edges = sorted(draw.sample(range(samples), 2 * draw.randrange(12)))
        return list(zip(edges[::2], edges[1::2], strict=True))

    for seed in range(20):
        proposed = some_spans()
        plan = present(samples, str(seed), None, proposed).plan
        for kept in (proposed, spans.subtract(proposed, some_spans()[:2]), spans.union(proposed + some_spans()[:2])):
            given = json.dumps([[asdict(each) for each in plan], kept, samples, rules])
            followed = page.evaluate("(given) => follow(...JSON.parse(given))", given)
            expected = audition.follow(plan, kept, samples)
            assert [(each["start"], each["end"]) for each in followed] == [each.span for each in expected]
    for typed in ("1:30-2:00", "start-10; 9:00.5 to end", "0:00:05–10:00", "１:００～２:００", "9:59.5-9:59.95"):
        ranges = page.evaluate("([typed, samples]) => union(parseSpans(typed, samples))", [typed, samples])
        assert list(map(tuple, ranges)) == spans.union(parse_spans(typed, samples))


def test_verdicts_by_button_and_by_any_keyboard_with_undo(root, packet, send, bring_back):
    tab = send().start()
    tab.page.locator("#criteria label", has_text="A single speaker").click()
    tab.page.locator("#valid").click()
    tab.shows("#message", "You answered “No”")
    tab.page.locator("#invalid").click()
    tab.shows("#facts", "Clip 2")
    tab.press("b")
    tab.shows("#message", "B does nothing")
    for key in ({"key": "ㅕ", "code": "KeyU"}, {"key": "Ｚ", "code": "KeyZ"}):
        shown = tab.page.locator("#facts").inner_text()
        tab.page.locator("body").dispatch_event("keydown", key)
        expect(tab.page.locator("#facts")).not_to_have_text(shown)
    tab.shows("#progress-text", "1 of 3")
    tab.listen().page.keyboard.down("V")
    tab.shows("#facts", "Clip 3")
    tab.listen().page.keyboard.down("V")  # it is being held
    tab.page.keyboard.up("V")
    tab.press("s")
    tab.shows("#finished", "you skipped 1")
    tab.save()
    bring_back()
    given = [(each.decision, each.failed) for each in stored_verdicts(root) if each.auditor == "ben"]
    assert sorted(given) == [("invalid", ("single",)), ("undo", ()), ("unsure", ()), ("valid", ())]
    assert sorted(clip_row(root, each.clip_id).state for each in stored_verdicts(root)[:3]) == [
        "accepted",
        "disputed",
        "pending",
    ]


def test_an_unheard_clip_asks_first_and_a_missing_recording_cannot_be_judged(packet, send):
    tab = send()
    tab.context.add_init_script(NO_SOUND)
    tab.open().page.locator("#start").click()
    tab.shows("#facts", "Clip 1")
    tab.press("v")
    tab.shows("#question", "haven't heard any")
    for recording in tab.folder.glob("files/clips/*.mp3"):
        recording.unlink()
    tab.press("y")
    tab.shows("#audio-fault", "missing or damaged")
    expect(tab.page.locator("#audio-fault")).to_be_visible()
    tab.press("u")
    tab.shows("#message", "can't be judged")
    assert [verdict["heard"] for verdict in tab.save()["verdicts"]] == [[]]


def test_each_signs_a_dispute_for_themselves_and_text_stays_text(root, send, bring_back, tmp_path):
    clip = screened_clip(root, "a.wav", samples=noise(8, "a"), title=MARKUP, creator=MARKUP)
    judge(root, clip, "ana", excluded=((0, RATE),), language="fr")
    judge(root, clip, "ben", note=MARKUP)
    for name in ("ben", "ana"):
        tab = send(name)
        if name == "ana":  # she signs without listening again
            tab.context.add_init_script(NO_SOUND)
        tab.open().page.locator("#start").click()
        for selector in ("#title", "#facts", "#sides"):
            tab.shows(selector, MARKUP)
        tab.press("]", "t")
        tab.shows("#message", "stays cut")
        if name == "ben":
            tab.listen().press("x")
            tab.enter("7-end")
            tab.press("v")
            tab.shows("#message", "choose one")
            tab.press("l")
            tab.enter("fr")
            tab.press("v")
        else:
            tab.shows("#sides", "ben has signed to accept")
            tab.press("v", "Enter")
        tab.enter(MARKUP)
        tab.shows("#finished", "All done")
        tab.save()
        assert clip_row(root, clip).state == "disputed"
        assert "1 signature" in bring_back(tmp_path / f"{name}.verdicts.json", name)
        assert not tab.page.locator("img").count()
    settled = clip_row(root, clip)
    assert (settled.state, settled.language, settled.approved) == ("accepted", "fr", ((RATE, 7 * RATE),))


def test_work_goes_on_from_a_saved_file_in_two_tabs_and_under_new_criteria(root, packet, send, tmp_path):
    answer(packet, "valid")
    tab = send().open()
    (tmp_path / "other.json").write_text('{"kind": "asmr-curator verdicts", "project": "another", "auditor": "ben"}')
    for name, said in (("other.json", "not a file that you saved"), ("ben.verdicts.json", "are back")):
        tab.page.locator("#load-file").set_input_files(tmp_path / name)
        tab.shows("#message", said)
    tab.shows("#facts", "Clip 2")
    second = Tab(tab.context, packet, tab.problems).open()
    second.shows("#facts", "Clip 2")
    second.press("s")
    second.shows("#facts", "Clip 3")
    second.press("u")
    tab.press("x")
    tab.enter("0-1")
    tab.press("1", "i")
    tab.shows("#progress-text", "3 of 3")
    assert sorted(each["decision"] for each in tab.save()["verdicts"]) == ["invalid", "unsure", "valid"]

    edit_settings(root, "version = 1", "version = 2")
    tab = send().open()
    tab.shows("#progress-text", "0 of 3")
    tab.press("s")
    tab.shows("#cuts", "0:00–0:01")


@pytest.mark.parametrize("state", ["draft", "verdict", "reopened verdict", "verdict in both"])
def test_cuts_from_a_saved_file_join_those_of_another_browser(root, send, tmp_path, state):
    untidy_clip(root)
    tab = send()
    with packet_assignment(tab.packet, "ben") as assignment:
        session = ReviewSession(assignment)
        session.advance()
        session.set_cuts("the restoring", cuts.toggle(session.open.cuts, 3))
        cut_out(session, (100 * RATE, 110 * RATE))
        if state != "draft":
            approve(session)
    if state == "reopened verdict":
        edit_settings(root, "version = 1", "version = 2")
        tab = send()
    tab.start()
    expected = [[0, 30], [70, 90], [100, 110]]
    if state == "verdict in both":
        tab.press("x")
        tab.enter("3:00-end")
        tab.press("v")
        expected += [[150, 160], [180, 200]]
    tab.page.locator("#load-file").set_input_files(tmp_path / "ben.verdicts.json")
    tab.shows("#message", "are back")
    tab.shows("#app", "0 of 1" if state in ("draft", "reopened verdict") else "All done")
    tab.press("r", "Enter")
    tab.shows("#cuts", "1:40–1:50")
    tab.listen().press("v")
    assert in_seconds(tab.save()["verdicts"][-1]["excluded"]) == expected


def test_a_long_list_of_choices_grows_as_it_is_scrolled(root, send):
    screened_clip(root, "a.wav")
    tab = send().start()
    tab.press("l")
    rows = tab.page.locator("#choices button")
    expect(rows).to_have_count(40)
    rows.last.scroll_into_view_if_needed()
    expect(rows).to_have_count(80)


def test_marks_made_before_there_was_a_proposal_are_added_to_it(root, send, tmp_path):
    clip = screened_clip(root, "a.wav", cuts=[(0, 1, "music")])
    tab = send().open()
    draft = {"language": "fr", "excluded": [[2 * RATE, 3 * RATE]]}
    earlier = {"kind": "asmr-curator verdicts", "format": 1, "project": ProjectFolder(root).id, "auditor": "ben"}
    (tmp_path / "earlier.json").write_text(json.dumps(earlier | {"drafts": {clip_row(root, clip).sha256: draft}}))
    tab.page.locator("#load-file").set_input_files(tmp_path / "earlier.json")
    tab.shows("#language", "French")
    tab.listen().press("v")
    (verdict,) = tab.save()["verdicts"]
    assert (in_seconds(verdict["excluded"]), in_seconds(verdict["proposed"])) == ([[0, 1], [2, 3]], [[1, 3]])


def test_where_nothing_can_be_stored_it_says_so_and_still_saves(packet, send):
    tab = send()
    tab.context.add_init_script(
        "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }"
    )
    tab.start().press("v")
    expect(tab.page.locator("#storage-warning")).to_be_visible()
    assert len(tab.save()["verdicts"]) == 1


def test_it_fits_a_phone_shows_captions_and_says_when_it_was_not_unzipped(root, cli, send, monkeypatch):
    class Captioner:
        def captions(self, read, excerpts, language):
            return [(span, f"{MARKUP} in {language}") for span in excerpts]

    monkeypatch.setattr(writing, "find_captioner", lambda lanes: Captioner())
    screened_clip(root, "a.wav", title="long" * 40, cuts=[(0, 1, "music")], heard="ja")
    tab = send().start()
    tab.shows("#caption-line", f"{MARKUP} in en machine-made")
    tab.shows("#language-doubt", "heard Japanese")
    expect(tab.page.locator("#too-short")).to_be_hidden()
    tab.press("x")
    tab.enter("2-end")
    expect(tab.page.locator("#too-short")).to_be_visible()
    tab.page.set_viewport_size({"width": 360, "height": 700})
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= 360
    expect(tab.page.locator("#valid")).to_be_in_viewport(ratio=1)
    expect(tab.page.locator("#unzip")).to_be_hidden()

    cli("packet", "--for", "ben", tab.packet, "--no-captions")
    assert b" in en" not in b"".join(text for name, text in members_of(tab.packet).items() if "/clips/" in name)

    shutil.rmtree(tab.folder / "files")
    tab.open().shows("body", "Please unzip")
    expect(tab.page.locator("#app")).to_be_hidden()
