"""Drafts and passes in the browser's storage. None of this needs Python."""

import json
from pathlib import Path

import pytest
from activity_book import STARTER, press, verdict_of
from playwright.sync_api import expect

VERSION_1 = (Path(__file__).parent / "fixtures/work-version-1.json").read_bytes()
WORK = json.loads(VERSION_1)["work"]
KEY = "bookkit:/book/:average"
FULL = "Storage.prototype.setItem = () => { throw new Error('full') }"
DENIED = """for (const name of ["localStorage", "sessionStorage"]) {
  Object.defineProperty(window, name, { get() { throw new Error("denied") } });
}"""
expect.set_options(timeout=60_000)


@pytest.fixture
def page(new_reader):
    with new_reader() as page:
        yield page


def area(page, name="average"):
    return page.locator(f"#try-{name} textarea")


def stored(page):
    everything = page.evaluate("({...localStorage})")
    return {key: text for key, text in everything.items() if key.startswith("bookkit:")}


def draft(page):
    return json.loads(stored(page)[KEY])["draft"]["code"]


def load(page, content):
    status = page.locator(".book-progress [role=status]")
    status.evaluate("(status) => status.textContent = ''")
    with page.expect_file_chooser() as chooser:
        press(page, "导入")
    file = {"name": "a.json", "mimeType": "application/json", "buffer": content}
    chooser.value.set_files(file)
    expect(status).not_to_be_empty()
    return status.inner_text()


def save(page):
    with page.expect_download() as download:
        press(page, "导出全书作答")
    return json.loads(download.value.path().read_bytes())


def test_a_version_1_file_loads_shows_as_progress_and_saves_again(page, activity_url):
    assert page.locator(".book-progress b").inner_text() == "0/2"
    load(page, VERSION_1)
    assert area(page).input_value() == WORK["average"]["draft"]["code"]
    assert page.locator(".book-progress b").inner_text() == "1/2"
    page.goto(f"{activity_url}other/")
    marked = page.locator("a[data-progress]")
    assert marked.inner_text().strip() == "一章"
    assert marked.get_attribute("data-progress") == "1/2"
    assert save(page) == json.loads(VERSION_1)


def test_loading_keeps_newer_work_and_says_so(page):
    area(page).fill("# 新的")
    assert "有 1 处" in load(page, VERSION_1)
    assert area(page).input_value() == "# 新的"
    assert area(page, "double").input_value() == WORK["double"]["draft"]["code"]
    assert json.loads(stored(page)[KEY])["passed"] == WORK["average"]["passed"]


def test_a_bad_file_is_named_and_changes_nothing(page):
    area(page).fill("# 我的")
    before = stored(page)
    for content, told in [
        (b"\xff\x00", "不是本书"),
        (b"null", "不是本书"),
        (b'{"cells": []}', "不是本书"),
        (VERSION_1.replace(b'"version": 1', b'"version": 2'), "新版"),
        (VERSION_1.replace(b"1700000003000", b'"x"'), "损坏"),
        (b'{"format": "bookkit-work", "version": 1}', "损坏"),
    ]:
        assert told in load(page, content)
    assert stored(page) == before


def test_two_tabs_keep_each_others_drafts(page, activity_url):
    other = page.context.new_page()
    other.goto(activity_url)
    area(page).fill("# 甲")
    area(other, "double").fill("# 乙")
    expect(area(other)).to_have_value("# 甲")
    page.reload()
    assert [area(page, n).input_value() for n in WORK] == ["# 甲", "# 乙"]


def test_a_reset_can_be_undone_even_after_a_second_tap(page):
    load(page, VERSION_1)
    before, box = stored(page), page.locator("#try-average")
    for _ in range(2):
        press(box, "重置")
        expect(area(page)).to_have_value(STARTER)
    assert KEY not in stored(page)
    press(box, "撤销")
    assert stored(page) == before
    assert area(page).input_value() == WORK["average"]["draft"]["code"]


@pytest.mark.parametrize("text", ['{"version": 2, "notes": []}', '{"version": 1, "dr'])
def test_a_newer_or_damaged_record_is_never_destroyed(page, text):
    page.evaluate("([key, text]) => localStorage.setItem(key, text)", [KEY, text])
    page.reload()
    assert area(page).input_value() == STARTER
    area(page).fill("# 新的")
    assert page.get_by_role("alert").count() == text.endswith("}")
    file = save(page)
    assert file["work"]["average"]["draft"]["code"] == "# 新的"
    assert [*file["unreadable"].values()] == [text]
    press(page.locator("#try-average"), "重置")
    expect(area(page)).to_have_value(STARTER)
    assert [*stored(page).values()] == [text]


