import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from curator.errors import CuratorError
from curator.models.hub import HubModel, ModelUnavailable, cached_model, download_model, local_model

COMMIT = "a" * 40
MODEL = HubModel("someone/model", COMMIT, ("onnx/weights.onnx", "config.json"))


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A stand-in for the hub on loopback, and an empty cache."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.asked.append(self.path)
            body = server.files.get(self.path.removeprefix(f"/someone/model/resolve/{COMMIT}/"))
            self.send_response(200 if body else 404)
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("ETag", hashlib.sha256(body or b"").hexdigest())
            self.send_header("Content-Length", str(len(body or b"")))
            self.end_headers()
            return body or b""

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.asked, server.files = [], {"onnx/weights.onnx": b"weights", "config.json": b"{}"}
    address = f"http://127.0.0.1:{server.server_port}"
    template = address + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", address)
    monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_a_model_is_downloaded_once_at_its_revision(hub):
    notes = []
    assert cached_model(MODEL) is None
    folder = download_model(MODEL, "", notes.append)
    assert (folder / "onnx/weights.onnx").read_bytes() == b"weights"
    hub.asked.clear()
    assert download_model(MODEL, "", notes.append) == cached_model(MODEL) == folder
    assert (len(notes), hub.asked) == (1, [])


def test_a_missing_file_names_the_model_and_the_remedy(hub):
    del hub.files["config.json"]
    with pytest.raises(ModelUnavailable, match=r"someone/model could not be downloaded \(the hub answered 404\). Try"):
        download_model(MODEL, "Try another.")
    assert cached_model(MODEL) is None


def test_with_no_network_it_fails_without_retrying(hub, monkeypatch):
    hub.shutdown()
    hub.server_close()
    monkeypatch.setattr("time.sleep", lambda _: pytest.fail("it waited to try again"))
    with pytest.raises(ModelUnavailable, match="could not be downloaded"):
        download_model(MODEL, "")


def test_a_wrong_path_is_an_error_and_not_a_skipped_check(tmp_path):
    with pytest.raises(CuratorError, match="no model at") as raised:
        local_model(str(tmp_path / "absent.onnx"))
    assert not isinstance(raised.value, ModelUnavailable)
