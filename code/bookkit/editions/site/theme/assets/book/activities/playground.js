// A figure whose points the reader moves. Python computes all that is drawn.
import { Board } from "./board.js";
import { button, make } from "./elements.js";
import { Pieces } from "./pieces.js";
import { ask, failure, specOf } from "./python.js";
import { clear, forget, showReport, waiting } from "./report.js";

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export default function playground(box) {
  const bar = box.querySelector(".book-bar");
  const opener = bar.firstChild;
  const stage = make("div");
  const own = make("p", { class: "book-own" });
  const replay = Object.assign(button("重播", "replay"), { hidden: true });
  const showCode = button("改代码", "toggleCode");
  const tools = [replay, button("重置点", "resetPoints"), showCode, button("回到原图", "close")];
  let spec, board, pieces, codes, next, busy, opening;

  // Only the latest wish is kept, so a slow fit never falls behind a drag.
  async function refit(steps = false) {
    next = { steps };
    if (busy) return;
    busy = true;
    while (next) {
      const [{ steps }, points, sent] = [next, [...board.points], codes];
      next = null;
      const report = await fit(points, sent, steps);
      pieces.locate(report, sent);
      if (report.retry) replay.hidden = false;
      replay.textContent = report.retry ? "重试" : "重播";
      showReport(box, report);
      await play(report.scenes, points, steps);
    }
    busy = false;
  }

  function fit(points, sent, steps) {
    if (!points.length) return { verdict: "pass", scenes: [{ text: "没有点了。加几个试试。" }] };
    const [at, labels] = [points.map((point) => point.at), points.map((point) => point.label)];
    return ask({ spec, code: sent.join("\n"), points: at, labels, steps }, waiting(box));
  }

  async function play(scenes, points, steps) {
    if (steps && scenes.length) replay.hidden = scenes.length < 2;
    for (const scene of scenes.slice(0, -1)) {
      if (next) return;
      board.show(scene, points);
      await pause(Math.min(500, 5000 / scenes.length));
    }
    board.show(scenes.at(-1) ?? {}, points);
  }

  function run() {
    codes = pieces.codes;
    own.textContent = pieces.whose;
    refit(true);
  }

  function build() {
    bar.before(stage, box.querySelector("[role=status]"));
    board = new Board(stage, spec, refit);
    pieces = new Pieces(box.dataset.id, spec.pieces);
    stage.append(own);
    bar.after(pieces.element);
    let passes = pieces.passes;
    bookWork.watch(() => passes !== (passes = pieces.passes) && !stage.hidden && run());
  }

  return {
    async open() {
      if (opening) return;
      opening = true;
      spec ??= await specOf(box);
      opening = false;
      if (!spec) return showReport(box, failure("download"));
      box.classList.add("book-open");
      stage.hidden = false;
      if (!board) build();
      showCode.setAttribute("aria-expanded", false);
      bar.replaceChildren(...tools);
      board.canvas.focus({ preventScroll: true });
      run();
    },
    close() {
      box.classList.remove("book-open");
      stage.hidden = pieces.element.hidden = true;
      bar.replaceChildren(opener);
      opener.focus();
      clear(box);
    },
    run,
    replay: () => refit(true),
    toggleCode: () => showCode.setAttribute("aria-expanded", !pieces.toggle()),
    resetPoints() {
      board.reset();
      refit();
    },
    reset() {
      forget(box, pieces.all.map((piece) => piece.key), run);
      run();
    },
  };
}
