"""Run every benchmark, or those named, and print one table: `make bench ONLY="intake review"`."""

import subprocess
import sys

NAMES = (
    *(
        "commands",
        "pipeline",
        "intake",
        "intake_formats",
        "search",
        "screening",
        "screening_quality",
        "screening_copies",
        "screening_copies_scale",
    ),
    *(
        "screening_voices",
        "screening_language",
        "transcripts",
        "review",
        "review_audition",
        "packet",
        "release",
        "release_purity",
        "release_quality",
        "baseline",
        "baseline_whisper",
        "soak",
    ),
)

if unknown := set(sys.argv[1:]) - set(NAMES):
    raise SystemExit(f"There is no benchmark {', '.join(unknown)}. There are: {', '.join(NAMES)}.")
print("| Work | Figure | Target | |\n|---|---|---|---|", flush=True)
statuses = [subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode for name in sys.argv[1:] or NAMES]
raise SystemExit(any(statuses))
