// Writes `records`, a map by id, over the reader's work, and offers the old work back.
// A record that changes again, here or in another tab, is no longer part of the offer.
function bookReplace(box, records, words, afterUndo) {
  const state = (id) => JSON.stringify(bookWork.read(id));
  let replaced = [...records].map(([id, record]) => {
    const old = bookWork.read(id);
    bookWork.write(id, record);
    return { id, old, left: state(id) };
  });
  // It is no part of the status, which the next report overwrites.
  const offer = Object.assign(document.createElement("p"), { className: "book-undo", textContent: `${words} ` });
  offer.setAttribute("role", "alert");
  const onclick = () => {
    for (const { id, old } of replaced) bookWork.write(id, old);
    afterUndo();
  };
  offer.append(Object.assign(document.createElement("button"), { type: "button", textContent: "撤销", onclick }));
  box.querySelector("[role=status]").after(offer);
  bookWork.watch(function withdraw() {
    replaced = replaced.filter(({ id, left }) => state(id) === left);
    if (replaced.length) return;
    offer.remove();
    bookWork.watchers.delete(withdraw);
  });
}
