"""The stand-in's player answers: a video's details and formats, in YouTube's shape. Every client gets the same."""

from pathlib import Path
from typing import Any

from curator.demo.standin import faults
from curator.demo.standin.faults import Fault
from curator.demo.standin.uploads import Refusal, Track, Upload
from curator.rules.languages import language_name

Json = dict[str, Any]

_SUFFIXES = {"original": " original", "descriptive": " descriptive"}
_PICTURE = {"itag": 137, "mimeType": 'video/mp4; codecs="avc1.640028"', "quality": "hd1080", "height": 1080}
_FORMAT_18 = {
    "itag": 18,
    "mimeType": 'video/mp4; codecs="avc1.42001E, mp4a.40.2"',
    "quality": "medium",
    "qualityLabel": "360p",
    "height": 360,
    "audioChannels": 2,
}


def player_answer(upload: Upload, fault: Fault, endpoint: str) -> Json:
    if refusal := faults.refusal(fault):
        return {"playabilityStatus": _refused(refusal)}
    seconds = str(round(upload.seconds) if upload.live == "none" else 0)
    details = {
        "videoId": "aQvGIIdgFDM" if fault == "wrong-video" else upload.id,
        "title": upload.title,
        "author": upload.channel,
        "channelId": upload.channel_id,
        "lengthSeconds": seconds,
        "isLive": upload.live == "live",
        "isLiveContent": upload.live == "live",
    }
    answer = {
        "playabilityStatus": {"status": "OK"},
        "videoDetails": details,
        "microformat": {"playerMicroformatRenderer": {"uploadDate": upload.published, "lengthSeconds": seconds}},
        "streamingData": _streams(upload, fault, endpoint),
    }
    if upload.live == "none":
        spec = f"{endpoint}/storyboard/$L/$N.jpg?v={upload.id}|48#27#100#10#10#0#default#signature"
        answer["storyboards"] = {"playerStoryboardSpecRenderer": {"spec": spec}}
    if upload.language:
        answer["captions"] = _captions(upload.language, endpoint)
    return answer


def _refused(refusal: Refusal) -> Json:
    screen = {"reason": {"simpleText": refusal.reason}, "subreason": {"simpleText": refusal.subreason}}
    return {"status": refusal.status, "reason": refusal.reason, "errorScreen": {"playerErrorMessageRenderer": screen}}


def _streams(upload: Upload, fault: Fault, endpoint: str) -> Json:
    def address(track: int, withheld: bool) -> Json:
        challenge = "&n=unsolvable" if fault == "js-challenge" else ""
        return {} if withheld else {"url": f"{endpoint}/media?v={upload.id}&track={track}{challenge}"}

    tracks, withheld = upload.offered_tracks(), fault in ("sabr", "only-18")
    partly = {"only-dubs": lambda track: track.role == "original", "only-low": lambda track: track.quality != "low"}
    is_withheld = partly.get(str(fault), lambda track: withheld)
    audio = [_audio(upload, track) | address(index, is_withheld(track)) for index, track in enumerate(tracks)]
    default = next((index for index, track in enumerate(tracks) if track.role == "default"), 0)
    return {
        "formats": [_FORMAT_18 | address(default, fault == "sabr")],
        "adaptiveFormats": [_PICTURE | address(default, withheld), *audio],
    }


def _audio(upload: Upload, track: Track) -> Json:
    itag, bitrate = (251, 130_000) if track.quality == "medium" else (249, 50_000)
    stream: Json = {
        "itag": itag,
        "mimeType": 'audio/webm; codecs="opus"',
        "bitrate": bitrate,
        "quality": "tiny",
        "audioQuality": f"AUDIO_QUALITY_{track.quality.upper()}",
        "audioChannels": 2,
    }
    if upload.lists_size:
        stream["contentLength"] = str(track.audio.stat().st_size if isinstance(track.audio, Path) else len(track.audio))
    if track.drc:
        stream["isDrc"] = True
    if track.role != "only" and track.language:
        name = language_name(track.language) + _SUFFIXES.get(track.role, "")
        stream["audioTrack"] = {"id": f"{track.language}.4", "displayName": name}
        stream["audioTrack"]["audioIsDefault"] = track.role == "default"
    return stream


def _captions(language: str, endpoint: str) -> Json:
    """yt-dlp guesses the language of an unlabelled track from the automatic captions."""
    track = {
        "baseUrl": f"{endpoint}/captions?lang={language}",
        "name": {"simpleText": f"{language_name(language)} (auto-generated)"},
        "vssId": f"a.{language}",
        "languageCode": language,
        "kind": "asr",
        "isTranslatable": True,
    }
    return {"playerCaptionsTracklistRenderer": {"captionTracks": [track]}}
