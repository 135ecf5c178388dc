"""The cells that open a notebook, and bring all that the rest of it needs."""

import base64
import inspect
from pathlib import PurePosixPath

from bookkit.editions.archive import zipped
from bookkit.editions.notebook.cells import (
    FOLDED,
    NotebookCell,
    code_cell,
    markdown_cell,
)
from bookkit.editions.notebook.in_kernel import install_book, unpack_files
from bookkit.editions.notebook.needs import Needs
from bookkit.editions.notebook.wheel import WHEEL_NAME, WHEEL_URI, Wheel

_INSTALL_BOOK = inspect.getsource(install_book).replace("  # noqa: UP036", "")
_INSTALL = """#@title 安装本书的代码和这一页的数据
{function}

install_book(
    edition={edition!r},
    url={url!r},
    nearby={nearby!r},
    libraries={libraries!r},
    data={data!r},
)
%matplotlib inline
from bookkit.reader.notebook import prepare

prepare()"""


def opening(
    uri: str, needs: Needs, wheel: Wheel, site_url: str | None, versions: str
) -> list[NotebookCell]:
    """Never by bare name: on an index, that name would be a stranger's package."""
    url = site_url + WHEEL_URI if site_url else ""
    install = _INSTALL.format(
        function=_INSTALL_BOOK,
        edition=wheel.edition,
        url=url,
        nearby=[WHEEL_NAME, "../" * uri.count("/") + WHEEL_URI],
        libraries=[*needs.libraries],
        data=[*needs.data],
    )
    codes = [install, *([_unpacking(uri, needs)] if needs.files else [])]
    return [
        markdown_cell(_note(needs, url, versions)),
        *(code_cell(code, cellView="form", tags=["setup"], **FOLDED) for code in codes),
    ]


def _unpacking(uri: str, needs: Needs) -> str:
    page = PurePosixPath(uri)
    folder = f"{page.stem}-files" / page.parent
    packed = base64.b64encode(zipped(needs.files)).decode()
    return (
        f"#@title 取出这一页要读的文件\n{inspect.getsource(unpack_files)}\n\n"
        f"unpack_files({str(folder)!r}, {packed!r})"
    )


def _note(needs: Needs, url: str, versions: str) -> str:
    said = "先运行下面的单元格（需要 Python 3.11 以上）。它会安装本书的代码"
    if packages := [*needs.libraries, *(d.partition("==")[0] for d in needs.data)]:
        said += f"，以及这一页用到的 {'、'.join(packages)}"
    if url:
        said += f"。连不上本书的网站时，把 [{WHEEL_NAME}]({url}) 放在笔记本旁边也行。"
    else:
        said += (
            f"。代码在 `{WHEEL_NAME}` 里，请把它放在笔记本旁边："
            "笔记本的压缩包里和网站的 `assets` 目录里都有。"
        )
    if needs.withheld:
        names = "、".join(f"`{name}`" for name in needs.withheld)
        said += f"\n\n这一页还要读仓库里的 {names}，笔记本没有带上。"
    return (
        f"{said}\n\n正文里的数字和已有的输出由 {versions} 算出；"
        "版本不同，重新运行的结果可能略有出入。"
    )
