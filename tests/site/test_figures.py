"""No figure of the book, at any stop of its slider, loses words at its edge."""

import io

from ml.classic.figures.style import legend_above, new_figure

CUT = """(svg) => {
  document.body.innerHTML = svg;
  const frame = document.querySelector("svg").getBoundingClientRect();
  return [...document.querySelectorAll("g[id^=text_]")].flatMap((text) => {
    const box = text.getBoundingClientRect();
    const over = Math.max(
      frame.left - box.left, box.right - frame.right,
      frame.top - box.top, box.bottom - frame.bottom,
    );
    // matplotlib draws outlines, and keeps the words in a comment.
    const words = text.innerHTML.match(/<!--(.*?)-->/)?.[1].trim();
    return box.width && over > 1 ? [words] : [];
  });
}"""


def test_every_label_and_legend_is_inside_its_figure(browser, site):
    light = [f for f in (site / "assets/figures").glob("*.svg") if "dark" not in f.stem]
    assert light
    with browser.new_page() as page:
        cut = {f.name: page.evaluate(CUT, f.read_text(encoding="utf-8")) for f in light}
    assert {name: words for name, words in cut.items() if words} == {}


def test_a_legend_that_is_too_wide_is_seen(browser):
    figure, ax = new_figure()
    for name in ("很长很长的名字", "短", "另一个很长很长很长很长很长的名字"):
        ax.plot([0, 1], label=name)
    legend_above(figure)
    svg = io.StringIO()
    figure.savefig(svg, format="svg")
    with browser.new_page() as page:
        assert page.evaluate(CUT, svg.getvalue()) == [
            "另一个很长很长很长很长很长的名字"
        ]
