"""Bring verdicts into the catalog from whichever kind of file holds them."""

from collections import Counter
from pathlib import Path

from curator.catalog import clips, imports, verdicts
from curator.errors import CuratorError
from curator.project import ProjectFolder
from curator.reporting import SILENT, Reporter
from curator.review.answers import PassedOver, TableImport
from curator.review.auditors import admit_auditor
from curator.review.imports import Imported, ImportedFile
from curator.review.packets.importing import import_returned
from curator.review.packets.reading import is_packet
from curator.review.packets.returned import is_json, returned_path
from curator.review.verdict_table import VerdictTable, read_answers, read_rows
from curator.rules.consensus import approved_by
from curator.rules.verdicts import Decision, Verdict
from curator.screening.stored import pin_proposal, read_screening
from curator.text import clock, counted


def import_verdicts(
    project: ProjectFolder,
    path: Path,
    auditor: str,
    *,
    scripted: bool = False,
    rejudged: bool = False,
    encoding: str | None = None,
    reporter: Reporter = SILENT,
) -> Imported:
    """Record the verdicts of a table, all or none, or those of the file that came back from a packet."""
    name = admit_auditor(project, auditor)
    if path.is_file():  # a pipe can be read only once, so it is taken for a table
        if is_packet(path):
            hint = f"Import the file that its auditor saves and sends back, {returned_path(path).name}."
            raise CuratorError(f"{path} is a packet, which holds no verdicts.", hint)
        if is_json(path) and not scripted:
            return import_returned(project, path, name, reporter)
    rows = read_rows(path, encoding, reporter)
    with project.reading() as db:
        table = read_answers(db, rows, project.settings)
    return record_table(project, table, path, name, scripted=scripted, rejudged=rejudged, reporter=reporter)


def record_table(
    project: ProjectFolder,
    table: VerdictTable,
    path: Path,
    auditor: str,
    *,
    scripted: bool = False,
    rejudged: bool = False,
    reporter: Reporter = SILENT,
) -> Imported:
    """Record the answers that were read from this file and that say something new."""
    # All the rows or none, or which clips are screened would tell the other auditor which were found valid.
    keeps_proposals = any(answer.keeps_proposal for answer in table.answers)
    if keeps_proposals:
        from curator.screening.stage import screen_for_proposals

        screen_for_proposals(project, [answer.clip.id for answer in table.answers], reporter)
    file = ImportedFile.at(path)
    with project.changing() as db:
        origin, dates = "scripted" if scripted else "table", imports.file_dates(db, auditor)
        sheet = TableImport(auditor, origin, project.settings.rubric, file.saved_at, dates, rejudged)
        for answer in table.answers:
            now = clips.clip_with_audio(db, answer.clip.id)
            if now is None or now.sha256 != answer.clip.sha256:
                raise CuratorError(f"{answer.clip.name} was withdrawn or replaced just now.", "Run this again.")
            if keeps_proposals and (screening := read_screening(db, answer.clip.id)):
                pin_proposal(db, answer.clip.id, screening)
        outcomes = [sheet.verdict_for(db, answer) for answer in table.answers]
        new = [outcome for outcome in outcomes if isinstance(outcome, Verdict)]
        passed_over = Counter(outcome for outcome in outcomes if isinstance(outcome, PassedOver))
        twins = {each.auditor for each in imports.read_imports(db) if file.is_that_of(each)} - {auditor}
        import_id = imports.begin_import(db, auditor, file.sha256, file.saved_at) if new else None
        verdicts.record_verdicts(db, new, import_id)
    samples, floor = (
        {answer.clip.id: answer.clip.samples for answer in table.answers},
        project.settings.review.min_seconds,
    )
    valid = (verdict for verdict in new if verdict.decision is Decision.VALID)
    if short := sum(not approved_by([verdict], samples[verdict.clip_id], floor) for verdict in valid):
        reporter.note(
            f"{counted(short, 'valid clip keeps', 'valid clips keep')} under {clock(floor)}, too little to accept. "
            "Keep more, say invalid, or lower `min_seconds` in curator.toml."
        )
    return Imported(
        auditor,
        import_id,
        new=len(new),
        known=passed_over[PassedOver.KNOWN],
        outdated=passed_over[PassedOver.OUTDATED],
        blank=table.blank,
        withdrawn=table.withdrawn,
        also_imported_as=tuple(sorted(twins)) if new else (),
    )
