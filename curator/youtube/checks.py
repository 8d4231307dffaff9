"""Single questions to the API: does the key work, and what is this page's licence?"""

from curator.project import ProjectFolder
from curator.youtube.errors import Gone
from curator.youtube.key import api_key
from curator.youtube.videos import Finding, Video

ANY_VIDEO = "jNQXAC9IVRw"  # whether it exists does not matter


def check_key(project: ProjectFolder) -> bool:
    """Return whether there is a key; raise if it fails. This costs one unit, and no search call."""
    if not (key := api_key()):
        return False
    from curator.youtube.api import Api

    with Api(project, key, hasty=True) as api:
        api.videos([ANY_VIDEO])
    return True


def reported_license(project: ProjectFolder, video: Video) -> Finding | None:
    """Return what YouTube reports now, or None where that is unknown, as it is for any other site.

    A page without a licence row is ambiguous, so then the API is asked if there is a key.
    """
    if video.finding or not video.on_youtube or not (key := api_key()):
        return video.finding
    from curator.youtube.api import Api

    with Api(project, key) as api:
        found = api.videos([video.name])
    if not found:
        raise Gone("The video was removed or is unavailable.")
    return found[video.name].finding
