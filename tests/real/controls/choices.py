"""Lists and tabs that are easy to get wrong, in GTK 3. Each choice or click adds a line to ./received."""
import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk


def record(line):
    with open("received", "a", encoding="utf-8") as file:
        print(line, file=file)


def combo(make, name, options):
    box = make()
    for option in options:
        box.append_text(option)
    box.get_accessible().set_name(name)
    return box


def tabs(side):
    book = Gtk.Notebook()
    for name in ("First", "Second"):
        book.append_page(Gtk.Box(), Gtk.Label(label=name))
    book.show_all()
    book.connect("switch-page", lambda _, __, number: record(f"{side} {number}"))
    return book


year = combo(Gtk.ComboBoxText, "Year", (str(number) for number in range(1900, 2000)))
size = combo(Gtk.ComboBoxText, "Size", ("Small", "Large"))
for box in (year, size):
    box.set_active(0)
    box.connect("changed", lambda changed: record(changed.get_active_text()))
save = Gtk.Button(label="Save")
save.connect("clicked", lambda _: record("Save"))
column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
for child in (size, year, combo(Gtk.ComboBoxText.new_with_entry, "Search", ("old",)), tabs("upper"), tabs("lower"), save):
    column.add(child)
Gtk.Window(title="Choices", child=column).show_all()
Gtk.main()
