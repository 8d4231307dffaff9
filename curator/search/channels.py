"""Turn what the user typed for `--channel` into queries."""

import re
from urllib.parse import unquote

from curator.catalog import channels, people
from curator.catalog.tombstones import is_withdrawn
from curator.errors import CuratorError
from curator.project import ProjectFolder
from curator.rules import names
from curator.search.queries import Query
from curator.youtube.key import KEY_VARIABLE

_LINK = r"(?:(?:https?://)?(?:\w+\.)?youtube\.com/(?:channel/)?)?"
_CHANNEL_ID = re.compile(_LINK + r"(UC[\w-]{22})(?:[/?].*)?", re.ASCII)
_HANDLE = re.compile(_LINK + r"(@[^\s/?]+)(?:[/?].*)?")
_FORMS = "Give a channel's id (UC...), @handle or link, a link to a video in the catalog, or a person's id or name."


def channel_queries(project: ProjectFolder, typed: str, languages: list[str], key: str | None) -> list[Query]:
    if len(languages) > 1:
        raise CuratorError("A channel is searched for one language.", "Give `--language` once.")
    channel_ids = _channel_ids(project, typed.strip(), key)
    with project.reading() as db:
        for channel_key in map(names.channel_key, channel_ids):
            if is_withdrawn(db, channel_key, names.person_id(channel_key)):
                raise CuratorError(
                    "That channel's person has withdrawn from the corpus.", "Nothing of theirs is taken."
                )
        language = languages[0] if languages else channels.usual_language(db, channel_ids)
    if language not in project.settings.languages:
        raise CuratorError("The catalog does not show which language that channel speaks.", "Add `--language`.")
    return [Query("api" if key else "page", language, channel_id=channel_id) for channel_id in channel_ids]


def _channel_ids(project: ProjectFolder, typed: str, key: str | None) -> list[str]:
    if match := _CHANNEL_ID.fullmatch(typed):
        return [match[1]]
    if match := _HANDLE.fullmatch(unquote(typed)):
        return [_channel_of_handle(project, match[1], key)]
    with project.reading() as db:
        if channel_id := channels.channel_of_video(db, names.video_id_in(typed) or typed):
            return [channel_id]
        try:
            channel_ids = channels.channels_of_person(db, people.find_person(db, typed))
        except CuratorError as error:
            raise CuratorError(error.message, _FORMS) from None
    if not channel_ids:
        raise CuratorError(f"The catalog has no YouTube channel for `{typed}`.", _FORMS)
    return channel_ids


def _channel_of_handle(project: ProjectFolder, handle: str, key: str | None) -> str:
    if not key:
        raise CuratorError(f"Looking up {handle} needs an API key.", f"Set {KEY_VARIABLE}, or give the channel's id.")
    from curator.youtube.api import Api

    with Api(project, key) as api:
        channel_id = api.channel_of_handle(handle)
    if not channel_id:
        raise CuratorError(f"YouTube has no channel called {handle}.", "Check the spelling on the channel's page.")
    return channel_id
