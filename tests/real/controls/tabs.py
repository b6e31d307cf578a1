"""Qt's tabs, and a dialog that is modal for its window alone. Each change adds a line to ./received."""
from PyQt5.QtWidgets import QApplication, QMessageBox, QPushButton, QTabWidget


def record(line):
    with open("received", "a", encoding="utf-8") as file:
        print(line, file=file)


application = QApplication([])
tabs, save = QTabWidget(), QPushButton("Save")
question = QMessageBox(QMessageBox.Question, "Sure", "Sure?", QMessageBox.Save, tabs)
question.buttonClicked.connect(lambda _: record("saved"))
save.clicked.connect(lambda: question.open())
tabs.addTab(QPushButton("Other"), "First")
tabs.addTab(save, "Second")
tabs.currentChanged.connect(lambda index: record(f"tab {index}"))
tabs.resize(600, 400)
tabs.show()
application.exec()
