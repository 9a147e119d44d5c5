// A map of places over outlines that we ship. It needs Leaflet, topojson-client and OUTLINES.

const NAMED_ON_THE_MAP = 12;

// Draws an empty map in the element, and returns what fills it. `open` gets a place that was clicked.
function placeMap(element, open) {
  const map = L.map(element, { minZoom: 1, maxZoom: 8, zoomSnap: 0.25, attributionControl: false });
  const credit = L.control.attribution({ prefix: false }).addTo(map);
  L.control.scale({ imperial: false }).addTo(map);
  map.createPane("outlines").style.zIndex = 150;
  const renderer = L.canvas({ pane: "outlines" });
  const looks = {
    land: { color: "#b4ae9f", fillColor: "#f5f2e9", fillOpacity: 1, weight: 0.6 },
    lakes: { color: "#9dbbd0", fillColor: "#d7e6f0", fillOpacity: 1, weight: 0.6 },
    rivers: { color: "#9dbbd0", weight: 0.8 },
  };
  for (const [name, style] of Object.entries(looks)) {
    const shapes = topojson.feature(OUTLINES, OUTLINES.objects[name]);
    for (const { geometry } of shapes.features) carryOverTheDateLine(geometry.coordinates);
    L.geoJSON(shapes, { style, renderer, interactive: false }).addTo(map);
  }
  credit.addAttribution("Natural Earth");
  const marks = L.layerGroup().addTo(map);
  const names = L.layerGroup().addTo(map);
  let [framed, rename, background] = [null, () => {}, null];
  map.on("moveend", () => rename());

  // Each place has `name`, `point`, `mentions` and `said`, and the most mentioned comes first.
  // `most` are the mentions of the largest mark. The view moves only if `frame` is new.
  // `tiles`, with a `url` and an `attribution`, come from outside, and are drawn over the outlines.
  return function fill({ places, most, frame, colour, tiles }) {
    map.setMaxZoom(tiles ? 17 : 8);
    if (tiles) (background ??= L.tileLayer(tiles.url, tiles)).addTo(map);
    else background?.remove();
    if (String(frame) !== framed) {
      framed = String(frame);
      map.fitBounds(frame, { padding: [40, 40], maxZoom: 6, animate: false });
    }
    marks.clearLayers();
    const drawn = places.map((place, rank) => {
      const radius = Math.max(3, 22 * Math.sqrt(place.mentions / Math.max(most, 10)));
      const look = { radius, color: "#333", weight: 0.8, fillColor: colour, fillOpacity: 0.65 };
      const mark = L.circleMarker(place.point, look).addTo(marks);
      mark.bindTooltip(asText(place.said)).on("click", () => open(place));
      const shape = mark.getElement();
      shape.setAttribute("role", "button");
      shape.setAttribute("aria-label", place.said);
      shape.setAttribute("tabindex", rank < NAMED_ON_THE_MAP ? 0 : -1);
      shape.addEventListener("keydown", (event) => event.key === "Enter" && open(place));
      return mark;
    });
    rename = () => nameTheLargest(map, names, places, drawn);
    rename();
  };
}

// A line that jumps from 180 degrees east to 180 west would be drawn across the whole world.
function carryOverTheDateLine(points) {
  if (Array.isArray(points[0]?.[0])) return points.forEach(carryOverTheDateLine);
  for (let n = 1; n < points.length; n++) {
    points[n][0] -= 360 * Math.round((points[n][0] - points[n - 1][0]) / 360);
  }
  if (points.some(([longitude]) => longitude < -181)) points.forEach((point) => (point[0] += 360));
}

// Names the most mentioned places that are in view, but none that would cover another.
function nameTheLargest(map, names, places, marks) {
  names.clearLayers();
  const taken = [];
  for (const [rank, place] of places.entries()) {
    if (taken.length === NAMED_ON_THE_MAP) break;
    if (!map.getBounds().contains(place.point)) continue;
    const [centre, radius] = [map.latLngToContainerPoint(place.point), marks[rank].getRadius()];
    const width = 7 * place.name.length + 6;
    const side = centre.x + radius + width > map.getSize().x ? -1 : 1;
    const offset = L.point(side * radius, 0);
    const start = centre.add(offset);
    const box = L.bounds([start.subtract([0, 8]), start.add([side * width, 8])]);
    if (taken.some((other) => other.intersects(box))) continue;
    taken.push(box);
    const direction = side > 0 ? "right" : "left";
    const look = { permanent: true, direction, offset, className: "place-name" };
    names.addLayer(L.tooltip(look).setLatLng(place.point).setContent(asText(place.name)));
  }
}

// Leaflet takes a string for HTML.
function asText(words) {
  return Object.assign(document.createElement("bdi"), { textContent: words });
}
