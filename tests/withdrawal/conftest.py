from tests.release.conftest import own_user_cache, release, released_template, screened, screened_template

__all__ = ["own_user_cache", "release", "released_template", "screened", "screened_template"]
