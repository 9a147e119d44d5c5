"""Files for the browser that the app and a web companion share. `scripts.vendor` fills `vendor`."""

from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent


def asset(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")


@cache
def map_script() -> str:
    """Returns all that `placeMap` needs, as one script."""
    libraries = (asset(f"vendor/{name}.js") for name in ("leaflet", "topojson-client"))
    code = "\n;".join(text.partition("//# sourceMappingURL")[0] for text in libraries)
    outlines = f"const OUTLINES = {asset('vendor/outlines.json')};"
    return f"(function () {{\n{code}\n}}).call(globalThis);\n{outlines}\n{asset('place_map.js')}"


@cache
def map_style() -> str:
    """Leaflet's pictures are for controls that our map does not have."""
    rules = asset("vendor/leaflet.css").splitlines()
    return "\n".join(line for line in rules if "url(" not in line) + asset("place_map.css")
