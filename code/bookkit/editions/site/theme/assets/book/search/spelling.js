// Mends typing slips: a misspelt Latin word, or wrong characters in a Chinese term.
"use strict";

bookSearch.speller = (everything, names, sounds) => {
  // What a wrong character costs, in the units of `fluency`. An input method offers
  // characters of the same sound, so those are the likely slips.
  const [SAME_SOUND, OTHER] = [4, 16];
  const terms = new Set(names.join(" ").match(/\p{Script=Han}{2,}/gu));
  const vocabulary = new Map();
  for (const word of everything.match(/[a-z][a-z\d_]{2,}/g) || []) {
    vocabulary.set(word, (vocabulary.get(word) || 0) + 1);
  }

  // Insertions, deletions, changes and swaps.
  function distance(a, b) {
    let [older, old] = [[], [...Array(b.length + 1).keys()]];
    for (let i = 1; i <= a.length; i++) {
      const row = [i];
      for (let j = 1; j <= b.length; j++) {
        row[j] = Math.min(old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] !== b[j - 1]));
        if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) {
          row[j] = Math.min(row[j], older[j - 2] + 1);
        }
      }
      [older, old] = [old, row];
    }
    return old[b.length];
  }

  function respell(typed) {
    const word = typed.toLowerCase();
    if (word.length < 4 || everything.includes(word)) return word;
    // A name may be typed without its gaps: kmeans.
    if (names.some((name) => name.replace(/[\s–-]/g, "") === word)) return word;
    // Failing a near word, a name from code that the book lacks is the words in it.
    const words = typed.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/_/g, " ");
    let [best, least] = [words, word.length < 7 ? 2 : 3];
    for (const [known, uses] of vocabulary) {
      if (Math.abs(known.length - word.length) > 2) continue;
      const cost = distance(word, known) + (word[0] !== known[0]) + 1 / (2 + uses);
      if (cost < least) [best, least] = [known, cost];
    }
    return best;
  }

  const count = bookSearch.remembered((text) => everything.split(text).length - 1);

  // How likely the book is to go on with `char`, smoothed towards a shorter memory.
  function chance(before, char) {
    if (!before) return (count(char) + 20) / everything.length;
    return (count(before + char) + 8 * chance(before.slice(1), char)) / (count(before) + 8);
  }

  // The log probability of a stretch, and of the two characters that depend on it.
  function fluency(text, start, end) {
    let sum = 0;
    for (let at = start; at < Math.min(end + 2, text.length); at++) {
      sum += Math.log(chance(text.slice(Math.max(0, at - 2), at), text[at]));
    }
    return sum;
  }

  // Puts in the term that makes the text most like the book, if it is worth its cost.
  function rewrite(text) {
    const slips = text.split("").map((typed) => {
      const alike = sounds.filter((all) => all.includes(typed)).join("");
      // Otherwise only a character that the book hardly has is suspect: 轮廊系数.
      const other = count(typed) < 5 ? OTHER : Infinity;
      return (char) => (char === typed ? 0 : alike.includes(char) ? SAME_SOUND : other);
    });
    let [best, most] = [text, 0];
    for (const term of terms) {
      for (let start = 0, end = term.length; end <= text.length; start++, end++) {
        const cost = term.split("").reduce((sum, char, n) => sum + slips[start + n](char), 0);
        const near = cost <= (term.length > 2 ? OTHER : 2 * SAME_SOUND);
        if (!cost || !near || /\P{Script=Han}/u.test(text.slice(start, end))) continue;
        const other = text.slice(0, start) + term + text.slice(end);
        const gain = fluency(other, start, end) - fluency(text, start, end) - cost;
        if (gain > most) [best, most] = [other, gain];
      }
    }
    return most ? rewrite(best) : text;
  }

  return (text) => rewrite(bookSearch.fold(text.replace(/[a-z][a-z_]*/gi, respell)));
};
