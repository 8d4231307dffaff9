import pytest

from tests.support import put_clip


@pytest.fixture
def groups(root, cli):
    for name in "abcd":
        put_clip(root, name, person=name)

    def groups():
        by_person = {}
        for clip in cli("list", "--json").json_lines():
            by_person[clip["person"]] = by_person.get(clip["person"], "") + clip["name"]
        return sorted(by_person.values())

    return groups


@pytest.mark.parametrize(
    ("merges", "person", "left"),
    [
        ("a b, c a", "a", "ab c d"),
        ("a b, c b", "a", "ab c d"),
        ("a b, c a", "c", "ab c d"),
        ("c a, a b", "a", "ab c d"),
        ("a b, a c", "b", "ac b d"),
        ("a b c", "a", "a b c d"),
        ("a b c", "c", "ab c d"),
        ("a b, c d, b d", "c", "ab cd"),
    ],
)
def test_unmerging_leaves_the_other_merges(cli, groups, merges, person, left):
    for merge in merges.split(", "):
        cli("people", "merge", *merge.split())
    cli("people", "unmerge", person)
    assert groups() == left.split()


def test_a_new_speaker_is_not_filed_under_someones_former_name(root, cli, groups):
    cli("people", "name", "a", "Speaker 1")
    put_clip(root, "e", person="a")
    assert groups() == list("abcde")


def test_the_namesake_of_a_withdrawn_person_comes_in_on_purpose(root, cli, groups):
    cli("withdraw", "a", "--yes")
    assert "people add A" in cli("people", "assign", "A", "b", status=1).err
    cli("people", "add", "A")
    cli("people", "assign", "A", "b", "c")
    assert groups() == ["bc", "d"]
    assert "already called" in cli("people", "add", "a", status=1).err


def test_a_name_typed_in_another_encoding_is_refused(cli):
    assert "Set the terminal to UTF-8" in cli("people", "add", "Ren\udce9e", status=1).err
