"""A long page of settings in Qt, whose controls take the wheel. Each change adds a line to ./received."""
from PyQt5.QtWidgets import QApplication, QCheckBox, QFormLayout, QScrollArea, QSpinBox, QWidget


def record(line):
    with open("received", "a", encoding="utf-8") as file:
        print(line, file=file)


application = QApplication([])
page, area, bare = QWidget(), QScrollArea(widgetResizable=True), QCheckBox()
form = QFormLayout(page)
for number in range(30):
    spinner = QSpinBox(value=50, keyboardTracking=False)
    spinner.valueChanged.connect(lambda value, number=number: record(f"{number} is {value}"))
    form.addRow(f"Width {number}:", spinner)
bare.toggled.connect(lambda state: record(f"bare {state}"))
form.addRow("Bare:", bare)
area.setWidget(page)
area.resize(400, 200)
area.show()
application.exec()
