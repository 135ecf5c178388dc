// Reads a query as a list of clues, each a pattern with a weight.
//
// Chinese has no spaces, and an index of words misses whatever it cut differently from
// the reader. So the clues are the glossary's terms, then each character or Latin word,
// alone and paired with the next.
"use strict";

bookSearch.fold = (text) => text.normalize("NFKC").toLowerCase().replace(/’/g, "'");

bookSearch.remembered = (work) => {
  const done = new Map();
  return (key) => {
    if (!done.has(key)) done.set(key, work(key));
    return done.get(key);
  };
};

bookSearch.reader = (terms) => {
  const { fold } = bookSearch;
  const WEIGHTS = { term: 1.5, related: 3, word: 1.8, char: 0.8, pair: 0.55, phrase: 1 };
  const UNITS = /\p{Script=Han}|\d+\.\d+|(?:(?!\p{Script=Han})[\p{L}\p{N}_])+/gu;
  const HAN = /\p{Script=Han}/u;
  const ASKING =
    /为什么|为啥|怎么样|怎么办|怎么|怎样|如何|区别|要不要|能不能|是不是|多少|哪个|哪些|哪里/;
  const EMPTY = new RegExp(
    `${ASKING.source}|什么意思|什么|啥意思|请问|到底|一下|可以|应该|需要|这个|那个` +
      "|[的了吗呢吧啊呀是和与跟我你啥咋叫]|\\b(?:an?|and|are|do|does|how|in|is|of|or|the|to|vs|what|why)\\b",
    "g",
  );

  const escape = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  // A Latin name starts a word, and a short one is a whole word. Its gaps are optional.
  const source = (name) =>
    (/^[a-z]/.test(name) ? "(?:^|[^a-z])" : "") +
    name.split(/[\s–-]+/).map(escape).join("[\\s–-]?") +
    (/^[a-z]{1,3}$/.test(name) ? "(?![a-z])" : "");
  const end = (name) => (/[a-z]$/.test(name) ? "s?(?![a-z_])" : "");
  const named = terms
    .flatMap((term) => [...term.names, ...term.related].map((name) => ({ term, name: fold(name) })))
    .map((entry) => ({ ...entry, pattern: new RegExp(source(entry.name) + end(entry.name)) }))
    .sort((a, b) => b.name.length - a.name.length);
  const blank = (text) => " ".repeat(text.length);

  return (text) => {
    const clues = new Map();
    const add = (names, weight, more) => {
      const key = names.map(source).join("|");
      if (!clues.has(key)) clues.set(key, { key, names, weight, ...more });
    };

    let rest = text;
    const meant = new Set();
    for (const { term, name, pattern } of named) {
      if (!pattern.test(rest)) continue;
      rest = rest.replace(pattern, (match) => {
        const before = /^[a-z]/.test(name) && !/^[a-z]/.test(match) ? match[0] : "";
        return before + blank(match.slice(before.length));
      });
      meant.add(term);
      const names = term.names.map(fold);
      if (!names.includes(name)) add([name], WEIGHTS.related, { term, telling: true });
      add(names, WEIGHTS.term / (names.includes(name) ? 1 : 3), { term, telling: true });
    }

    // Only a telling clue can bring a section into the results, and is highlighted there.
    const plain = rest.replace(EMPTY, blank);
    const onlyTerms = !/[\p{L}\p{N}]/u.test(plain.replace(/[要用有会]/g, ""));
    const units = [...text.matchAll(UNITS)];
    const addStretch = (name, start, end, weight, strong) => {
      // Parts of a term alone would find 归一化 in 逻辑回归一章.
      if (!rest.slice(start, end).trim()) return;
      const whole = plain.slice(start, end) === text.slice(start, end);
      add([name], weight, { telling: strong && whole });
    };
    units.forEach(({ 0: unit, index }, at) => {
      const stop = index + unit.length;
      const word = !HAN.test(unit) && unit.length > 1;
      const weight = word && plain[index] !== " " ? WEIGHTS.word : WEIGHTS.char;
      addStretch(unit, index, stop, weight, word || unit === text);
      if (!at) return;
      const { 0: last, index: start } = units[at - 1];
      if (!HAN.test(unit) || !HAN.test(last)) {
        addStretch(`${last} ${unit}`, start, stop, WEIGHTS.phrase, true);
      } else if (start + last.length === index) {
        addStretch(last + unit, start, stop, WEIGHTS.pair, true);
      }
    });
    const found = [...clues.values()];
    const telling = found.filter((clue) => clue.telling);
    return {
      clues: found,
      telling: telling.length ? telling : found,
      term: onlyTerms && meant.size === 1 ? [...meant][0] : undefined,
      asking: ASKING.test(rest),
    };
  };
};
