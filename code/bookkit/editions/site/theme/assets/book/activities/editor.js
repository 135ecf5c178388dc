// Turns a plain text area into an editor. If that cannot be fetched, the plain one stays.
import { addStyle, button, make } from "./elements.js";

const PLAIN = { wrap: "off", spellcheck: false, autocorrect: "off", autocapitalize: "off", autocomplete: "off" };
const SYMBOLS = "()[]:=,.@*+-/_";
let library;

async function loadLibrary() {
  const folder = new URL(`assets/book/runtime/${bookSite.runtime.editor}/`, bookSite.top);
  const names = ["index", "extensions/commands/index", "utils/index", "languages/python", "prism/languages/python"];
  const loaded = await Promise.all([...names.map((name) => import(`${folder}${name}.js`)), addStyle(`${folder}layout.css`)]);
  return { ...loaded[0], ...loaded[1], ...loaded[2] };
}

export function shortcuts(verb) {
  const control = /Mac|iP/.test(navigator.platform) ? "⌘" : "Ctrl";
  return make("span", { class: "book-shortcuts" }, `${control}+Enter ${verb}；先按 Esc，Tab 就不再缩进`);
}

// A box like the one that an exercise has from the start.
export function newCodeBox(label, id, original) {
  const area = make("textarea", { "aria-label": label, ...PLAIN });
  const box = make("div", { class: "book-code book-changed" }, make("div", { class: "book-sheet" }, area));
  bookDraft(box, id, original);
  return box;
}

export class Editor {
  constructor(box) {
    this.box = box;
    box.addEventListener("input", () => this.mark(null));
    this.ready = (library ??= loadLibrary()).then((prism) => this.#replace(prism), () => {});
  }

  get area() {
    return this.box.querySelector("textarea");
  }

  // A script may have set the value without an event.
  read() {
    this.area.dispatchEvent(new Event("input", { bubbles: true }));
    return this.area.value;
  }

  mark(line) {
    this.box.querySelectorAll(".pce-line").forEach((row, at) => row.classList.toggle("book-faulty", at + 1 === line));
  }

  async #replace(prism) {
    const plain = this.area;
    // An input method would lose the word that it is composing.
    if (this.box.dataset.composing) await new Promise((done) => plain.addEventListener("compositionend", () => setTimeout(done)));
    const { "Mod+Enter": _, ...keymap } = prism.defaultKeymap;
    const options = { language: "python", tabSize: 4, value: plain.value };
    const editor = prism.createEditor(plain.parentNode, options, prism.editorCommands(keymap), prism.editHistory());
    const area = editor.textarea;
    area.setAttribute("aria-label", plain.getAttribute("aria-label"));
    area.setAttribute("autocorrect", "off");
    area.setSelectionRange(plain.selectionStart, plain.selectionEnd);
    delete editor.keyCommandMap.Escape; // it would drop the focus
    guardKeys(editor, plain.matches(":hover"));
    if (document.activeElement === plain) area.focus({ preventScroll: true });
    plain.remove();
    // Its undo and redo fire no event. One on the text area would become a step of its history.
    editor.on("update", () => this.box.dispatchEvent(new Event("input")));
    this.box.classList.add("book-editing");
    this.box.append(keyRow(editor, prism));
  }
}

// Tab indents only after a click or a key, and not after Esc, so that it never traps.
function guardKeys({ container, textarea }, indents) {
  textarea.addEventListener("pointerdown", () => (indents = true));
  textarea.addEventListener("blur", () => (indents = false));
  const guard = (event) => {
    const composing = event.isComposing || event.keyCode === 229;
    if (composing || (event.key === "Tab" && !indents)) event.stopPropagation();
    else if (event.key !== "Shift") indents = event.key !== "Escape";
  };
  container.addEventListener("keydown", guard, { capture: true });
}

// What a phone's keyboard hides, or gives only in full width.
function keyRow(editor, { indentSelectedLines, insertTab, insertText }) {
  const indent = () => {
    const [start, end] = editor.getSelection();
    const blank = start === end && !editor.value.split("\n")[editor.activeLine - 1];
    return blank ? insertTab(editor, start) : indentSelectedLines(editor);
  };
  const keys = [
    button("⇥", indent),
    button("⇤", () => indentSelectedLines(editor, true)),
    ...[...SYMBOLS].map((symbol) => button(symbol, () => insertText(editor, symbol))),
  ];
  keys[0].setAttribute("aria-label", "缩进");
  keys[1].setAttribute("aria-label", "减少缩进");
  for (const key of keys) key.tabIndex = -1;
  const row = make("div", { class: "book-keys" }, ...keys);
  row.addEventListener("mousedown", (event) => event.preventDefault()); // the keyboard stays up
  return row;
}
