"""How far the auditors agree, from the verdicts as they stood before either could see the other's."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from curator.catalog.clips import clips_with_audio
from curator.catalog.states import standing_verdicts
from curator.project import ProjectFolder
from curator.review.coefficients import cohen_kappa, gwet_ac1, krippendorff_alpha, raw_agreement
from curator.rules.verdicts import Decision, Verdict, independent

ClipVerdicts = Mapping[str, Verdict]  # one clip's verdicts, by auditor


@dataclass(frozen=True)
class Figures:
    """None stands for undefined. Kappa needs exactly two auditors, and alpha is given where there are more."""

    clips: int = 0
    raw: float | None = None
    kappa: float | None = None
    kappa_low: float | None = None
    kappa_high: float | None = None
    ac1: float | None = None
    alpha: float | None = None


@dataclass(frozen=True)
class Agreement:
    auditors: list[str]
    overall: Figures
    by_criterion: dict[str, Figures]
    by_language: dict[str, Figures]  # as claimed
    on_language: Figures  # whether those who said valid named the same language
    by_pair: dict[str, Figures]


def agreement_of(project: ProjectFolder, languages: Collection[str] = ()) -> Agreement:
    """Count only clips that two have decided: any figure on the others would give a first verdict away."""
    with project.reading() as db:
        claimed = {clip.id: clip.claimed_language for clip in clips_with_audio(db)}
        standing = standing_verdicts(db)
    by_language: dict[str, list[ClipVerdicts]] = defaultdict(list)
    by_pair: dict[str, list[ClipVerdicts]] = defaultdict(list)
    for clip_id, chains in sorted(standing.items()):
        verdicts = dict(sorted(independent(chains).items()))
        if len(verdicts) >= 2 and (not languages or claimed[clip_id] in languages):
            by_language[claimed[clip_id]].append(verdicts)
            for pair in combinations(verdicts, 2):
                by_pair[" & ".join(pair)].append({auditor: verdicts[auditor] for auditor in pair})
    judged = [verdicts for group in by_language.values() for verdicts in group]
    return Agreement(
        auditors=sorted({auditor for verdicts in judged for auditor in verdicts}),
        overall=_figures(judged, _decision),
        by_criterion={name: _figures(judged, _failure_of(name)) for name in project.settings.criteria},
        by_language={code: _figures(group, _decision) for code, group in sorted(by_language.items())},
        on_language=_figures(judged, _language, len(project.settings.languages)),
        by_pair={pair: _figures(group, _decision) for pair, group in sorted(by_pair.items())},
    )


def _decision(verdict: Verdict) -> Decision:
    return verdict.decision


def _language(verdict: Verdict) -> str | None:
    return verdict.language if verdict.decision is Decision.VALID else None


def _failure_of(criterion: str) -> Callable[[Verdict], bool | None]:
    """A rejection with no reason, or one from before the criterion was added, says nothing about it."""

    def rating(verdict: Verdict) -> bool | None:
        silent = criterion not in verdict.rubric or (verdict.decision is Decision.INVALID and not verdict.failed)
        return None if silent else criterion in verdict.failed

    return rating


def _figures(judged: Sequence[ClipVerdicts], rate: Callable[[Verdict], Hashable], categories: int = 2) -> Figures:
    rated = [
        {auditor: rating for auditor in verdicts if (rating := rate(verdicts[auditor])) is not None}
        for verdicts in judged
    ]
    rated = [ratings for ratings in rated if len(ratings) >= 2]
    if not rated:
        return Figures()
    items = [list(ratings.values()) for ratings in rated]
    two = len({auditor for ratings in rated for auditor in ratings}) == 2
    kappa, low, high = (cohen_kappa(items) if two else None) or (None, None, None)
    alpha = None if two else krippendorff_alpha(items)
    return Figures(len(items), raw_agreement(items), kappa, low, high, gwet_ac1(items, categories), alpha)
