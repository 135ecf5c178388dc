// Keeps the text area in `box` equal to its draft, or to `original()` if that is newer.
function bookDraft(box, id, original) {
  const area = () => box.querySelector("textarea"); // the editor brings its own
  const note = Object.assign(document.createElement("p"), { className: "book-unsaved" });
  note.setAttribute("role", "alert");
  let known;
  box.addEventListener("compositionstart", () => (box.dataset.composing = "yes"));
  box.addEventListener("compositionend", () => delete box.dataset.composing);
  box.addEventListener("input", () => {
    const [{ value }, first] = [area(), original()];
    box.style.setProperty("--lines", value.split("\n").length);
    if (value === known) return;
    known = value;
    // As a draft, the original would outdate real work on another device.
    bookWork.keep(id, "draft", value === first.code ? undefined : value, first.at);
  });
  bookWork.watch(() => {
    const trouble = bookWork.trouble(id);
    if (note.textContent !== trouble) box.appendChild(note).textContent = trouble;
    if (!trouble) note.remove();
    const [{ draft }, first] = [bookWork.read(id), original()];
    const { code } = draft && !(first.at > draft.at) ? draft : first;
    if (code === known) return;
    area().value = known = code;
    area().dispatchEvent(new Event("input", { bubbles: true }));
  });
}
