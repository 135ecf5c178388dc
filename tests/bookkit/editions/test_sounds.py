import pytest

from bookkit.editions.site.sounds import homophones


@pytest.mark.parametrize(
    ("meant", "typed", "alike"),
    [
        ("核", "和", True),
        ("森", "深", True),
        ("隐", "影", True),
        ("率", "律", True),
        ("率", "帅", True),
        ("熵", "商", True),  # not in common use itself
        ("核", "黑", False),
    ],
)
def test_characters_are_grouped_as_an_input_method_offers_them(meant, typed, alike):
    assert any({meant, typed} <= set(group) for group in homophones(meant)) == alike
