// Ranks sections by the clues that they hold. A book is small enough to scan. The numbers
// here and in query.js were fitted to model-written queries, other than the benchmark's.
"use strict";

bookSearch.engine = ({ sections: rows, terms, symbols, sounds }) => {
  const { fold, remembered } = bookSearch;
  const MOST = 20;
  const sum = (items, part) => items.reduce((total, item) => total + part(item), 0);
  const sections = rows.map(([location, path, asked, text, code, boost]) => {
    const labels = [path[path.length - 1], ...asked].map(fold);
    return {
      location,
      path,
      shown: text,
      names: code,
      boost,
      page: location.split("#")[0],
      labels,
      label: labels.join("\n"),
      above: fold(path.slice(0, -1).join(" ")),
      text: fold(text),
      code: fold(code),
    };
  });
  const names = terms.flatMap(({ names, related }) => [...names, ...related].map(fold));
  const everything = [...sections.flatMap((s) => [s.label, s.text, s.code]), ...names].join("\n");
  const mend = bookSearch.speller(everything, names, sounds);
  const read = bookSearch.reader(terms);

  // Where the book has a clue, and how much that tells.
  const survey = remembered((key) => {
    const pattern = new RegExp(key);
    const pages = {};
    const uses = sections.map(({ label, labels, text, code, above, page }) => {
      const asked = pattern.test(label) ? labels.filter((one) => pattern.test(one)) : [];
      const [said, coded] = [pattern.test(text), pattern.test(code)];
      pages[page] = (pages[page] || 0) + asked.length + 0.2 * said;
      const own = 1.1 * asked.length ** 0.85 + 0.3 * said + 0.3 * coded;
      return { asked, said, shown: said || coded, own, above: pattern.test(above) };
    });
    // A word of substance comes back in the other questions or the text of a section that
    // is asked for with it. A turn of phrase does not, however rare it is.
    const again = sum(uses, ({ asked, said }) => (said || asked.length > 1 ? asked.length : 0));
    const substance = (again + 1.5) / (sum(uses, ({ asked }) => asked.length) + 3);
    const rarity = Math.log((uses.length + 1) / (sum(uses, ({ asked }) => asked.length > 0) + 0.5));
    const worth = uses.some(({ own }) => own) ? (rarity + 0.1) ** 0.4 * substance ** 0.8 : 0;
    return { pattern, uses, worth, pages, spread: sum(Object.values(pages), (n) => n) + 2 };
  });

  function score(at, clues, text) {
    const section = sections[at];
    const shares = new Map();
    const found = sum(clues, ({ share, term, uses, pages, spread }) => {
      const { asked, own, above } = uses[at];
      for (const label of asked) shares.set(label, (shares.get(label) || 0) + share);
      // A clue that a page holds much of speaks for all of its sections.
      const around = pages[section.page];
      const amount = own + 0.5 * above + 2 * (term?.section === at) + 0.12 * Math.sqrt(around);
      return share * (amount / (amount + 1) + (0.2 * around) / spread);
    });
    // How much of the query one heading, or one of the author's questions, holds.
    const likeness = ([label, share]) =>
      share ** 3 * Math.min(1, (text.length + 4) / (label.length + 4));
    return section.boost * (found + 0.2 * Math.max(0, ...[...shares].map(likeness)));
  }

  function meanings(query) {
    const bare = query.normalize("NFKC").replace(/什么意思|是什么|是啥|符号|[\s?$\\]/g, "");
    return symbols
      .filter(({ names }) => names.includes(bare))
      .map(({ symbol, meaning, location, above, words }) => {
        return { location, title: symbol, above, text: meaning, words };
      });
  }

  return (query) => {
    const typed = query.normalize("NFKC").slice(0, 80).trim();
    const meant = mend(typed);
    const { clues, telling, term, asking } = read(meant);
    const surveyed = (clue) => ({ ...clue, ...survey(clue.key) });
    const [all, strong] = [clues.map(surveyed), telling.map(surveyed)];
    const whole = sum(all, ({ weight, worth }) => weight * worth) || 1;
    for (const clue of all) clue.share = (clue.weight * clue.worth) / whole;
    // A name from code, typed alone, leads to where the page shows it.
    const lone = !term && /^[a-z]\w+$/.test(meant) && /[a-z][A-Z]|_/.test(typed);
    const scored = sections
      .flatMap((section, at) => {
        // A term alone leads to where it is taught. A question about it may not.
        const taught = term?.section === at;
        if (!taught && !strong.some(({ uses }) => uses[at].own)) return [];
        const points = score(at, all, meant) + 0.25 * taught;
        const first = lone ? strong[0].uses[at].shown : taught && !asking;
        return { section, points, first, term: taught ? term : undefined };
      })
      .sort((a, b) => b.first - a.first || b.points - a.points);
    const hits = scored
      .filter(({ points }) => points > scored[0].points / 4)
      .slice(0, MOST)
      .map(({ section, term }) => bookSearch.excerpt(section, strong, term));
    // `R2` is a term first, and `alpha` is more often a parameter than a letter.
    hits.splice(term || /^[a-z]{2}/i.test(query) ? 3 : 0, 0, ...meanings(query));
    return { hits, meant: meant === fold(typed) ? "" : meant };
  };
};
