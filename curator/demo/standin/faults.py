"""What can go wrong with one upload (`Upload.fault`) or with all of them (`StandIn.block`).

A fault is a `Refusal`, a key of `REFUSALS`, or one of these:

    http-429        every page and player request gets this status; any other status works too
    portal          a network's sign-in page answers every page and player request
    wrong-video     the player answers for another video, as it does to a blocked address
    no-page-data    the player answers, but the data with the owner, the licence and any listing is empty
    page-data-429   the player answers, but requests for that data get HTTP 429
    no-owner        that data comes without its part for the owner and the licence
    sabr            no format has an address
    only-18         only format 18, a small picture with unlabelled sound, has an address
    only-low        only the tracks of low quality have an address
    only-dubs       the original track has no address
    js-challenge    every address holds a challenge that can't be solved
    media-403       every transfer is refused
    media-portal    a network's sign-in page answers every transfer
"""

from curator.demo.standin.uploads import Refusal

Fault = str | Refusal | None

_UNAVAILABLE = "Video unavailable"
REFUSALS = {
    "private": Refusal("LOGIN_REQUIRED", "Private video", "Sign in if you've been granted access to this video"),
    "removed": Refusal("ERROR", _UNAVAILABLE, "This video has been removed by the uploader"),
    "deleted": Refusal("ERROR", _UNAVAILABLE),
    "age": Refusal("LOGIN_REQUIRED", "Sign in to confirm your age", "This video may be inappropriate for some users."),
    "members": Refusal("UNPLAYABLE", "Join this channel to get access to members-only content like this video."),
    "geo": Refusal("UNPLAYABLE", _UNAVAILABLE, "The uploader has not made this video available in your country"),
    "upcoming": Refusal("LIVE_STREAM_OFFLINE", "This live event will begin in 3 hours."),
    "bot": Refusal("LOGIN_REQUIRED", "Sign in to confirm you’re not a bot", "This helps protect our community."),
    "throttled": Refusal("UNPLAYABLE", _UNAVAILABLE, "This content isn't available, try again later."),
    "restricted-mode": Refusal(
        "ERROR", _UNAVAILABLE, "This video is restricted. Please check the network administrator restrictions."
    ),
    "no-embedding": Refusal(
        "UNPLAYABLE", _UNAVAILABLE, "Playback on other websites has been disabled by the video owner"
    ),
}
PORTAL = "<!DOCTYPE html><html><title>Guest Wi-Fi</title><body>Accept the terms to go online.</body></html>"


def refusal(fault: Fault) -> Refusal | None:
    return REFUSALS.get(fault) if isinstance(fault, str) else fault


def http_status(fault: Fault) -> int | None:
    return int(fault.removeprefix("http-")) if isinstance(fault, str) and fault.startswith("http-") else None
