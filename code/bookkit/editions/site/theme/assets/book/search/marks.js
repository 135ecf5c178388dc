// Highlights words, in a result and in the section that it leads to.
"use strict";

bookSearch.mark = (root, words) => {
  const literal = (word) => word.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  const longest = words.filter(Boolean).sort((a, b) => b.length - a.length);
  if (!longest.length) return [];
  const pattern = new RegExp(`(${longest.map(literal).join("|")})`, "i");
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const [nodes, marks] = [[], []];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  for (const node of nodes) {
    const pieces = node.data.split(pattern);
    const taboo = "math, svg, script, style, textarea, button, output, .book-answer, .book-waiting";
    if (pieces.length === 1 || node.parentElement.closest(taboo)) continue;
    const wrap = (piece) => {
      marks.push(Object.assign(document.createElement("mark"), { textContent: piece }));
      return marks[marks.length - 1];
    };
    node.replaceWith(...pieces.map((piece, at) => (at % 2 ? wrap(piece) : piece)));
  }
  return marks;
};

bookSearch.arrive = (words) => {
  const article = document.querySelector("article");
  for (const old of article.querySelectorAll("mark.book-found")) old.replaceWith(old.textContent);
  article.normalize();
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  const headings = [...article.querySelectorAll("h1, h2, h3, h4")];
  const start = target || headings[0] || article;
  const follows = (a, b) => a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING;
  const end = headings.find((heading) => follows(start, heading));
  const marks = [];
  for (const block of article.children) {
    const begun = block.contains(start) || follows(start, block);
    if (begun && (!end || follows(block, end))) marks.push(...bookSearch.mark(block, words));
  }
  for (const mark of marks) mark.className = "book-found";
  // An answer is unfolded only if the words are nowhere else.
  const first = marks.find((mark) => !mark.closest("details:not([open])")) || marks[0];
  if (!first) return;
  for (let box = first; (box = box.parentElement.closest("details")); ) box.open = true;
  const below = first.getBoundingClientRect().bottom - start.getBoundingClientRect().top;
  if (below > innerHeight - 120) first.scrollIntoView({ block: "center" });
};
