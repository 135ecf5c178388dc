"""The HTML of exercises, editable cells and playgrounds, before any script has run."""

import re
from html import escape

from bookkit.editions.site.activities.files import activities_in, spec_uri
from bookkit.editions.site.markup import under_title
from bookkit.weave.page import Activity, WovenPage

_BOX = re.compile(
    r'<div class="admonition exercise([^"]*)">'
    r'((?:(?!<div class="admonition exercise).)*?)<!--exercise(.*?)-->',
    re.DOTALL,
)
_MARKED_BOX = r'<div class="admonition exercise\1 book-exercise"\3>\2'
_OPEN = {"editable": "修改并运行", "playground": "动手试试：拖动图里的点"}


def exercise(activity: Activity, listing: str) -> str:
    """`listing` is the starter. The text area lies over it, unseen until it changes."""
    buttons = _button("run", "检查") + _button("reset", "重置")
    return (
        f'<div class="book-answer"><!--exercise{_attributes(activity)}--><!--output-->'
        f'<div class="book-code"><div class="book-sheet">{listing}'
        '<textarea aria-label="你的代码" wrap="off" spellcheck="false" '
        'autocorrect="off" autocapitalize="off" autocomplete="off">'
        f"{escape(activity.code)}</textarea></div></div>{_terms(activity)}"
        f'<div class="book-bar">{buttons}</div>'
        '<div role="status"></div><!--/output--></div>'
    )


def opening(activity: Activity) -> str:
    """It and `closing` go round a cell and what the cell showed."""
    return f'<div class="book-{activity.kind}"{_attributes(activity)}>'


def closing(activity: Activity) -> str:
    editable = activity.kind == "editable"
    code = f' data-code="{escape(activity.code)}"' if editable else ""
    return (
        f'<div class="book-answer"{code}><!--output-->'
        f"{_terms(activity) if editable else ''}"
        f'<div class="book-bar">{_button("open", _OPEN[activity.kind])}</div>'
        '<div role="status"></div><!--/output--></div></div>'
    )


def finish(page: WovenPage, content: str) -> str:
    """Makes each exercise's whole box the activity, and adds the line of progress."""
    if not (activities := activities_in(page)):
        return content
    content = _BOX.sub(_MARKED_BOX, content)
    links = [
        f'<a href="#{escape(one.anchor)}" data-for="{escape(one.id)}">{number}</a>'
        for number, one in enumerate((a for a in activities if a.kind == "exercise"), 1)
    ]
    count = f"<span>练习 <b>0/{len(links)}</b></span>" if links else ""
    line = (
        f'<div class="book-progress"><!--output-->{count}{"".join(links)}'
        f"<span>{_button('save', '导出全书作答')}{_button('load', '导入')}</span>"
        '<div role="status"></div><!--/output--></div>'
    )
    return under_title(content, line)


def _attributes(activity: Activity) -> str:
    return (
        f' id="{escape(activity.anchor)}" data-activity="{activity.kind}"'
        f' data-id="{escape(activity.id)}" data-spec="{spec_uri(activity)}"'
    )


def _terms(activity: Activity) -> str:
    return f'<p class="book-terms">{escape(activity.terms)}</p>'


def _button(action: str, label: str) -> str:
    return f'<button type="button" data-do="{action}">{label}</button>'