@pytest.mark.parametrize("script", [FULL, DENIED], ids=["full", "denied"])
def test_storage_that_refuses_is_said_and_work_can_be_saved(new_reader, script):
    with new_reader(script) as page:
        area(page).fill("# 我的")
        assert "没能保存" in page.get_by_role("alert").inner_text()
        area(page).click()
        with page.expect_event("dialog") as asked:
            page.evaluate("setTimeout(() => location.reload())")
        asked.value.dismiss()
        page.context.set_offline(True)
        assert save(page)["work"]["average"]["draft"]["code"] == "# 我的"
        assert "没能保存" in load(page, VERSION_1)
        assert save(page)["work"]["double"] == WORK["double"]
        assert page.evaluate("window.onbeforeunload") is None  # the file has it all
        assert page.locator(".md-code__button").count()  # Material's scripts ran


def test_what_the_editor_undoes_is_saved_too(page):
    area(page).fill("# 我的")
    page.locator("#try-average .pce-line").first.wait_for()
    for key in ("ControlOrMeta+a", "Delete", "ControlOrMeta+z"):
        page.keyboard.press(key)
    expect(area(page)).to_have_value("# 我的")
    page.reload()
    assert area(page).input_value() == "# 我的"


def test_an_undo_spares_what_another_tab_wrote_since(page, activity_url):
    area(page).fill("# 旧的")
    press(page.locator("#try-average"), "重置")
    expect(area(page)).to_have_value(STARTER)
    other = page.context.new_page()
    other.goto(activity_url)
    area(other).fill("# 新的")
    expect(area(page)).to_have_value("# 新的")
    assert page.get_by_role("button", name="撤销").count() == 0


def test_an_undo_outlasts_a_report(page):
    page.context.route("**/*.bin", lambda route: route.abort())
    box = page.locator("#try-plane")
    box.get_by_role("button", name="动手试试").click()
    press(box, "改代码")
    box.locator("textarea:visible").fill("# 我的")
    press(box, "重置代码")
    assert verdict_of(box)[0] == "error"
    press(box, "撤销")
    assert box.locator("textarea:visible").input_value() == "# 我的"


def test_a_starter_typed_back_is_no_draft(page):
    area(page).fill(f"{STARTER} ")
    page.keyboard.press("Backspace")
    assert stored(page) == {}
    load(page, VERSION_1)
    assert area(page).input_value() == WORK["average"]["draft"]["code"]


def test_an_import_from_a_clock_that_is_ahead_is_undone_or_edited(page):
    ahead = VERSION_1.replace(b"17000000", b"47000000")
    area(page).fill("# 我的")
    load(page, ahead)
    assert draft(page) == WORK["average"]["draft"]["code"]
    press(page, "撤销")
    assert area(page).input_value() == draft(page) == "# 我的"
    load(page, ahead)
    area(page).fill("# 接着写")
    load(page, ahead)
    assert area(page).input_value() == "# 接着写"


def test_an_unsaved_draft_does_not_erase_a_pass_from_another_tab(page, activity_url):
    page.evaluate(f"window.real = Storage.prototype.setItem; {FULL}; 0")
    area(page).fill("# 甲")
    other = page.context.new_page()
    other.goto(activity_url)
    load(other, VERSION_1)
    page.wait_for_function("(key) => localStorage[key]", arg=KEY)
    page.evaluate("Storage.prototype.setItem = real; 0")
    area(page).fill("# 甲乙")
    assert draft(page) == "# 甲乙"
    assert json.loads(stored(page)[KEY])["passed"] == WORK["average"]["passed"]
    assert page.get_by_role("alert").count() == 0


def test_a_word_being_composed_in_a_cell_survives_the_editors_arrival(page):
    held, cell = [], page.locator("#try-halves")
    page.route("**/layout.css", lambda route: held.append(route))
    with page.expect_request("**/layout.css"):
        press(cell, "修改并运行")
    cell.locator("textarea").fill("# ")
    keyboard = page.context.new_cdp_session(page)
    composing = {"text": "zhong", "selectionStart": 5, "selectionEnd": 5}
    keyboard.send("Input.imeSetComposition", composing)
    held[0].continue_()
    page.wait_for_timeout(700)  # for the editor to do nothing
    keyboard.send("Input.insertText", {"text": "中"})
    cell.locator(".pce-line").first.wait_for()
    assert cell.locator("textarea").input_value() == "# 中"
