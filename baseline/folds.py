"""Who is learned from, who guides the choices and who is tested. No group is ever on two sides."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace

import numpy as np

from baseline.cache import digest
from baseline.errors import BaselineError
from baseline.release import Release

MIN_GROUPS = 3
DEV_SHARE = 0.25  # of the people outside the test fold: five folds give the release's own 60, 20 and 20%


@dataclass(frozen=True)
class Fold:
    """Indexes into the release's WAVs."""

    train: tuple[int, ...]
    dev: tuple[int, ...]
    test: tuple[int, ...]


def folds_of(release: Release, count: int | None) -> list[Fold]:
    """Return the release's own split, or `count` folds that test everyone once."""
    if count is None:
        return [_fold(release, {wav.group: wav.split for wav in release.wavs})]
    spoken: dict[str, set[str]] = defaultdict(set)
    for wav in release.wavs:
        spoken[wav.group].add(wav.language)
    _require_people(spoken, count)
    folds = []
    for number, tested in enumerate(_deal(spoken, count)):
        dev = _hold_out({group: spoken[group] for group in spoken if group not in tested}, number)
        sides = dict.fromkeys(spoken, "train") | dict.fromkeys(dev, "dev") | dict.fromkeys(tested, "test")
        folds.append(_fold(release, sides))
    return folds


def shuffled(release: Release, seed: int, *, within_splits: bool) -> Release:
    """Deal the languages out again among the people, who each keep one label throughout."""
    pools: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for wav in release.wavs:
        pools[wav.split if within_splits else ""].add((wav.group, wav.language))
    dealt: dict[tuple[str, str], str] = {}
    for number, side in enumerate(sorted(pools)):
        speakers = sorted(pools[side])
        order = np.random.default_rng([seed, number]).permutation(len(speakers))
        dealt |= {speaker: speakers[other][1] for speaker, other in zip(speakers, order, strict=True)}
    return replace(release, wavs=tuple(replace(wav, language=dealt[wav.group, wav.language]) for wav in release.wavs))


def _fold(release: Release, sides: dict[str, str]) -> Fold:
    def members(side: str) -> tuple[int, ...]:
        return tuple(index for index, wav in enumerate(release.wavs) if sides[wav.group] == side)

    return Fold(members("train"), members("dev"), members("test"))


def _speakers(spoken: dict[str, set[str]]) -> Counter[str]:
    return Counter(language for languages in spoken.values() for language in languages)


def _require_people(spoken: dict[str, set[str]], count: int) -> None:
    if few := sorted(language for language, number in _speakers(spoken).items() if number < MIN_GROUPS):
        message = f"Folds need {MIN_GROUPS} unconnected people a language, and these have fewer: {', '.join(few)}."
        raise BaselineError(message, "Export a release with more people.")
    if count > len(spoken):
        raise BaselineError(f"{len(spoken)} people cannot fill {count} folds.", f"Use --folds {len(spoken)} or fewer.")


def _deal(spoken: dict[str, set[str]], count: int) -> list[set[str]]:
    """Spread each language's groups evenly. The order is a hash, so every model and seed meets the same folds."""
    hands: list[set[str]] = [set() for _ in range(count)]
    held: list[Counter[str]] = [Counter() for _ in range(count)]
    for group in sorted(spoken, key=lambda group: (-len(spoken[group]), sorted(spoken[group]), digest(group))):
        loads = [(sum(held[n][language] for language in spoken[group]), len(hands[n])) for n in range(count)]
        emptiest = loads.index(min(loads))
        hands[emptiest].add(group)
        held[emptiest].update(spoken[group])
    return hands


def _hold_out(spoken: dict[str, set[str]], salt: int) -> set[str]:
    """Pick the development groups, leaving every language someone to learn from."""
    room = {language: min(n - 1, max(1, round(n * DEV_SHARE))) for language, n in _speakers(spoken).items()}
    dev = set()
    for group in sorted(spoken, key=lambda group: digest(group, salt)):
        if all(room[language] for language in spoken[group]):
            dev.add(group)
            room |= {language: room[language] - 1 for language in spoken[group]}
    return dev
