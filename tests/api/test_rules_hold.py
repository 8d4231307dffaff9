"""Drive the API through seeded sequences of ordinary actions, and check the project's rules after each one."""

import copy
import json
import random
import shutil
from collections import Counter, defaultdict
from contextlib import suppress

from curator import CuratorError, Project
from curator.audio import wav
from curator.files import sha256_of
from curator.release.verify import verify
from curator.rules import spans
from curator.rules.spans import RATE
from tests.release.corpora import files_holding
from tests.support import edit_settings, noise

SEEDS, STEPS = range(6), 25
AUDITORS = ("ana", "ben")
NAMES = [f"Speaker {letter * 4}" for letter in "ABCDEFG"]
CUTS = {"": [], "0:00-0:01": [(0, RATE)], "0:03-end": [(3 * RATE, 4 * RATE)]}


def add_clip(project, number, person):
    path = project.path.parent / f"take{number}.wav"
    wav.write_blocks(path, [noise(4, number)])
    return project.add(path, language="en", license="CC0", person=person)[0]


def import_rows(project, auditor, rows, **options):
    table = project.path.parent / "table.csv"
    table.write_text("clip,verdict,exclude\n" + "".join(",".join(row) + "\n" for row in rows))
    return project.import_verdicts(table, auditor=auditor, scripted=True, **options)


