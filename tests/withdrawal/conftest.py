from tests.release.conftest import release, released_template, screened, screened_template

__all__ = ["release", "released_template", "screened", "screened_template"]
