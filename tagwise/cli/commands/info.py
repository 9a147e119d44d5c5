"""`tagwise info`."""

import json
from argparse import Namespace

from tagwise.cli.base import Command, add_study, open_study


def run(options: Namespace) -> None:

    with open_study(options) as study:
        sizes = {name: study.size(name) for name in study.layers(None)}
        layers = {n: {"documents": s.documents, "mentions": s.mentions} for n, s in sizes.items()}
        info = {"documents": study.document_count(None), "layers": layers}
    print(json.dumps(info, ensure_ascii=False, indent=2))


INFO = Command("info", "Count a study's documents and layers, as JSON.", add_study, run)
