import json

import pytest
from pydantic import ValidationError

from curator.screening.results import Screening

SPAN = {"start": 0, "end": 4, "label": "whisper"}
FLAG = {"kind": "music", "start": 1, "end": 9, "listen_at": 5, "strength": 0.5}
GOOD = {"seconds": 10, "whisper_seconds": 4, "spans": [SPAN], "flags": [FLAG], "detector": 1}


def test_json_round_trip():
    assert json.loads(Screening.model_validate(GOOD).model_dump_json()).items() >= GOOD.items()


@pytest.mark.parametrize(
    "change",
    [
        {"seconds": float("nan")},
        {"whisper_seconds": 11},
        {"spans": [SPAN, SPAN]},
        {"spans": [SPAN | {"end": 0}]},
        {"spans": [SPAN | {"end": 11}]},
        {"spans": [SPAN | {"label": "[red]"}]},
        {"flags": [FLAG | {"listen_at": 9.5}]},
        {"flags": [FLAG | {"strength": 2}]},
    ],
)
def test_impossible_measurements_are_refused(change):
    with pytest.raises(ValidationError):
        Screening.model_validate_json(json.dumps(GOOD | change))
