import pytest

from curator.catalog import clips, evidence, people, sources
from curator.demo.standin import Upload
from curator.project import ProjectFolder
from curator.youtube.videos import Video
from tests.standin import wav_bytes


@pytest.fixture
def upload(standin):
    """Put a three-second video on the stand-in; its id is the name, padded."""

    def upload(name, channel=None, **fields):
        fields = {"audio": wav_bytes(3, name), "seconds": 3} | fields
        return standin.add(Upload(name.ljust(11, "_"), channel=channel or f"channel of {name}", **fields))

    return upload


@pytest.fixture
def candidate(root, upload):
    """An upload that a search has found and confirmed."""
    project = ProjectFolder(root)

    def candidate(name, language="en", channel=None, **fields):
        video = upload(name, channel, **fields)
        columns = Video.of_id(video.id, creator=video.channel, channel_id=video.channel_id).source_columns()
        with project.writing() as db:
            source_id = sources.save_source(db, f"youtube:{video.id}", video.id, **columns)
            clips.create_clip(
                db, source_id, language, people.person_of_channel(db, video.channel_id, video.channel), None
            )
            evidence.record_evidence(db, source_id, method="api", license="CC-BY", basis="a test value")
        return video

    return candidate
