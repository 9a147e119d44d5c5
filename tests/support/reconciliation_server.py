"""A reconciliation service on a loopback port, written from the API's version 0.2."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

from tests.support.openai_server import Response

WIKIDATA = {
    "versions": ["0.2"],
    "name": "Loopback",
    "identifierSpace": "http://www.wikidata.org/entity/",
    "schemaSpace": "http://www.wikidata.org/prop/direct/",
    "extend": {"property_settings": []},
}


@dataclass
class Reconciler:
    """`known` has each name's candidates. `first` are the responses to the first posts, where None
    is the usual one."""

    known: dict
    manifest: dict
    first: list = field(default_factory=list)
    points: dict = field(default_factory=dict)
    url: str = ""
    forms: list = field(default_factory=list)

    @property
    def batches(self):
        return [[q["query"] for q in x["queries"].values()] for x in self.forms if "queries" in x]

    def answer(self, form):
        self.forms.append(form)
        if self.first and (response := self.first.pop(0)):
            return response
        if extend := form.get("extend"):
            rows = {
                i: {"P625": [{"str": self.points[i]} if i in self.points else {}]}
                for i in extend["ids"]
            }
            return Response({"meta": [{"id": "P625"}], "rows": rows})
        queries = form["queries"].items()
        return Response(
            {k: {"result": self.known.get(q["query"], [])[: q["limit"]]} for k, q in queries}
        )


def candidate(id_, name, score=50, **more):
    return {"id": id_, "name": name, "score": score, "match": False, "type": [], **more}


@contextmanager
def reconciler(known, manifest=WIKIDATA, **more):
    service = Reconciler(known, manifest, **more)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            manifest = service.manifest
            self.respond(manifest if isinstance(manifest, Response) else Response(manifest))

        def do_POST(self):
            assert self.headers["Content-Type"] == "application/x-www-form-urlencoded"
            form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
            self.respond(service.answer({name: json.loads(text) for name, (text,) in form.items()}))

        def respond(self, response):
            body = response.body
            data = (body if isinstance(body, str) else json.dumps(body)).encode()
            self.send_response(response.status)
            for name, value in {"Content-Length": str(len(data)), **response.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        service.url = f"http://127.0.0.1:{server.server_port}/api"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield service
        finally:
            server.shutdown()
