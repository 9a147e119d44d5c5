// Draws the map page's places, each of which leads to its own page.

function siteData(_, view) {
  const element = document.querySelector(".place-map");
  element.hidden = false;
  placeMap(element, (place) => location.assign(view.addresses[view.places.indexOf(place)]))(view);
}
