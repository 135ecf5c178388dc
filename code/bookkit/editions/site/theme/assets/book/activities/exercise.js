// An exercise: checks the reader's function, and keeps the code that passed.
import { Editor, shortcuts } from "./editor.js";
import { forget } from "./report.js";
import { runner } from "./runner.js";

export default function exercise(box) {
  const { id } = box.dataset;
  const editor = new Editor(box.querySelector(".book-code"));
  const { run, cancel } = runner(box, editor, (code) => bookWork.keep(id, "passed", code));
  box.querySelector(".book-bar").append(shortcuts("检查"));
  return {
    run,
    reset() {
      cancel();
      forget(box, [id], () => editor.area.focus());
    },
  };
}
