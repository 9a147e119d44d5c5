"""What proxies, Windows and other services are known to do."""

import ssl
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import certifi
import httpx
import pytest
import requests

from ner_runners.llm.client import listed_models
from ner_runners.llm.endpoint import checked
from ner_runners.local.problems import explained
from tagwise.certificates import system_certificates
from tagwise.errors import TagwiseError
from tests.support.certificates import self_signed_server


@pytest.fixture
def proxy(tmp_path, monkeypatch):
    """A server whose certificate the system's store has only once `trust` is called."""
    for variable in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_DIR"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("SSL_CERT_FILE", certifi.where())
    with self_signed_server(tmp_path) as url:
        yield url, lambda: monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "certificate.pem"))


@pytest.mark.skipif(
    sys.platform != "linux", reason="only there a variable names the system's store"
)
def test_a_download_trusts_the_systems_certificates_and_names_a_refused_one(proxy):
    url, trust = proxy
    with pytest.raises(TagwiseError, match="certificate was refused"), explained("a/b"):
        requests.get(url, timeout=5)
    trust()
    with explained("a/b"):
        assert requests.get(url, timeout=5).status_code == 501
    assert httpx.get(url, verify=system_certificates()).status_code == 501
    assert ssl.SSLContext.__module__ == "ssl"


@pytest.mark.parametrize(
    "error",
    [
        ImportError(
            "DLL load failed while importing numpy_ops: The specified module could not be found."
        ),
        OSError('[WinError 126] The specified module could not be found. Error loading "c10.dll"'),
    ],
)
def test_a_windows_without_the_runtime_is_told_where_to_get_it(error):
    with pytest.raises(TagwiseError, match=r"Visual C\+\+ Redistributable from"), explained("a/b"):
        raise error


@pytest.mark.parametrize(
    "address",
    [
        "https://lab.openai.azure.com/",
        "https://lab.openai.azure.com/openai/v1/",
        "https://lab.openai.azure.com/openai/deployments/small/chat/completions?api-version=2025-01-01",
    ],
)
def test_azures_addresses_become_the_one_without_a_version(address):
    assert checked(address) == "https://lab.openai.azure.com/openai/v1"


def test_a_key_in_azures_address_is_still_refused():
    with pytest.raises(TagwiseError, match="Give the key separately"):
        checked("https://lab.openai.azure.com/openai/v1?api-version=1&api-key=secret")


def test_a_list_of_models_that_wants_anthropics_headers_gets_them():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            accepted = self.headers["x-api-key"] == "key" and self.headers["anthropic-version"]
            self.send_response(200 if accepted else 401)
            self.end_headers()
            self.wfile.write(b'{"data": [{"id": "small"}]}' if accepted else b"{}")

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        try:
            assert [model.name for model in listed_models(url, "key")] == ["small"]
            with pytest.raises(TagwiseError, match="did not accept the key"):
                listed_models(url, "other")
        finally:
            server.shutdown()
