// Draws the network page's names and ties, each of which leads to its passages.

const SHAPES = { PER: "ellipse", LOC: "rectangle", ORG: "diamond" };

function siteData(_, elements) {
  const container = document.querySelector(".network");
  const { color, backgroundColor } = getComputedStyle(document.body);
  const name = {
    label: "data(name)",
    width: "data(size)",
    height: "data(size)",
    shape: (node) => SHAPES[node.data("kind")] ?? "triangle",
    color,
    "background-color": "data(colour)",
    "font-family": "system-ui, sans-serif",
    "font-size": 13,
    "text-valign": "bottom",
    "text-margin-y": 2,
    "text-outline-color": backgroundColor,
    "text-outline-width": 2,
    "text-events": "yes",
  };
  container.hidden = false;
  const network = cytoscape({
    container,
    elements,
    layout: { name: "preset", padding: 15 },
    minZoom: 0.2,
    maxZoom: 3,
    style: [
      { selector: "node", style: name },
      { selector: "edge", style: { width: "data(width)", "line-color": "#999", opacity: 0.6 } },
      { selector: "edge.near", style: { "line-color": color, opacity: 1 } },
    ],
  });
  network.on("tap", "*", ({ target }) => location.assign(target.data("address")));
  network.on("mouseover mouseout", "*", ({ target, type }) => {
    target.union(target.connectedEdges()).toggleClass("near", type === "mouseover");
    container.style.cursor = type === "mouseover" ? "pointer" : "";
  });
}
