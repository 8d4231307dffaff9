import random
import shutil
import subprocess
import threading

from tests.search.support import snapshot, upload
from tests.standin import keep_languages
from tests.support import CURATOR


def test_a_killed_search_ends_in_the_same_catalog_as_an_undisturbed_one(curator, root, standin, tmp_path):
    keep_languages(root, '[languages.en]\nkeywords = ["a", "b"]\n[languages.fr]\nkeywords = ["c", "d"]\n')
    standin.api.page_size = 4
    chance = random.Random(4)
    for number in range(30):
        title, channel = " ".join(chance.sample("abcd", 2)), f"Channel {chance.randrange(20)}"
        standin.add(upload(number, title, channel=channel, seconds=chance.choice([1, 600, 600])))
    undisturbed = shutil.copytree(root, tmp_path / "undisturbed")
    curator("-C", undisturbed, "search")
    calls = len(standin.asked("search"))

    for kind, delay in [("search", 0), ("videos", 0), ("videos", 0.004), ("search", 0.004)]:
        standin.requests.clear()
        with subprocess.Popen([*CURATOR, "-C", root, "search"], stderr=subprocess.DEVNULL) as process:

            def kill_at_the_second(request, kind=kind, delay=delay, process=process):
                if request.kind == kind and len(standin.asked(kind)) == 2:
                    killer = threading.Timer(delay, process.kill)
                    killer.start()
                    killer.join() if not delay else None

            standin.on_request = kill_at_the_second
        assert process.returncode != 0
    standin.on_request = lambda request: None
    assert 0 < curator("-C", root, "search", "--json").json()["calls"] < calls
    assert snapshot(root) == snapshot(undisturbed)
