from curator.project import ProjectFolder
from curator.review.auditors import add_auditor
from curator.review.queue import QueueEntry, plan_queue
from tests.review.fakes import approve, screened_clip, start_review
from tests.support import edit_settings, judge


def entry(name, person=None, accepted=False, seconds=600, whisper=300):
    return QueueEntry(name, name[:2], person or name, accepted, seconds, whisper)


def test_the_thinnest_language_goes_first_until_it_has_caught_up():
    entries = [entry("en1", accepted=True), entry("en2", accepted=True), entry("en3", whisper=590)]
    assert plan_queue([*entries, entry("fr1"), entry("fr2"), entry("fr3")], {}, 120) == ["fr1", "fr2", "en3", "fr3"]


def test_new_people_come_before_second_clips():
    entries = [entry("fr0", "known", accepted=True), entry("fr1", "known", whisper=590)]
    entries += [entry("fr2", "new", whisper=500), entry("fr3", "new", whisper=400), entry("fr4", whisper=200)]
    assert plan_queue(entries, {}, 120) == ["fr2", "fr4", "fr1", "fr3"]


def test_likely_whisper_comes_first_and_a_clip_under_the_floor_last():
    entries = [entry("ja1", seconds=100, whisper=100), entry("en1", whisper=0), entry("en2", seconds=130, whisper=100)]
    assert plan_queue([*entries, entry("en3", whisper=130)], {}, 120) == ["en3", "en2", "en1", "ja1"]


def test_what_another_answered_comes_first_even_during_the_session(root):
    for number in range(5):
        screened_clip(root, f"{number}.wav")
    usual = start_review(root, "ben").queue
    judge(root, usual[3], "ana", "unsure")
    session = start_review(root, "ben")
    assert session.queue == [usual[3], *usual[:3], usual[4]]
    judge(root, usual[4], "ana", "invalid")
    approve(session)
    assert session.open.info.id == usual[4]


def test_it_holds_only_what_this_auditor_can_still_add_to(root):
    decided, own, unsure, fresh = (screened_clip(root, f"{number}.wav") for number in range(4))
    for name in ("ana", "ben", "cy"):
        add_auditor(ProjectFolder(root), name)
    french = screened_clip(root, "french.wav", language="fr")
    for clip, auditor, decision in [(decided, "ana", "valid"), (decided, "cy", "invalid"), (own, "ben", "valid")]:
        judge(root, clip, auditor, decision)
    judge(root, unsure, "ben", "unsure")
    judge(root, unsure, "ana")
    assert start_review(root, "ben").queue == [french, fresh, unsure]
    assert start_review(root, "ben", languages=["fr"]).queue == [french]


def test_a_clip_that_cannot_ship_comes_last_until_its_licence_is_allowed(root):
    barred = screened_clip(root, "barred.wav", language="fr", person="a", license="CC-BY-NC-4.0")
    first = screened_clip(root, "1.wav", person="b")
    screened_clip(root, "2.wav", person="b")
    assert start_review(root, "ben").queue[-1] == barred
    judge(root, first, "ben")
    edit_settings(root, "extra_licenses = []", 'extra_licenses = ["CC BY-NC"]')
    assert start_review(root, "ben").queue[0] == barred


def test_a_person_who_cannot_ship_does_not_fill_their_language():
    barred = QueueEntry("en0", "en", "en0", True, 600, 300, may_ship=False)
    assert plan_queue([barred, entry("en1", whisper=590), entry("fr1")], {}, 120) == ["en1", "fr1"]
