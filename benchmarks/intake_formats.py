"""`add` on every container and codec of the matrix, in every whole and damaged shape. It uses the ffmpeg on PATH."""

import json
import subprocess
from collections import Counter

from benchmarks.harness import CURATOR, measure, report, scratch
from tests.intake import matrix

TOLERANCE_SECONDS = 0.1


def outcomes(names: list[str]) -> Counter[tuple[str, str]]:
    """Count the files by their shape and by what became of them."""
    counts: Counter[tuple[str, str]] = Counter()
    with scratch() as folder:
        project = folder / "project"
        measure(*CURATOR, "init", project)
        files = {(name, shape): matrix.make(folder, name, shape) for name in names for shape in matrix.shapes_of(name)}
        run = [*CURATOR, "-C", project]
        said = subprocess.run([*run, "add", *files.values(), "--language", "en"], capture_output=True, text=True).stderr
        listed = subprocess.check_output([*run, "list", "--json"], stderr=subprocess.DEVNULL)
        lengths = {clip["name"]: clip["seconds"] for clip in map(json.loads, listed.splitlines())}
        for (name, shape), path in files.items():
            if path.name not in lengths and f"{path}: the same file" not in said:
                outcome = "refused"
            elif shape in matrix.DAMAGED:
                outcome = "added, with no trace of damage" if matrix.leaves_no_trace(name, shape) else "added"
            else:
                # A format with no clock gives the same bytes when offset, and so one clip.
                seconds = lengths.get(path.name) or lengths[f"whole-{name}"]
                is_right = abs(seconds - matrix.ffmpegs_seconds(path)) <= TOLERANCE_SECONDS
                outcome = "added at ffmpeg's length" if is_right else "added at another length"
            counts[shape, outcome] += 1
    return counts


if __name__ == "__main__":
    counted = outcomes(list(matrix.FORMATS))
    for shape in matrix.WHOLE + matrix.DAMAGED:
        found = {outcome: count for (of, outcome), count in counted.items() if of == shape}
        right = {"added at ffmpeg's length"} if shape in matrix.WHOLE else {"refused", "added, with no trace of damage"}
        figure = "; ".join(f"{count} {outcome}" for outcome, count in sorted(found.items()))
        report(f"`add`, {shape} files", figure, "none wrong", found.keys() <= right)
