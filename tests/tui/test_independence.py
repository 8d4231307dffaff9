"""Two projects that differ only in ana's verdicts must look the same to ben until he decides."""

import asyncio
import shutil

import pytest

from curator.files import shipped_folder
from curator.project import ProjectFolder
from curator.review import cuts
from curator.rules.spans import RATE
from tests.review.fakes import approve, cut_out, measured, screened_clip, start_review, untidy_clip
from tests.support import edit_settings, judge, put_screening
from tests.tui.driver import review_app, using

WHOLE, FIRST_SECOND = ((0, 3 * RATE),), ((0, RATE),)
PROPOSED = {"proposed": ((RATE // 2, 3 * RATE),)}
SAID = [
    [PROPOSED | {"excluded": ((0, RATE // 2),)}, {}, {"language": "ja", "note": "lovely"}, {"decision": "unsure"}],
    [
        PROPOSED | {"decision": "invalid", "failed": ("clean",), "note": "rain", "excluded": WHOLE},
        {"decision": "unsure"},
        PROPOSED | {"decision": "invalid"},  # with the proposed cut restored
        {"excluded": ((0, 2 * RATE),), "heard": FIRST_SECOND, "language": "ko"},
    ],
]


async def screens(root):
    seen = []
    async with using(*review_app(root, "ben"), (120, 38)) as user:
        assert "0:00.0-0:00.5  music" in user.text
        for keys in [[], ["j"], ["escape", "l"], ["escape", "u"], *[["s"]] * 5]:
            await user.press(*keys)
            seen.append(user.text)
    return seen


def all_that_ben_can_reach(curator, root, clips):
    commands = [["status"], ["list"], ["agreement"], ["people", "list"]]
    commands += [["query", query.stem] for query in sorted(shipped_folder("queries").glob("*.sql"))]
    commands += [[*command, "--json"] for command in commands]
    commands += [["adjudicate", "--as", "ben", *more] for more in (["--list"], *([clip] for clip in clips))]
    commands += [["export", "1.0"], ["review", "--as", "ben"]]
    commands += [["packet", "--for", name, root / f"{name}.packet"] for name in ("ben", "cy")]
    table = root / "ben.csv"
    table.write_text(f"clip,verdict\n{clips[1]},unsure\n", "utf-8")
    commands += [["verdicts", "import", table, "--as", "ben"]]
    seen = {" ".join(map(str, command)): curator("-C", root, *command, status=None) for command in commands}
    assert all(seen[name].status == 0 for name in seen if name.startswith(("status", "list", "query", "packet")))
    seen["packets"] = [(root / f"{name}.packet").read_bytes() for name in ("ben", "cy")]
    seen["screens"] = asyncio.run(screens(root))
    return seen


@pytest.mark.parametrize("criteria_change", [False, True])
def test_nothing_reveals_the_first_verdict(curator, root, tmp_path, criteria_change):
    languages = ["en", "en", "fr", "fr", "en", "fr", "ja"]
    found = {"cuts": [(0, 0.5, "music")], "heard": "fr"}
    clips = [
        screened_clip(root, f"{n}.wav", language=code, person=f"p{n % 3}", **found) for n, code in enumerate(languages)
    ]
    judge(root, clips[6], "ana")
    judge(root, clips[6], "ben")
    curator("-C", root, "auditors", "add", "cy")
    start = shutil.copytree(root, tmp_path / "start")
    before, after = [], []
    for verdicts in SAID:
        shutil.rmtree(root)  # both take the same path, which messages name
        shutil.copytree(start, root)
        for clip, details in zip(clips, verdicts, strict=False):
            judge(root, clip, "ana", **details)
        if criteria_change:  # it reopens ana's valid verdicts and not her invalid ones
            edit_settings(root, "version = 1", "version = 2")
            ProjectFolder(root)
        before.append(all_that_ben_can_reach(curator, root, clips))
        session = start_review(root, "ben")
        session.revisit(clips[0])
        approve(session)
        after.append(curator("-C", root, "list", "--json"))
    for name in before[0]:
        assert before[0][name] == before[1][name], name
    assert after[0] != after[1]


def test_the_second_auditor_is_shown_the_proposal_that_the_first_saw_and_none_of_their_changes(root):
    clip = untidy_clip(root)
    ana = start_review(root, "ana")
    first = ana.open
    ana.set_cuts("the restoring", cuts.toggle(first.cuts, 2))
    cut_out(ana, (100 * RATE, 110 * RATE))
    approve(ana)
    put_screening(root, clip, measured(200, cuts=[(0, 100, "other_language")]))  # by a later model
    second = start_review(root, "ben").open
    assert (second.cuts, second.marks) == (first.cuts, first.marks)
