// Saves all of the reader's work to a file, and merges such a file in.
// It comes with the page, so that work can be rescued without a network, or from a disk.
for (const box of document.querySelectorAll(".book-progress")) {
  const FORMAT = "bookkit-work";
  const status = box.querySelector("[role=status]");

  function stored() {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(bookWork.prefix));
      return keys.sort().map((key) => [key.slice(bookWork.prefix.length), localStorage.getItem(key)]);
    } catch (denied) {
      return [];
    }
  }

  function save() {
    const [work, unreadable] = [{}, {}];
    for (const [id, text] of stored()) {
      if (bookWork.valid(bookWork.parse(text))) work[id] = bookWork.read(id);
      else unreadable[id] = text;
    }
    for (const id of bookWork.unsaved.keys()) work[id] = bookWork.read(id);
    const file = { format: FORMAT, version: bookWork.VERSION, work };
    const count = Object.keys(work).length;
    if (Object.keys(unreadable).length) file.unreadable = unreadable;
    else if (!count) return "还没有写过代码，没有可以导出的。";
    const href = URL.createObjectURL(new Blob([JSON.stringify(file, null, 1)], { type: "application/json" }));
    const download = `作答-${new Date().toLocaleDateString("sv")}.json`;
    Object.assign(document.createElement("a"), { href, download }).click();
    bookWork.askBeforeLeaving(false);
    return `已导出 ${count} 处的代码。在别的设备上点“导入”，就能接着做。`;
  }

  function merge(text) {
    const file = bookWork.parse(text);
    if (!file || file.format !== FORMAT) return "这不是本书导出的文件，没有导入。原有的作答都还在。";
    if (file.version > bookWork.VERSION) return "这个文件来自新版的页面，请刷新页面再导入。原有的作答都还在。";
    const records = file.work && file.work.constructor === Object && Object.entries(file.work);
    if (file.version !== bookWork.VERSION || !records || !records.every(([, record]) => bookWork.valid(record))) {
      return "这个文件损坏了，没有导入。原有的作答都还在。";
    }
    const [taken, replacing, kept] = [new Map(), new Map(), new Set()];
    for (const [id, theirs] of records) {
      const ours = bookWork.read(id);
      for (const part of ["draft", "passed"]) {
        const [here, there] = [ours[part], theirs[part]];
        if (!there || (here && here.code === there.code)) continue;
        if (here && here.at >= there.at) kept.add(id);
        else {
          ours[part] = there;
          taken.set(id, ours);
          if (here) replacing.set(id, ours);
        }
      }
    }
    for (const [id, record] of taken) if (!replacing.has(id)) bookWork.write(id, record);
    bookReplace(box, replacing, `有 ${replacing.size} 处，文件里的较新，换掉了这个浏览器里的。`, () => (status.textContent = ""));
    const note = kept.size ? `有 ${kept.size} 处，这个浏览器里的更新，所以没有换；要用文件里的，先重置那一处再导入。` : "";
    const troubles = new Set([...taken.keys()].map((id) => bookWork.trouble(id)));
    return [`已导入 ${taken.size} 处的代码。`, note, ...troubles].join("");
  }

  const chooser = box.appendChild(document.createElement("input"));
  Object.assign(chooser, { type: "file", accept: ".json,application/json", hidden: true });
  chooser.addEventListener("change", async () => {
    if (!chooser.files.length) return;
    status.textContent = merge(await new Response(chooser.files[0]).text().catch(() => ""));
    chooser.value = "";
  });
  box.querySelector("[data-do=save]").addEventListener("click", () => (status.textContent = save()));
  box.querySelector("[data-do=load]").addEventListener("click", () => chooser.click());
}
