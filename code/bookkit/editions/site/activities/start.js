// Waits for the first click. Its syntax is old, so that an old browser can be told so.
{
  const folder = new URL("assets/book/activities/", bookSite.top);
  const ON_DISK =
    "直接打开的文件不能运行代码。请在首页 index.html 所在的文件夹里运行 " +
    "python -m http.server --bind 127.0.0.1，再打开 http://127.0.0.1:8000";
  let fetched;
  // A browser never repeats an `import()` that failed, so each file is fetched first.
  const load = async (name) => {
    const get = (file) => fetch(folder + file).then((reply) => (reply.ok ? reply.text() : Promise.reject()));
    fetched = fetched || Promise.all(bookSite.later.map(get));
    await fetched.catch(() => Promise.reject((fetched = null)));
    return import(`${folder}${name}.js`);
  };
  const obstacle = () => {
    if (!bookSite.runtime) return "这个站点构建时没有取到 Python 运行环境，所以不能运行代码。";
    if (location.protocol === "file:") return ON_DISK;
    const modern = window.WebAssembly && WebAssembly.Tag && window.DecompressionStream;
    return modern ? "" : bookSite.TOO_OLD;
  };
  bookSite.TOO_OLD = "这个浏览器太旧，不能运行 Python。请换用新版的 Chrome、Edge、Firefox 或 Safari，或者下载本页的笔记本。";

  for (const box of document.querySelectorAll("[data-activity]")) {
    const kind = box.dataset.activity;
    let actions;
    const begin = async () => {
      const module = await load(kind);
      return (actions = actions || module.default(box));
    };
    const act = async (action) => {
      delete box.dataset.verdict;
      let trouble = action === "run" || action === "open" ? obstacle() : "";
      if (!trouble && !actions) {
        await begin().catch((error) => {
          trouble = error instanceof SyntaxError ? bookSite.TOO_OLD : "下载失败。请看看网络，再点一次。";
        });
      }
      if (!trouble) return actions[action]();
      box.querySelector("[role=status]").textContent = trouble;
      box.dataset.verdict = "error";
    };
    box.addEventListener("click", ({ target }) => target.matches("[data-do]") && act(target.dataset.do));
    box.addEventListener("keydown", (event) => {
      event.stopPropagation(); // Material would turn the page on "n"
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || !event.target.matches("textarea")) return;
      event.preventDefault();
      act("run");
    });
    if (kind !== "exercise") continue;

    const editor = box.querySelector(".book-code");
    const code = editor.querySelector("textarea").defaultValue;
    editor.addEventListener("input", () => editor.classList.toggle("book-changed", editor.querySelector("textarea").value !== code));
    // Without the editor, the plain text area still serves.
    editor.addEventListener("focusin", () => begin().catch(() => {}));
    bookDraft(editor, box.dataset.id, () => ({ code }));
  }
}
