"""A run's scores as tables of text, which the terminal, HTML, Markdown and LaTeX all print."""

from dataclasses import dataclass

from baseline.evidence import JsonObject

PAPER_NOTE = (
    "Song et al. (2023) report 85.74% UAR and 90.83% accuracy for their CNN on MFCC at 2 s. That is a result on "
    "other data, their ASMR-WS corpus: the scores here neither reproduce it nor compare with it."
)


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    labels: int = 1  # the leading columns that hold words; the rest hold numbers

    def as_text(self) -> str:
        lines = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join(
            "  ".join(
                text.ljust(widths[place]) if place < self.labels else text.rjust(widths[place])
                for place, text in enumerate(line)
            ).rstrip()
            for line in lines
        )


def percent(share: float | None) -> str:
    return "-" if share is None else f"{100 * share:.1f}"


def best_cell(scores: JsonObject) -> JsonObject:
    return next(cell for cell in scores["cells"] if cell["name"] == scores["best"])


def main_table(scores: JsonObject) -> Table:
    header = ["Model", "Features", "Seconds", "Dev UAR", "UAR", "95% interval", "Accuracy", "Recordings"]
    rows = [
        [
            cell["model"] + (" *" if cell["name"] == scores["best"] and len(scores["cells"]) > 1 else ""),
            cell["features"],
            f"{cell['seconds']:g}",
            percent(cell["dev_uar"]),
            *_scores(cell),
            percent(cell["recordings"]["accuracy"]),
        ]
        for cell in scores["cells"]
    ]
    return Table("Scores (%)", header, rows, 2)


def controls_table(scores: JsonObject) -> Table:
    header = ["Control", "Model", "Features", "UAR", "95% interval", "Accuracy", "Alarm"]
    rows = [
        [
            control["control"],
            control["model"],
            control["features"],
            *_scores(control),
            "YES" if control["alarm"] else "no",
        ]
        for control in scores["controls"]
    ]
    return Table("Controls (%)", header, rows, 3)


def summary_table(scores: JsonObject) -> Table:
    """For one system's scores alone, as `assess` gives them."""
    row = [*_scores(scores), percent(scores["recordings"]["accuracy"]), *map(percent, scores["recall"].values())]
    return Table("Scores (%)", ["UAR", "95% interval", "Accuracy", "Recordings", *scores["recall"]], [row], 0)


def detail_tables(scores: JsonObject) -> list[Table]:
    languages, cells, best = scores["languages"], scores["cells"], best_cell(scores)
    recall = [[cell["name"], *map(percent, cell["recall"].values())] for cell in cells]
    people = [[row["person"], row["language"], str(row["chunks"]), percent(row["recall"])] for row in best["people"]]
    choices = [
        [cell["name"], _chosen(trial), str(trial["seed"]), str(trial["fold"] + 1), percent(trial["dev_uar"])]
        for cell in cells
        for trial in cell["trials"]
    ]
    facts = {"manifest SHA-256": scores["manifest_sha256"]} | scores["settings"] | scores["versions"]
    return [
        *([controls_table(scores)] if scores["controls"] else []),
        Table("Recall of each language (%)", ["Cell", *languages], recall),
        Table(f"Recall of each test person (%), {best['name']}", ["Person", "Language", "Chunks", "Recall"], people, 2),
        Table("Choices made on the development people", ["Cell", "Chosen", "Seed", "Fold", "Dev UAR"], choices, 2),
        Table("Settings and versions", ["Name", "Value"], [[name, _plain(value)] for name, value in facts.items()], 2),
    ]


def notes(scores: JsonObject) -> list[str]:
    settings, best = scores["settings"], best_cell(scores)
    people = len({row["person"] for row in best["people"]})
    protocol = f"across {settings['folds']} folds" if settings["folds"] else "in the test split"
    found = [
        f"Scored on {people} people {protocol}, none heard by the model that judged them. "
        f"Chance is {percent(1 / len(scores['languages']))}% UAR. "
        "Recordings is the share of whole recordings named rightly."
    ]
    if len(scores["cells"]) > 1:
        found.append(f"* {best['name']} has the best development UAR. Test scores play no part in that choice.")
    if settings["seeds"] > 1:
        found.append(f"Scores are means over {settings['seeds']} seeds, ± their standard deviation.")
    if settings["whisper_only"]:
        found.append("Only chunks that are at least half whisper are learned from and scored.")
    reasons = dict.fromkeys(cell["interval_withheld"] for cell in scores["cells"] if cell["interval_withheld"])
    return found + [f"No interval: {reason}" for reason in reasons]


def alarms(scores: JsonObject) -> list[str]:
    raised = [control["alarm"] for control in scores.get("controls", []) if control["alarm"]]
    return [*(f"These scores are tainted. {cause}" for cause in scores["tainted"]), *raised]


def _scores(record: JsonObject) -> list[str]:
    spread = "" if record.get("uar_sd") is None else f" ± {percent(record['uar_sd'])}"
    interval = " to ".join(map(percent, record["interval"])) if record["interval"] else "withheld"
    return [percent(record["uar"]) + spread, interval, percent(record["accuracy"])]


def _chosen(trial: JsonObject) -> str:
    return ", ".join(f"{name} {value:g}" for name, value in trial["chosen"].items()) or "nothing"


def _plain(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list | tuple) else "none" if value is None else str(value)
