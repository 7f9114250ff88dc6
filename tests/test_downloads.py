import functools
import hashlib
import http.server
import threading

import pytest

from keras_w2v import downloads

TEXT = b"a b c d\n"


@pytest.fixture
def server(tmp_path, monkeypatch):
    (tmp_path / "served.txt").write_bytes(TEXT)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as local:
        threading.Thread(target=local.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{local.server_port}/served.txt"
        download = downloads.Download(url, hashlib.sha256(TEXT).hexdigest())
        monkeypatch.setitem(downloads.DOWNLOADS, "text8", download)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield tmp_path / "served.txt"
        local.shutdown()


def test_downloads_once(server, tmp_path):
    path = downloads.fetch("text8", tmp_path / "cache")
    server.unlink()
    assert downloads.fetch("text8", tmp_path / "cache") == path and path.read_bytes() == TEXT


def test_wrong_bytes_are_refused(server, tmp_path):
    server.write_bytes(b"a login page")
    with pytest.raises(OSError, match="Could not fetch text8"):
        downloads.fetch("text8", tmp_path / "cache")