class Ledger:
    """`said` is the test's own record of what each auditor said of each clip: (import, decision, cut, criteria)."""

    def __init__(self, folder, rng, reached):
        self.project, self.rng = Project(folder), rng
        self.said, self.reached = defaultdict(list), reached
        for number, auditor in enumerate(AUDITORS, 1):
            for clip in self.project.clips():
                self.said[clip.id, auditor].append((number, "valid", "", 1))
        self.criteria, self.takes = 1, 100
        self.backups, self.withdrawn, self.withdrawn_clips, self.releases = [], set(), set(), {}

    def living(self):
        return [person for person in self.project.people() if self.project.clips(person=person.id)]

    def record(self, auditor, rows, **options):
        imported = import_rows(self.project, auditor, rows, **options)
        for clip_id, decision, cut in rows:
            said = self.said[clip_id, auditor]
            if imported.id and (not said or said[-1][1:] != (decision, cut, self.criteria)):
                said.append((imported.id, decision, cut, self.criteria))
        return imported

    def step(self):
        actions = [self.add, self.judge_and_import_twice, self.export] * 2
        actions += [self.retract, self.change_criteria, self.merge, self.back_up, self.restore, self.withdraw]
        action = self.rng.choice(actions)
        print(action.__name__)  # pytest shows the sequence that led to a failure
        action()
        self.two_people_decide()
        self.a_release_stays_as_it_was_and_fails_when_it_is_known_to_leak()
        self.nothing_is_left_of_the_withdrawn()

    def add(self):
        name, approve = self.rng.choice(NAMES), self.rng.random() < 0.7
        self.takes += 1
        try:
            clip = add_clip(self.project, self.takes, name)
        except CuratorError as error:
            assert name in self.withdrawn, error
        else:
            assert name not in self.withdrawn
            for auditor in AUDITORS * approve:
                self.record(auditor, [(clip.id, "valid", "")])

    def judge_and_import_twice(self):
        auditor, decision, cut = map(self.rng.choice, (AUDITORS, ["valid", "valid", "invalid", "unsure"], list(CUTS)))
        rows = [(self.rng.choice(self.project.clips()).id, decision, cut)]
        self.record(auditor, rows, rejudged=True)
        before = self.project.clips()
        assert import_rows(self.project, auditor, rows).new == 0
        assert self.project.clips() == before

    def retract(self):
        numbers = sorted({each[0] for said in self.said.values() for each in said})
        if not numbers:
            return
        number = self.rng.choice(numbers[-3:])
        self.project.retract(number)
        for said in self.said.values():
            said[:] = [each for each in said if each[0] != number]

    def change_criteria(self):
        rejudge = self.rng.random() < 0.7
        edit_settings(self.project.path, f"version = {self.criteria}\n", f"version = {self.criteria + 1}\n")
        self.criteria += 1
        for auditor in AUDITORS:
            last = {clip.id: self.said[clip.id, auditor][-1:] for clip in self.project.clips()}
            if old_sheet := [
                (clip_id, "valid", said[0][2]) for clip_id, said in last.items() if said and said[0][1] == "valid"
            ]:
                imported = self.record(auditor, old_sheet, rejudged=rejudge)
                assert imported.new == len(old_sheet) * rejudge

    def merge(self):
        before, undo = self.project.people(), self.rng.random() < 0.4
        kept, other = self.rng.choices(self.living(), k=2)
        self.project.merge(kept.id, other.id)
        if undo and kept.merged_id != other.merged_id:
            self.project.unmerge(other.merged_id)
            assert self.project.people() == before

    def export(self):
        with suppress(CuratorError):  # too few people, or a leak to settle
            release = self.project.export(f"v{len(self.releases)}-{self.takes}")
            self.releases[release.path] = rows = self.rows(release.path)
            approved = {clip.id: clip.approved for clip in self.project.clips(state="accepted")}
            for row in rows:
                span = round(row["start"] * RATE), round((row["start"] + row["seconds"]) * RATE)
                assert not spans.subtract([span], approved[row["clip"]])
            assert verify(release.path).ok
            self.reached["an export"] += 1

    def back_up(self):
        self.backups.append((self.project.backup(), copy.deepcopy(self.said)))

    def restore(self):
        backup, said = self.rng.choice(self.backups)
        shutil.copyfile(backup, self.project.path / "catalog.db")
        self.said = copy.deepcopy(said)
        self.reached["a restore after an export"] += bool(self.releases)

    def withdraw(self):
        if len({person.merged_id for person in self.living()}) < 3:
            return
        person = self.rng.choice(self.living()).merged_id
        self.withdrawn |= {each.name for each in self.project.people() if each.merged_id == person}
        self.withdrawn_clips |= {clip.id for clip in self.project.clips(person=person)}
        ids = {each.id for each in self.project.people() if each.merged_id == person}
        self.project.withdraw(person)
        for path, rows in self.releases.items():
            left = self.rows(path)
            gone = [row for row in rows if row not in left]
            assert all(row["clip"] in self.withdrawn_clips or row["person"] in ids for row in gone)
            self.releases[path] = left
            self.reached["a withdrawal from a release"] += bool(gone)

    @staticmethod
    def rows(release):
        rows = map(json.loads, (release / "manifest.jsonl").read_text("utf-8").splitlines())
        return [
            {key: row[key] for key in ("clip", "person", "split", "start", "seconds", "path", "sha256")} for row in rows
        ]

    def two_people_decide(self):
        for clip in self.project.clips():
            histories = [self.said[clip.id, auditor] for auditor in AUDITORS]
            last = [said[-1] for said in histories if said and said[-1][1] != "unsure"]
            approvals = [each for each in last if (each[1], each[3]) == ("valid", self.criteria)]
            if len(last) < 2:
                assert clip.state == "pending" and self.project.verdicts(clip) == []
            if clip.state == "accepted":
                assert len(approvals) == 2
                assert list(clip.approved) == spans.complement(
                    [s for each in last for s in CUTS[each[2]]], clip.samples
                )
            if len(approvals) == 2 and all(each[1] == "valid" for said in histories for each in said):
                assert clip.state == "accepted"

    def a_release_stays_as_it_was_and_fails_when_it_is_known_to_leak(self):
        whose = {clip.id: clip.person for clip in self.project.clips()}
        for path, rows in self.releases.items():
            assert self.rows(path) == rows
            assert all(sha256_of(path / row["path"]) == row["sha256"] for row in rows)
            sides = {(whose[row["clip"]], row["split"]) for row in rows if row["clip"] in whose}
            if len(sides) > len(dict(sides)):
                assert not verify(path).ok
                self.reached["a leak"] += 1

    def nothing_is_left_of_the_withdrawn(self):
        assert not self.withdrawn_clips & {clip.id for clip in self.project.clips()}
        assert not [path for clip in self.withdrawn_clips for path in self.project.path.rglob(f"{clip}*")]
        assert not [path for name in self.withdrawn for path in files_holding(self.project.path, name.encode())]


def test_the_rules_hold_after_any_sequence(root, tmp_path):
    project, reached = Project(root), Counter()
    clips = [add_clip(project, number, name) for number, name in enumerate(NAMES[:5])]
    for auditor in AUDITORS:
        import_rows(project, auditor, [(clip.id, "valid", "") for clip in clips])
    project.screen()
    for seed in SEEDS:
        print(f"seed {seed}")
        ledger = Ledger(shutil.copytree(root, tmp_path / str(seed) / "project"), random.Random(seed), reached)
        ledger.back_up()
        if seed % 3:
            ledger.export()
        for _ in range(STEPS):
            ledger.step()
    assert set(+reached) == {"an export", "a leak", "a withdrawal from a release", "a restore after an export"}
