"""Review a project: one auditor's session, with screening behind it and backups around it."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from curator.project import ProjectFolder
from curator.reporting import SILENT, Reporter
from curator.review.project_assignment import ProjectAssignment
from curator.review.queue import answered_first
from curator.review.session import ReviewSession
from curator.screening.background import BackgroundScreening


@contextmanager
def reviewing(
    project: ProjectFolder,
    auditor: str,
    languages: Collection[str] = (),
    assisted: bool = True,
    reporter: Reporter = SILENT,
) -> Iterator[ReviewSession]:
    """Give a session that is open on the first ready clip, or on none while all are still being screened."""
    assignment = ProjectAssignment(project, auditor, languages)
    with BackgroundScreening(project, reporter) as screening:
        screening.add(answered_first(assignment.plan, assignment.waiting(), assignment.answers))
        session = ReviewSession(assignment, assisted, lambda: screening.waiting)
        session.advance()
        with project.backing_up(lambda: session.changed):
            yield session
            session.save_heard()
        for failure in list(screening.failures.values()):
            reporter.failure(*failure)
