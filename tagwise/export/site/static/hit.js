// Marks the hit that the search page links to as ?hit=START-END, and shows it. The positions count
// one character after each paragraph.

function markHit(start, end) {
  const pieces = [];
  let at = 0;
  for (const paragraph of document.querySelectorAll(".text p[id]")) {
    const walker = document.createTreeWalker(paragraph, NodeFilter.SHOW_TEXT);
    for (; at < end && walker.nextNode(); at += walker.currentNode.length) {
      const node = walker.currentNode;
      if (at + node.length <= start) continue;
      const piece = new Range();
      piece.setStart(node, Math.max(0, start - at));
      piece.setEnd(node, Math.min(node.length, end - at));
      pieces.push(piece);
    }
    at += 1;
  }
  for (const piece of pieces) piece.surroundContents(document.createElement("mark"));
  document.querySelector(".text mark")?.scrollIntoView({ block: "center" });
}

const hit = /[?&]hit=(\d+)-(\d+)/.exec(location.search);
if (hit) markHit(Number(hit[1]), Number(hit[2]));
