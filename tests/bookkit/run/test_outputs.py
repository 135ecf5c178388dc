"""A page shows what Jupyter shows, or says that it cannot."""

import re

import pytest
from scratch_book import INHERITED, fence

DISPLAY = "from IPython.display import *\n"
PLOT = "import matplotlib.pyplot as plt\n"


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        (
            "print('stored at 0x00401000 ok', object())",
            "stored at 0x00401000 ok <object object>",
        ),
        ("print(repr('''a\n\tb'''))", r"'a\n\tb'"),
        ("print('abcdef\\rXY', 'ab\\bc', sep='\\n')", "XYcdef\nac"),
        (
            DISPLAY + "for i in range(3):\n    print(i)\n    clear_output(wait=True)",
            "2",
        ),
        (DISPLAY + "print(1); clear_output(wait=True); print(2); print(3)", "2\n3"),
        (DISPLAY + "print(1); clear_output(); print(2)", "2"),
        (DISPLAY + "h = display(1, display_id=True); print(2); h.update(3)", "3\n2"),
        (
            "import multiprocessing as mp\nvalue = mp.Value('i', 0)\n"
            "def work(): value.value = 42\n"
            "p = mp.Process(target=work); p.start(); p.join(); value.value",
            "42",
        ),
        (
            "import multiprocessing as mp, time\n"
            "p = mp.Process(target=time.sleep, args=[60])\n"
            "p.start(); time.sleep(0.5); p.terminate(); p.join(); print('ended')",
            "ended",
        ),
        ("import subprocess\nsubprocess.run('exit 3', shell=True).returncode", "3"),
    ],
)
def test_text(book, code, shown):
    assert book.build(fence(code)).ok
    assert book.outputs() == [shown]


@pytest.mark.parametrize(
    "step",
    ["display(fig); clear_output(wait=True)", "display(fig, display_id='f', update=i)"],
)
def test_a_figure_that_is_redrawn_in_place_is_shown_once(book, step):
    code = (
        "fig, ax = plt.subplots()\nfor i in "
        "range(3):\n    ax.set_title(f'第 {i} 轮')\n    "
    )
    assert book.build(fence(DISPLAY + PLOT + code + step)).ok
    assert re.findall('book-light.*?alt="(.*?)"', book.html()) == ["第 2 轮"]


def test_what_cannot_be_shown_is_refused(book):
    cells = {
        (
            "display({'application/vnd.plotly.v1+json': {}}, raw=True)"
        ): "cannot show application/vnd.plotly",
        (
            "display({'application/x-widget': {}, 'text/plain': 'W()'}, raw=True)"
        ): "cannot show application/x-widget",
        "Javascript('1')": "cannot show application/javascript",
        'HTML(\'<link rel="stylesheet"\\n href="https://a.example/x.css">\')': "loads https://a.example/x.css",
        "HTML('<script>import(\"//b.example/x.js\")</script>')": "loads //b.example",
        "Markdown('![](https://c.example/x.png)')": "loads https://c.example/x.png",
        "Image(b'version 1', format='png')": "image/png is damaged",
        "handle.update(2)": "updates another cell's output",
    }
    first = fence(DISPLAY + "handle = display(1, display_id=True)")
    log = book.build(first + "".join(map(fence, cells))).log
    for count, cause in enumerate(cells.values()):
        assert re.search(rf"index.md:{6 + 3 * count}: .*{re.escape(cause)}", log), cause


def test_a_gif_is_shown(book):
    code = "import PIL.Image\nPIL.Image.new('P', (3, 2)).save('a.gif')\nImage('a.gif')"
    assert book.build(fence(f"#| caption: 动图\n{DISPLAY}{code}")).ok
    assert book.files()[re.search('src="(.*?gif)"', book.html())[1]].startswith(b"GIF")


def test_a_pandas_table_is_styled_as_the_books_own_and_is_the_same_on_each_build(book):
    frame = (
        "import pandas as pd\ndf = pd.DataFrame({'甲': [1, 2], '乙': ['<b>', 'x']})\ndf"
    )
    book.write({"mkdocs.yml": INHERITED})
    assert book.build(fence(frame) + fence("df[['甲']].style.highlight_max()")).ok
    first = book.html()
    assert re.findall("<table[^>]*>", first)[0] == "<table>"
    assert "<td>&lt;b&gt;</td>" in first
    assert re.search(r"color: #000;\s*background-color: yellow", first)
    assert book.build(
        fence(frame)
        + fence("df[['甲']].style.highlight_max()")
        + "\n"
        + fence("#| hide\npass")
    ).ran == ["index.md"]
    assert re.findall(r"T_\w+", book.html()) == re.findall(r"T_\w+", first)


@pytest.mark.parametrize(
    "style",
    [
        "plt.style.use('seaborn-v0_8-whitegrid')",
        "plt.rcdefaults()",
        "plt.rc('font', family='SimHei')",
    ],
)
def test_chinese_survives_a_style_sheet(book, style):
    assert book.build(fence(f"{PLOT}{style}\nplt.title('损失');")).ok
    assert b"NotoSansCJK" in book.files()[re.search('src="(.*?svg)"', book.html())[1]]


@pytest.mark.parametrize(
    "draw",
    ["plt.plot(x, y, '.')", "plt.plot(x.cumsum(), y)", "plt.plot(x.reshape(10, -1))"],
)
def test_many_marks_are_rasterised(book, draw):
    code = (
        f"import numpy as np\nx, y = np.random.rand(2, "
        f"40_000)\n{draw}\nplt.title('密');"
    )
    assert book.build(fence(PLOT + code)).ok
    svg = book.files()[re.search('src="(.*?svg)"', book.html())[1]]
    assert b"<image" in svg
    assert len(svg) < 1_000_000


def test_a_property_is_quoted_as_its_getter(book):
    module = (
        "class A:\n    @property\n    def x(self): return "
        "1\n    @x.setter\n    def x(self, v): ...\n"
    )
    book.write({"code/algo.py": module})
    assert book.build("::: algo.A.x").ok
    assert "@property\ndef x(self): return 1" in book.text()


def test_a_name_that_a_package_imports_is_quoted_from_its_module(book):
    book.write({"code/pkg/__init__.py": "from pkg.inner import (\n    e,\n    f,\n)"})
    book.write({"code/pkg/inner.py": "def f(): return 42"})
    assert book.build("::: pkg.f").ok
    assert "def f(): return 42" in book.text()
