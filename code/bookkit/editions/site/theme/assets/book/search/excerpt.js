// What a result shows of its section: the sentences that hold most of the query.
"use strict";

bookSearch.excerpt = (section, clues, term) => {
  // The words to highlight: the clues' matches, joined where they touch.
  function wordsIn(text) {
    const marked = Array(text.length).fill(false);
    const lower = text.toLowerCase();
    for (const clue of clues) {
      for (const match of lower.matchAll(new RegExp(clue.key, "g"))) {
        const latin = clue.names.some((name) => /^[a-z]/.test(name) && match[0][1] === name[0]);
        const skip = latin && !/^[a-z]/.test(match[0]) ? 1 : 0;
        marked.fill(true, match.index + skip, match.index + match[0].length);
      }
    }
    const spans = marked.map((on, at) => (on ? text[at] : "\n")).join("");
    return [...new Set(spans.split("\n").filter(Boolean))];
  }

  function worth(text) {
    const folded = bookSearch.fold(text);
    return clues.reduce((sum, clue) => sum + clue.pattern.test(folded) * clue.worth, 0);
  }

  const sentences = section.shown.match(/[^。？！；]+[。？！；]?/g) || [""];
  // Of two that are as good, the one with fewer formulas left out reads better.
  const worths = sentences.map((one) => worth(one) * 0.98 ** one.split("…").length);
  const best = worths.indexOf(Math.max(...worths));
  const inCode = section.names.split(" ").filter(worth).slice(0, 6);
  const title = section.path[section.path.length - 1];
  let text = sentences.slice(best, best + 3).join("").trim();
  text = text.slice(Math.max(0, text.indexOf(wordsIn(text)[0]) - 40));
  if (!worths[best] && inCode.length) text = `代码里用到：${inCode.join("、")}`;
  return {
    location: (section.path.length > 1 && term?.location) || section.location,
    title,
    above: section.path.slice(0, -1).join(" › "),
    text: term?.meaning || (text.length > 90 ? `${text.slice(0, 90)}…` : text),
    words: wordsIn([title, section.shown, ...inCode].join("\n")).slice(0, 12),
  };
};
