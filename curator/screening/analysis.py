"""What an analysis is. Each lives in one module of `analyses/`, which imports nothing heavy until it runs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from curator.screening.results import Doubt, Flag, Frozen

if TYPE_CHECKING:
    from curator.project import ProjectFolder
    from curator.reporting import Reporter
    from curator.rules.records import Clip
    from curator.screening.recording import ScreenedRecording


class Result(Frozen):
    """What one analysis found. It is stored as JSON, and a subclass adds its own fields."""

    flags: tuple[Flag, ...] = ()  # the proposal cuts those whose kind is also a reason to cut
    doubts: tuple[Doubt, ...] = ()


Results = Mapping[str, Any]  # each analysis's own Result, by its name


@dataclass(frozen=True)
class Analysis:
    name: str
    version: int  # raise it with any change to the result: this analysis and those that need it then run again
    result: type[Result]
    # Runs in a worker, on the recording, the results of `needs`, and what `model` returned.
    run: Callable[["ScreenedRecording", Results, Any], Result]
    needs: tuple[str, ...] = ()
    # Finds or downloads a model before the work starts, or raises ModelUnavailable. Its answer must pickle.
    model: Callable[["Reporter"], Any] | None = None
    # Names the model that would be used, where users can choose one. It never uses the network.
    model_id: Callable[[], str] | None = None
    reads_language: bool = False  # whether the result depends on the language that the clip is filed under
    # Writes what is searched across clips, in short transactions of its own, before the result is stored.
    index: Callable[["ProjectFolder", "Clip", Results], None] | None = None
