"""The HTML of outputs, figures and sliders. Any text that comes in is escaped here."""

import json
import re
from collections.abc import Iterable, Sequence
from html import escape

from bookkit.editions.site.links import TOP
from bookkit.editions.site.listings import wrappable_output
from bookkit.problems import Problem
from bookkit.tex.mathml import plain_text, typeset
from bookkit.weave.images import Image
from bookkit.weave.page import Figure, Link, Math, Plain, Printout, Span


def text(value: str) -> str:
    return escape(value.encode(errors="replace").decode())


def inline(part: Span | Plain | Math | Link) -> str:
    match part:
        case Span():
            return f"<code>{text(part.code)}</code>"
        case Plain() if part.source:
            title = escape(f"引自 {part.source}")
            return f'<span class="book-cited" title="{title}">{text(part.text)}</span>'
        case Plain():
            return text(part.text)
        case Link():
            return f'<a href="{escape(part.address)}">{text(part.text)}</a>'
        case Math():
            formula = typeset(part.tex, part.display)
            return numbered(formula, part) if part.number else formula


def printed(printout: Printout) -> str:
    kind = printout.kind and f" book-{printout.kind}"
    lines = text(printout.text) if kind else wrappable_output(text(printout.text))
    return f'<pre class="book-output{kind}"><samp>{lines}</samp></pre>'


def displayed(markup: str) -> str:
    return f'<div class="book-display"><!--output-->{markup}<!--/output--></div>'


def source_label(symbol: str, url: str | None) -> str:
    name = text(symbol).replace(".", ".<wbr>")
    link = f'<a href="{escape(url)}">{name}</a>' if url else name
    return f'<div class="book-source"><span>源码</span> {link}</div>'


def _images(image: Image, alt: str) -> str:
    # With the ratio fixed, the box keeps its size when the image or a frame arrives.
    box = 'width="{0}" height="{1}" style="aspect-ratio:{0}/{1}" '
    size = box.format(*image.size) if image.size else ""
    shared = f'{size}alt="{escape(alt)}" loading="lazy"'
    if image.light == image.dark:
        return f'<img src="{TOP}{image.light}" {shared}>'
    # A lazy image that is not displayed is never fetched.
    return (
        f'<img class="book-light" src="{TOP}{image.light}" {shared}>'
        f'<img class="book-dark" src="{TOP}{image.dark}" {shared}>'
    )


def _id(anchor: str) -> str:
    return f' id="{escape(anchor)}"' if anchor else ""


def numbered(formula: str, math: Math) -> str:
    number = f'<span class="book-number">({text(math.number)})</span>'
    return f'<span class="book-numbered"{_id(math.anchor)}>{formula}{number}</span>'


def _slider_name(stop_labels: str) -> str:
    """学习率 for `学习率 {}`, and 第几步 for `第 {} 步`."""
    name = re.sub(r"[\s=:：]*\{\}\s*$", "", stop_labels)
    return re.sub(r"\s*\{\}\s*", "几", name) or "图里的情形"


def figure(figure: Figure, captions: Sequence[str], stop_labels: str) -> str:
    """`captions` has the HTML for each picture."""
    start = figure.start
    images = _images(figure.pictures[start].image, plain_text(captions[start]))
    if figure.number:
        number = f'<b class="book-figure-number">{figure.number}</b> '
        captions = [number + caption for caption in captions]
    opening = f'<figure{_id(figure.anchor)} class="book-figure'
    if len(figure.pictures) == 1:
        below = f"<figcaption>{captions[0]}</figcaption>" if figure.number else ""
        return f'{opening}">{images}{below}</figure>'
    frames = [
        {"light": p.image.light, "dark": p.image.dark, "label": p.label}
        for p in figure.pictures
    ]
    # The captions lie on top of each other, so the tallest fixes the height.
    stacked = "".join(
        f"<span>{caption}</span>"
        if index == start
        else f'<!--output--><span class="book-waiting">{caption}</span><!--/output-->'
        for index, caption in enumerate(captions)
    )
    label = text(frames[start]["label"])
    return (
        f'{opening} book-slider" data-top="{TOP}" '
        f'data-frames="{text(json.dumps(frames, ensure_ascii=False))}">'
        f'{images}<div class="book-control"><!--output--><span>'
        f'<input type="range" min="0" max="{len(frames) - 1}" value="{start}" '
        f'aria-label="{text(_slider_name(stop_labels))}" aria-valuetext="{label}" '
        'autocomplete="off"></span>'
        f"<output>{label}</output><!--/output--></div>"
        f"<figcaption>{stacked}</figcaption></figure>"
    )


def problem_list(problems: Iterable[Problem]) -> str:
    return "".join(
        printed(Printout(str(problem), "error" if problem.fatal else "warning"))
        for problem in problems
    )


def with_download(content: str, url: str) -> str:
    link = f'<a href="{escape(url)}" download>下载本页的 Jupyter 笔记本</a>'
    line = f'<p class="book-download"><!--output-->{link}<!--/output--></p>'
    return under_title(content, line)


def under_title(content: str, line: str) -> str:
    before, heading_end, after = content.partition("</h1>")
    return before + heading_end + line + after if heading_end else line + content
