"""Every notebook in one zip file: a student's edition, and a teacher's."""

import posixpath
import string
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from urllib.parse import quote

from bookkit.editions.addresses import Addresses
from bookkit.editions.archive import zipped
from bookkit.editions.notebook.cells import to_notebook
from bookkit.editions.notebook.needs import needs_of
from bookkit.editions.notebook.opening import opening
from bookkit.editions.notebook.wheel import WHEEL_NAME, make_wheel
from bookkit.editions.notebook.writer import Answers, has_code, write_cells
from bookkit.editions.provenance import Provenance
from bookkit.memo import Memo
from bookkit.settings import Settings, is_page
from bookkit.weave.page import WovenPage

_EDITIONS = {"student": Answers.NONE, "teacher": Answers.ALL}
_READ_ME = f"""# 本书的笔记本

| 目录 | 内容 |
|---|---|
| `student/` | 学生版：有题目和检查，没有答案 |
| `teacher/` | 教师版：另有答案、讲解和常见的错误 |

两个目录各自完整，发给学生的只要 `student/`。文件名开头的数字是章号。

## 在自己的电脑上

需要 Python 3.11 以上。先解压，再在这个目录里运行：

```text
python -m pip install notebook
python -m notebook
```

打开一个笔记本，从头运行。第一个单元格会安装旁边的 `{WHEEL_NAME}`，也就是本书的代码；\
缺少的库和这一章的数据由 pip 下载，所以第一次运行要联网。

## 在 Colab 上

上传笔记本，再把 `{WHEEL_NAME}` 拖进左侧的“文件”，然后全部运行，不必重启。

## 做练习

改写以 `%%writefile` 开头的单元格，保留它的第一行。运行它，再运行下一个单元格，\
就知道做对了没有。本书的代码和网站都是公开的，其中也有答案，所以这些检查适合自测，不适合考试。

## 这一版

"""


def bundle(
    pages: Sequence[WovenPage],
    settings: Settings,
    addresses: Addresses,
    origin: Provenance,
) -> bytes:
    """`pages` are in the book's order. Raises `ValueError` if none has a notebook."""
    if failed := [page.name for page in pages if page.failed]:
        raise ValueError(f"{failed[0]} has a problem. Mend it first")
    if not (pages := [*filter(has_code, pages)]):
        raise ValueError("no page shows any code, so there is no notebook to export")
    wheel = make_wheel(pages, settings, Memo())
    names = _file_names(pages, settings)
    files = {"README.md": (_READ_ME + _edition(origin, addresses)).encode()}
    site = addresses.site_url
    for page in pages:
        needs = needs_of(
            page, settings, addresses.urls, wheel.project, origin.installed
        )
        first = opening(page.uri, needs, wheel, site, origin.versions)
        links = _Links(page, settings, addresses, names)
        for folder, answers in _EDITIONS.items():
            linked: dict[str, bytes] = {}
            cells = write_cells(page, answers, partial(links.locate, linked))
            files[f"{folder}/{names[page.uri]}"] = to_notebook([*first, *cells])
            files[f"{folder}/{WHEEL_NAME}"] = wheel.content
            # What only an answer links to is part of the answer.
            prose = "".join(cell["source"] for cell in cells)
            files |= {
                f"{folder}/{p}": f for p, f in linked.items() if quote(p) in prose
            }
    return zipped(dict(sorted(files.items())))


def _edition(origin: Provenance, addresses: Addresses) -> str:
    said = ""
    if origin.commit:
        modified = "，另有未提交的修改" * origin.modified
        said = f"提交 {origin.commit[:7]}（{origin.date}{modified}）。"
    said += f"已有的输出由 {origin.versions} 算出。"
    return said + (
        f"最新的版本在 <{addresses.site_url}>。\n" if addresses.site_url else "\n"
    )


def _file_names(pages: Sequence[WovenPage], settings: Settings) -> dict[str, str]:
    """A page that is no chapter has the number of the one before, and a letter."""
    names, chapter, others = {}, 0, 0
    for page in pages:
        if page.uri in settings.chapters:
            chapter, others = settings.chapters.index(page.uri) + 1, 0
            letters = ""
        else:
            letters = "z" * (others // 25) + string.ascii_lowercase[others % 25]
            others += 1
        stem = posixpath.splitext(posixpath.basename(page.uri))[0]
        names[page.uri] = f"{chapter:02}{letters}-{stem}.ipynb"
    return names


@dataclass(frozen=True)
class _Links:
    page: WovenPage
    settings: Settings
    addresses: Addresses
    names: Mapping[str, str]

    def locate(self, linked: dict[str, bytes], link: str) -> str | None:
        """A notebook has none of the site's anchors. Files are added to `linked`."""
        uri, site = self.page.uri, self.addresses.site_url
        target = self.addresses.target(uri, link)
        if target in self.names and target != uri:
            return quote(self.names[target])
        if target in self.page.files:
            linked[f"files/{target}"] = self.page.files[target]
        elif target in self.addresses.urls and not is_page(target):
            linked[f"files/{target}"] = (self.settings.docs / target).read_bytes()
        else:
            return site and site + self.addresses.resolve(uri, link)
        return quote(f"files/{target}")
