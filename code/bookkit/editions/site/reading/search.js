// Opens the search. The index and the engine are fetched only then.
const bookSearch = {};
(() => {
  const dialog = document.querySelector(".book-search");
  if (!dialog) return;
  const here = document.currentScript.src;
  const status = dialog.querySelector("[role=status]");
  const PARTS = ["index", "spelling", "query", "rank", "excerpt", "marks", "results"];
  const loading = new Map();
  // Plain scripts, which a page opened from a disk may load too.
  const load = (name) => {
    const script = document.createElement("script");
    const fetchIt = (resolve, reject) => {
      script.src = new URL(`search/${name}.js`, here);
      script.onload = resolve;
      script.onerror = () => reject(loading.delete(name));
      document.head.append(script);
    };
    if (!loading.has(name)) loading.set(name, new Promise(fetchIt));
    return loading.get(name);
  };

  let ready;
  async function getReady() {
    status.textContent = "正在加载索引…";
    try {
      await Promise.all(PARTS.map(load));
    } catch (error) {
      status.textContent = "索引没能加载。检查网络之后，再输入一次";
      ready = undefined;
      return;
    }
    bookSearch.show(dialog, new URL("../..", here));
  }
  const prepare = () => (ready = ready || getReady());
  const open = () => {
    dialog.showModal();
    dialog.querySelector("input").select();
    prepare();
  };

  document.querySelector(".book-search-open").addEventListener("click", open);
  dialog.addEventListener("input", prepare);
  dialog.addEventListener("click", ({ target }) => {
    if (target === dialog || target.closest("button")) dialog.close();
  });
  dialog.addEventListener("keydown", (event) => event.stopPropagation()); // Material's keys
  addEventListener("keydown", (event) => {
    const typing = event.target.closest?.("input, textarea, [contenteditable], dialog");
    if (event.key !== "/" || typing || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    open();
  });

  const words = new URLSearchParams(location.search).get("h");
  const again = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  if (words && !again) {
    const arrive = () => bookSearch.arrive(words.split("|").slice(0, 12));
    addEventListener("load", () => load("marks").then(arrive, () => {}));
  }
})();
