"""A suite that needs a display, its virtual environment and a variable of its caller's."""
import os

import pytest
from PyQt5.QtWidgets import QLineEdit

import only_in_venv


@pytest.fixture
def field(qtbot):
    widget = QLineEdit()
    qtbot.addWidget(widget)
    with qtbot.waitExposed(widget, timeout=60_000):
        widget.show()
    return widget


def test_display(qapp):
    assert qapp.platformName() == "xcb"


def test_typing(qtbot, field):
    qtbot.keyClicks(field, only_in_venv.WORD)
    assert field.text() == os.environ["EXPECTED_WORD"]
