"""Which characters an input method may offer in place of one another."""

import re
from collections import defaultdict

# Many speakers do not tell zh from z, or ing from in, and input methods allow for it.
_BLURRED = re.compile(r"(?<=[zcs])h|(?<=[ie]n)g")


def homophones(text: str) -> list[str]:
    """For each syllable of `text`, its own and the common characters that have it."""
    own = set(re.findall(r"[一-鿿]", text))
    if not own:
        return []
    from pypinyin import Style, pinyin  # slow to import

    # The first level of GB 2312: 3,755 characters.
    codes = (bytes([a, b]) for a in range(0xB0, 0xD8) for b in range(0xA1, 0xFF))
    chars = sorted(own.union(*(code.decode("gb2312", "ignore") for code in codes)))
    groups: defaultdict[str, str] = defaultdict(str)
    for char in chars:
        (readings,) = pinyin(char, Style.NORMAL, heteronym=True)
        # Past the second, they are archaic.
        for syllable in dict.fromkeys(_BLURRED.sub("", one) for one in readings[:2]):
            groups[syllable] += char
    return [group for group in groups.values() if own.intersection(group)]
