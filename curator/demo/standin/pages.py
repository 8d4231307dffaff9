"""The stand-in's pages and listings, in YouTube's shape."""

import json
from collections.abc import Callable

from curator.demo.standin.faults import Fault
from curator.demo.standin.player import Json
from curator.demo.standin.uploads import Upload
from curator.text import clock

RESULTS_A_PAGE = 20
PLAYER_SCRIPT = "var player = {signatureTimestamp: 20800};"
EMPTY: Json = {"responseContext": {}}

_CONFIG = {
    "INNERTUBE_CONTEXT": {"client": {"clientName": "WEB", "clientVersion": "2.20260101.00.00", "visitorData": "guest"}},
    "PLAYER_JS_URL": "/s/player/0123abcd/player_ias.vflset/en_US/base.js",
    "STS": 20800,
}


def html_page(**variables: Json) -> str:
    """Every page has the site's configuration, and its own data as script variables."""
    scripts = [f"ytcfg.set({json.dumps(_CONFIG)});"]
    scripts += [f"var {name} = {json.dumps(value)};".replace("<", r"\u003c") for name, value in variables.items()]
    return f"<!DOCTYPE html><html><body>{''.join(f'<script>{each}</script>' for each in scripts)}</body></html>"


def watch_data(upload: Upload, fault: Fault) -> Json:
    """What stands below the player. The owner and the licence come from here alone."""
    if fault in ("no-page-data", "page-data-429"):
        return EMPTY
    rows = []
    if upload.license == "creativeCommon" and upload.license_row:
        rows.append({"metadataRowRenderer": {"title": _text("License"), "contents": [_text(upload.license_row)]}})
    secondary = {
        "owner": {"videoOwnerRenderer": {"title": _byline(upload, upload.channel)}},
        "metadataRowContainer": {"metadataRowContainerRenderer": {"rows": rows}},
    }
    primary = {"title": _text(_as_listed(upload, upload.title))}
    contents: list[Json] = [{"videoPrimaryInfoRenderer": primary}]
    if fault != "no-owner":
        contents.append({"videoSecondaryInfoRenderer": secondary})
    return {"contents": {"twoColumnWatchNextResults": {"results": {"results": {"contents": contents}}}}}


def search_results(found: list[Upload], start: int, token: Callable[[int], str]) -> Json:
    section = {"itemSectionRenderer": {"contents": [*map(_video, found[start : start + RESULTS_A_PAGE])]}}
    items = [section, *_more(found, start, token)]
    if start:
        return {"onResponseReceivedCommands": [{"appendContinuationItemsAction": {"continuationItems": items}}]}
    primary = {"sectionListRenderer": {"contents": items}}
    return {"contents": {"twoColumnSearchResultsRenderer": {"primaryContents": primary}}}


def channel_videos(found: list[Upload], start: int, token: Callable[[int], str]) -> Json:
    if not found:
        return {"alerts": [{"alertRenderer": {"type": "ERROR", "text": _text("This channel does not exist.")}}]}
    shown = found[start : start + RESULTS_A_PAGE]
    items = [{"richItemRenderer": {"content": _video(upload, byline=False)}} for upload in shown]
    items += _more(found, start, token)
    if start:
        return {"onResponseReceivedActions": [{"appendContinuationItemsAction": {"continuationItems": items}}]}
    tab = {"title": "Videos", "selected": True, "content": {"richGridRenderer": {"contents": items}}}
    return {
        "contents": {"twoColumnBrowseResultsRenderer": {"tabs": [{"tabRenderer": tab}]}},
        "metadata": {"channelMetadataRenderer": {"title": found[0].channel, "externalId": found[0].channel_id}},
    }


def _video(upload: Upload, byline: bool = True) -> Json:
    """A listed video has no licence, date or language."""
    video: Json = {"videoId": upload.id, "title": _text(_as_listed(upload, upload.title))}
    if byline:
        video["shortBylineText"] = _byline(upload, _as_listed(upload, upload.channel))
    if upload.live == "none":
        video["lengthText"] = _text(clock(round(upload.seconds)))
    elif upload.live == "live":
        video["thumbnailOverlays"] = [{"thumbnailOverlayTimeStatusRenderer": {"style": "LIVE"}}]
    else:
        video["upcomingEventData"] = {"startTime": "4102444800"}
    return {"videoRenderer": video}


def _more(found: list[Upload], start: int, token: Callable[[int], str]) -> list[Json]:
    if (end := start + RESULTS_A_PAGE) >= len(found):
        return []
    return [{"continuationItemRenderer": {"continuationEndpoint": {"continuationCommand": {"token": token(end)}}}}]


def _as_listed(upload: Upload, text: str) -> str:
    return f"{text} (in English)" if upload.translated else text


def _byline(upload: Upload, name: str) -> Json:
    return {"runs": [{"text": name, "navigationEndpoint": {"browseEndpoint": {"browseId": upload.channel_id}}}]}


def _text(text: str) -> Json:
    return {"runs": [{"text": text}]}
