// Writes in an activity's status: a verdict, a wait, or an offer to undo.
import { make } from "./elements.js";

const SIGNS = { pass: "✓ ", fail: "✗ ", error: "✗ " };
const code = (text) => make("samp", { tabindex: 0 }, text);

function say(box, tone, ...parts) {
  box.querySelector("[role=status]").replaceChildren(make("div", { class: `book-report book-is-${tone}` }, ...parts));
}

export function clear(box) {
  delete box.dataset.verdict;
  box.querySelector("[role=status]").replaceChildren();
}

export function showReport(box, { verdict, message, hint, rows = [], printed }) {
  const parts = [];
  if (message) parts.push(make("p", { class: "book-verdict" }, SIGNS[verdict] + message));
  if (hint) parts.push(make("p", {}, make("b", {}, "提示："), hint));
  if (message && printed) rows = [...rows, ["你打印的", printed.trimEnd()]];
  if (!message && printed) parts.push(code(printed.trimEnd()));
  if (rows.length) {
    const pairs = rows.map(([label, text]) => [make("dt", {}, label), make("dd", {}, code(text))]);
    parts.push(make("dl", {}, ...pairs.flat()));
  }
  if (parts.length) say(box, message ? verdict : "plain", ...parts);
  else clear(box);
  box.dataset.verdict = verdict;
}

// Gives a function to call with the wait's words and, if known, the share done.
export function waiting(box) {
  const words = make("p", { class: "book-verdict" });
  const bar = make("progress", { "aria-label": "进度" });
  return (text, share) => {
    if (!words.isConnected) say(box, "plain", words, bar);
    if (words.textContent !== text) words.textContent = text; // or a screen reader repeats it
    bar.hidden = share === undefined;
    bar.value = share ?? 0;
  };
}

// Removes the stored work of `ids`, and offers it back.
export function forget(box, ids, afterUndo) {
  const worked = ids.filter((id) => bookWork.read(id).draft || bookWork.read(id).passed);
  clear(box);
  bookReplace(box, new Map(worked.map((id) => [id, {}])), "已恢复原来的代码。", afterUndo);
}
