"""The window by keyboard, through a screen reader, in the dark and with larger text."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QScrollBar,
)

from core.charts.style import DARK, LIGHT
from gui import theme
from gui.blocks.canvas import Canvas
from tests.driver import visible


def contrast(*colours):
    """As WCAG 2 defines it."""

    def luminance(colour):
        channels = [int(colour[at : at + 2], 16) / 255 for at in (1, 3, 5)]
        linear = [value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4 for value in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    darker, lighter = sorted(map(luminance, colours))
    return lighter / darker


@pytest.mark.parametrize("style", [LIGHT, DARK])
def test_text_has_enough_contrast(style):
    for name in ("text", "muted", "accent", "error", "tp", "fp", "fn", "tn"):
        for ground in (style.surface, style.window, style.caution):
            assert contrast(style.colour(name), ground) >= 4.5, name


def test_every_control_has_a_name_and_is_reached_by_tab(window):
    window.example("spam")
    for _ in window.every_page():
        kinds = (QAbstractButton, QLineEdit, QComboBox, QAbstractSlider, QAbstractItemView, Canvas)
        controls = [
            c
            for kind in kinds
            for c in visible(window.shell, kind)
            if c.isEnabled() and not isinstance(c, QScrollBar | QHeaderView)
        ]
        assert all(c.accessibleName() or c.text() for c in controls)
        assert all(canvas.accessibleDescription() for canvas in visible(window.shell, Canvas))
        reached = set()
        for _ in range(80):
            reached.add(QApplication.focusWidget())
            window.shell.focusNextChild()
        # Within a switch, the arrow keys move on from the chosen button.
        missed = [c for c in controls if c not in reached and not (isinstance(c, QAbstractButton) and c.group())]
        assert missed == []


@pytest.mark.parametrize("preference", ["scheme:Light", "scheme:Dark", "text_size:Larger"])
def test_a_new_look_keeps_the_page_and_the_work(window, preference):
    window.example("spam")
    window.go("Threshold", "Curves")
    window.menu(preference)
    assert (theme.style().surface != "#ffffff", theme.scale() > 1) == ("Dark" in preference, "Larger" in preference)
    assert (window.shell.width(), "The trade-off" in window.charts()) == (1366, True)
    window.cell("tp").setFocus()
    window.press(Qt.Key.Key_7)
    assert "What-if" in window.text(window.sidebar)


@pytest.mark.parametrize("command", ["fill", "goals", "bands", "comparator", "plan", "report", "methods"])
def test_a_dialog_starts_with_the_focus_in_its_body(window, command):
    window.example("marker")
    window.menu(command)
    assert window.dialog.isAncestorOf(focus := QApplication.focusWidget())
    assert not window.dialog.buttons.isAncestorOf(focus)


def test_labels_in_doubt_are_settled_by_keys_alone(window, write):
    rows = {"truth": ["pos", "neg"] * 4, "rapid": ["pos", "neg"] * 3 + ["grey", "void"]}
    dialog = window.open(write(**rows), confirm=False)
    for key in (Qt.Key.Key_E, Qt.Key.Key_Tab, Qt.Key.Key_M, Qt.Key.Key_Tab):
        window.press(key)
    assert dialog.action.hasFocus()
    window.press(Qt.Key.Key_Return)
    assert (window.cells, window.cell("positives").text()) == ((3, 0, 0, 3), "1")


def test_a_screen_reader_is_given_the_story_and_the_chosen_link(window):
    def spoken():
        focus = QAccessible.queryAccessibleInterface(QApplication.focusWidget())
        return f"{focus.text(QAccessible.Text.Name)} {focus.text(QAccessible.Text.Description)}"

    heard = []
    for _ in range(40):
        window.press(Qt.Key.Key_Tab)
        heard.append(spoken())
    assert any("the model finds 35 and misses 5." in text for text in heard)
    links = [text.split(".")[0].replace("\xa0", " ") for text in heard if text.startswith("Link")]
    assert [link for link in links if "table" in link or "Paste" in link or "file" in link] == [
        "Link: Type a table",
        "Link: Paste",
        "Link: Open a file",
    ]
    assert [text for text in heard if "<" in text or not text.strip()] == []


@pytest.mark.parametrize("scheme", ["Light", "Dark"])
def test_a_box_and_an_empty_tick_box_stand_out_from_what_is_around_them(window, scheme):
    window.menu(f"scheme:{scheme}")
    window.menu("report")
    for control in (window.dialog.choices.author, next(iter(window.dialog.choices.ticks.values()))):
        line = window.dialog.grab().toImage()
        start = control.mapTo(window.dialog, QPoint(-2, control.height() // 2))
        around, *across = (line.pixelColor(start + QPoint(step, 0)).name() for step in range(6))
        assert max(contrast(around, colour) for colour in across) >= 3


def heard(window, role):
    """The names of everything on show with this role, as a screen reader walks the tree."""

    def walk(node):
        if node.role() == role:
            yield node.text(QAccessible.Text.Name)
        for child in map(node.child, range(node.childCount())):
            if child and not child.state().invisible:
                yield from walk(child)

    return list(walk(QAccessible.queryAccessibleInterface(window.shell)))


def test_a_screen_reader_is_told_what_each_control_is(window):
    roles = QAccessible.Role
    assert heard(window, roles.PageTab) == ["Overview", "Metrics", "Threshold", "Costs", "Compare", "Use"]
    assert {"Confusion matrix", "What happened", "Next"} <= set(heard(window, roles.Heading))
    window.example("spam")
    window.go("Threshold")
    window.type(window.sidebar.threshold.box, "0.502")
    assert heard(window, roles.PageTab)[-5:] == ["Data", "Choose", "Curves", "Table", "Calibration"]
    assert heard(window, roles.Slider) == ["Threshold: 0.502"]
    assert QAccessible.queryAccessibleInterface(window.sidebar.threshold.slider).valueInterface() is None
    assert heard(window, roles.ComboBox) == ["Choose it for me: No, I’ll set it"]
    assert (heard(window, roles.RadioButton), heard(window, roles.CheckBox)) == (["Counts", "Shares"], [])
