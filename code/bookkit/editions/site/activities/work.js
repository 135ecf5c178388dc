// The reader's work: one record for each activity, so that tabs do not undo each other.
const bookWork = {
  VERSION: 1,
  prefix: `bookkit:${bookSite.top.pathname}:`,
  // What storage refused, as `{ record, trouble }`. It lasts until the page is left.
  unsaved: new Map(),
  watchers: new Set(),

  valid(record) {
    const sound = (part) =>
      part === undefined || (part && typeof part.code === "string" && Number.isFinite(part.at));
    return !!record && record.version === this.VERSION && sound(record.draft) && sound(record.passed);
  },
  parse(text) {
    try {
      return JSON.parse(text);
    } catch (damaged) {
      return null;
    }
  },
  read(id) {
    let stored;
    try {
      stored = this.parse(localStorage.getItem(this.prefix + id));
    } catch (denied) {}
    return Object.assign(this.valid(stored) ? stored : {}, (this.unsaved.get(id) || {}).record);
  },
  // Why it could not be stored, or nothing.
  trouble(id) {
    return this.unsaved.has(id) ? this.unsaved.get(id).trouble : "";
  },
  write(id, parts) {
    const record = Object.assign({}, parts, { version: this.VERSION });
    const [key, empty] = [this.prefix + id, !record.draft && !record.passed];
    let trouble = "";
    try {
      const text = localStorage.getItem(key);
      const old = this.parse(text);
      if (old && old.version > this.VERSION) {
        trouble = "这里存着新版页面的记录，请刷新页面。现在的改动没有保存。";
      } else {
        if (text !== null && !this.valid(old)) localStorage.setItem(`${key}#${Date.now()}`, text);
        if (empty) localStorage.removeItem(key);
        else localStorage.setItem(key, JSON.stringify(record));
      }
    } catch (refused) {
      trouble = "没能保存：浏览器的存储已满或被禁用。离开本页之前，请用页首的“导出全书作答”。";
    }
    if (trouble && !empty) this.unsaved.set(id, { record, trouble });
    else this.unsaved.delete(id);
    this.askBeforeLeaving(this.unsaved.size);
    this.changed();
  },
  // Without `code`, the part is removed.
  keep(id, part, code, notBefore = 0) {
    const record = this.read(id);
    // Another device's clock may be ahead.
    const at = Math.max(Date.now(), notBefore, record[part] ? record[part].at + 1 : 0);
    if (code === undefined) delete record[part];
    else record[part] = { code, at };
    this.write(id, record);
  },
  askBeforeLeaving(wanted) {
    window.onbeforeunload = wanted ? () => true : null;
  },
  watch(watcher) {
    this.watchers.add(watcher);
    watcher();
  },
  changed() {
    this.watchers.forEach((watcher) => watcher());
  },
};
for (const type of ["storage", "pageshow"]) addEventListener(type, () => bookWork.changed());
