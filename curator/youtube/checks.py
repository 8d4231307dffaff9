"""Single questions to the API: does the key work, and what is this page's licence?"""

from curator.catalog.videos import Finding
from curator.project import ProjectFolder
from curator.youtube.errors import Inconclusive, Refused
from curator.youtube.key import api_key
from curator.youtube.videos import LASTING_VIDEO, Video


def check_key(project: ProjectFolder) -> bool:
    """Return whether there is a key; raise if it fails. This costs one unit, and no search call."""
    if not (key := api_key()):
        return False
    from curator.youtube.api import Api

    with Api(project, key, hasty=True) as api:
        api.videos([LASTING_VIDEO])
    return True


def reported_license(project: ProjectFolder, video: Video) -> Finding | None:
    """Return what YouTube reports now, or None where that is unknown, as it is for any other site.

    A page names no licence but Creative Commons, so for one without, the API is asked if there is a key.
    """
    if video.finding or not video.on_youtube or not (key := api_key()):
        return video.finding
    from curator.youtube.api import Api

    with Api(project, key) as api:
        try:
            return api.videos([video.name]).get(video.name, video).finding
        except Refused as error:  # it is the request that was refused, not the video
            raise Inconclusive(error.message, error.hint) from error
