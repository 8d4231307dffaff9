from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from curator.rules.consensus import Outcome, Signature, State, decide, dispute_id
from curator.rules.spans import RATE
from curator.rules.verdicts import Decision, Verdict, standing, would_revise

SAMPLES = 200 * RATE


class Clip:
    def __init__(self, *answers):
        self.rubric = {"female": 1, "clean": 1}
        self.history, self.signatures = [], []
        for answer in answers:
            self.judge(*answer.split())

    @property
    def chains(self):
        return standing(self.history, "hash", self.rubric)

    @property
    def outcome(self):
        return decide(self.chains, self.signatures, SAMPLES, 120)

    @property
    def state(self):
        return self.outcome.state

    def judge(self, auditor, decision, language="fr", **details):
        details |= {"revised": would_revise(self.chains, auditor), "given_at": f"{len(self.history):03}"}
        bound = {"clip_id": "c", "audio_sha256": "hash", "rubric": dict(self.rubric), "language": language}
        self.history.append(Verdict(auditor=auditor, decision=Decision(decision), **bound, **details))
        return self

    def sign(self, signer, accept=True, language="fr"):
        dispute = dispute_id(self.chains)
        self.signatures.append(Signature(signer=signer, accept=accept, language=language, reason="r", dispute=dispute))
        return self


def seconds(start, end):
    return ((start * RATE, end * RATE),)


@pytest.mark.parametrize(
    ("answers", "state"),
    [
        ("a valid", "pending"),
        ("a invalid", "pending"),
        ("a valid, a valid", "pending"),
        ("a valid, b unsure", "pending"),
        ("a valid, b valid", "accepted"),
        ("a invalid, a valid, b valid", "accepted"),
        ("a valid, b valid, c unsure", "accepted"),
        ("a invalid, b invalid", "rejected"),
        ("a valid, b invalid", "disputed"),
        ("a valid, b valid it", "disputed"),
        ("a valid, b valid, c invalid", "disputed"),
        ("a valid, b valid, a invalid", "disputed"),
        ("a valid, b invalid, a invalid", "rejected"),
        ("a valid, b invalid, b valid", "disputed"),
        ("a valid, b invalid, b unsure, b valid", "disputed"),
        ("a valid, b valid, b invalid, b valid", "disputed"),
    ],
)
def test_the_table_of_states(answers, state):
    assert Clip(*answers.split(", ")).state == state


def test_both_correcting_the_language_accepts_the_clip_in_it():
    assert Clip("a valid it", "b valid it").outcome.language == "it"


def test_only_what_all_approved_is_kept_and_the_floor_holds_against_signatures():
    clip = Clip().judge("a", "valid", excluded=seconds(0, 70)).judge("b", "valid", excluded=seconds(190, 200))
    assert clip.outcome.approved == seconds(70, 190)
    clip.judge("b", "valid", excluded=seconds(130, 200))
    assert clip.state == clip.sign("c").state == "disputed"


def test_a_revision_lifts_its_authors_own_exclusions_and_nobody_elses():
    clip = Clip().judge("a", "valid", excluded=seconds(0, 5)).judge("b", "valid", excluded=seconds(0, 10))
    assert clip.judge("b", "valid").outcome.approved == seconds(5, 200)


def test_undo_is_free():
    clip = Clip("a valid", "b invalid")
    assert clip.judge("b", "undo", undoes=clip.history[-1].uid).state == "pending"
    assert clip.judge("b", "valid").state == "accepted"


def test_an_auditor_cannot_undo_the_others_verdict():
    clip = Clip("a valid", "b invalid")
    assert clip.judge("a", "undo", undoes=clip.history[-1].uid).state == "disputed"


def test_a_dispute_needs_both_auditors_or_a_third_person():
    def disputed():
        return Clip("a valid", "b invalid")

    assert disputed().sign("a").state == "disputed"
    assert disputed().sign("a").sign("b", language="it").state == "disputed"
    assert disputed().sign("a").sign("b").sign("b", accept=False).state == "disputed"
    assert disputed().sign("a").sign("b").outcome == Outcome(State.ACCEPTED, "fr", seconds(0, 200), adjudicated=True)
    assert disputed().sign("c").state == "accepted"
    assert disputed().sign("c", accept=False).state == "rejected"
    assert disputed().sign("c").judge("b", "invalid").state == "disputed"


def test_changes_to_the_criteria():
    def under(rubric, *failed):
        decision = "invalid" if failed else "valid"
        clip = (
            Clip().judge("a", decision, failed=failed and failed[0]).judge("b", decision, failed=failed and failed[1])
        )
        clip.rubric = rubric
        return clip.state

    assert under({"female": 1, "clean": 2}) == under({"female": 1, "clean": 1, "new": 1}) == "pending"
    assert under({"clean": 1}) == "accepted"
    assert under({"clean": 1}, ("female",), ("clean",)) == under({"clean": 1}, (), ("clean",)) == "pending"
    assert under({"clean": 1}, ("female", "clean"), ("clean",)) == "rejected"
    assert under({"female": 1, "clean": 1, "new": 1}, (), ()) == "rejected"


def test_a_reopened_rejection_does_not_revive_the_verdict_before_it():
    clip = Clip("a valid").judge("a", "invalid", failed=("female",)).judge("b", "valid")
    clip.rubric = {"clean": 1}
    assert clip.state == "pending"


def test_verdicts_on_other_audio_do_not_count():
    clip = Clip("a valid", "b valid")
    clip.history[0] = replace(clip.history[0], audio_sha256="other")
    assert clip.state == "pending"


ANSWERS = st.tuples(st.sampled_from(["valid", "invalid", "unsure"]), st.sampled_from(["fr", "it"]))


@given(st.lists(ANSWERS, max_size=6))
def test_one_auditor_alone_has_no_effect(answers):
    assert Clip(*(f"a {decision} {language}" for decision, language in answers)).outcome == Outcome(State.PENDING)


@given(st.lists(st.tuples(st.sampled_from("abc"), ANSWERS), max_size=10))
def test_no_later_verdicts_accept_a_clip_that_two_failed_to_accept(later):
    clip = Clip("a valid", "b invalid")
    for auditor, answer in later:
        assert clip.judge(auditor, *answer).state != "accepted"


@given(st.permutations(["packet", "table", "other"]), ANSWERS, ANSWERS, ANSWERS)
def test_a_row_and_its_authors_packet_come_to_the_same_in_any_order(order, in_packet, in_table, other):
    def outcome(arrivals):
        clip = Clip()
        for source in arrivals:
            if source == "packet":  # it was given before the rest, and nothing had arrived by then
                clip.judge("b", *in_packet, origin="packet", excluded=seconds(10, 30))
                clip.history[-1] = replace(clip.history[-1], given_at="", revised=False)
            elif source == "table":
                clip.judge("b", in_table[0], origin="table", inherited=("language", "excluded"))
            else:
                clip.judge("a", *other)
        return clip.outcome

    found = outcome(order)
    assert found == outcome(["packet", "other", "table"])
    assert found.approved in ((), (*seconds(0, 10), *seconds(30, 200)))
