"""The form in Qt. The argument is 5 or 6. See form.py."""
import sys

if sys.argv[1] == "5":
    from PyQt5 import QtCore, QtGui, QtWidgets
    from PyQt5.QtWidgets import QShortcut
else:
    from PyQt6 import QtCore, QtGui, QtWidgets
    from PyQt6.QtGui import QShortcut

from form import COLOURS, ITEMS, PLACES, SIZE, record, record_agree, record_pointer, record_save

BUTTONS = {QtCore.Qt.MouseButton.LeftButton: 1, QtCore.Qt.MouseButton.MiddleButton: 2, QtCore.Qt.MouseButton.RightButton: 3}


class Pad(QtWidgets.QWidget):
    """Qt counts to two. Its own controls take a press soon after a double click for the third."""

    def __init__(self) -> None:
        super().__init__()
        self.doubled: tuple[int, QtCore.QPoint] | None = None

    def note_press(self, event: QtGui.QMouseEvent, count: int) -> None:
        record_pointer(f"press {BUTTONS[event.button()]} {count}", event.pos().x(), event.pos().y())
        self.doubled = (event.timestamp(), event.pos()) if count == 2 else None

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        third = self.doubled and event.pos() == self.doubled[1] and event.timestamp() - self.doubled[0] < application.doubleClickInterval()
        self.note_press(event, 3 if third else 1)

    def mouseDoubleClickEvent(self, event: QtGui.QMouseEvent) -> None:
        self.note_press(event, 2)

    def mouseReleaseEvent(self, event: QtGui.QMouseEvent) -> None:
        record_pointer(f"release {BUTTONS[event.button()]}", event.pos().x(), event.pos().y())

    def mouseMoveEvent(self, event: QtGui.QMouseEvent) -> None:
        record("drag")

    def wheelEvent(self, event: QtGui.QWheelEvent) -> None:
        record("scroll", "down" if event.angleDelta().y() < 0 else "up")

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        QtGui.QPainter(self).fillRect(self.rect(), QtGui.QColor("#ff00ff"))


def field(name: str) -> QtWidgets.QLineEdit:
    entry = QtWidgets.QLineEdit(accessibleName=name)
    entry.returnPressed.connect(lambda: record(name.lower(), entry.text()))
    return entry


def open_dialog() -> None:
    dialog = QtWidgets.QDialog(window, windowTitle="Question")
    answer, button = QtWidgets.QLineEdit(accessibleName="Answer"), QtWidgets.QPushButton("OK", default=True)
    button.clicked.connect(dialog.accept)
    column = QtWidgets.QVBoxLayout(dialog)
    column.addWidget(answer)
    column.addWidget(button)
    if dialog.exec():
        record("answer", answer.text())


def chosen_item() -> str:
    return "".join(item.text() for item in items.selectedItems())


application = QtWidgets.QApplication(sys.argv[:1])
window, second = QtWidgets.QMainWindow(windowTitle="Form"), QtWidgets.QMainWindow(windowTitle="Second")
second.setCentralWidget(field("Note"))
second.move(600, 50)
menu = window.menuBar().addMenu("File")
for label, key, handler in (("Dialog", "F2", open_dialog), ("Window", "F3", second.show)):
    menu.addAction(label, handler).setShortcut(key)
QShortcut(QtGui.QKeySequence("Ctrl+Shift+K"), window).activated.connect(lambda: record("chord"))

name, password = field("Name"), field("Password")
password.setEchoMode(QtWidgets.QLineEdit.EchoMode.Password)
save, locked = QtWidgets.QPushButton("Save"), QtWidgets.QPushButton("Locked", enabled=False)
agree, colour, items = QtWidgets.QCheckBox("Agree"), QtWidgets.QComboBox(accessibleName="Colour"), QtWidgets.QListWidget(accessibleName="Items")
colour.addItems(COLOURS)
items.addItems(ITEMS)
save.clicked.connect(lambda: record_save(name.text(), password.text(), agree.isChecked(), colour.currentText(), chosen_item()))
locked.clicked.connect(lambda: record("locked"))
agree.toggled.connect(record_agree)
colour.currentTextChanged.connect(lambda text: record("colour", text))
items.itemSelectionChanged.connect(lambda: record("item", chosen_item()))

area = QtWidgets.QWidget()
# A combo box gives its choice as its name, so only a label can name it.
QtWidgets.QLabel("Colour", area, visible=False).setBuddy(colour)
area.setFixedSize(*SIZE)
for control, place in zip((name, password, save, locked, agree, colour, items, Pad()), PLACES.values()):
    control.setParent(area)
    control.setGeometry(*place)
window.setCentralWidget(area)
window.move(0, 0)
window.show()
name.setFocus()
application.exec()
