"""Words in several colours and kinds of control. Remove changes the status."""
import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk


def row(*widgets: Gtk.Widget) -> None:
    line = Gtk.Box(spacing=10)
    for widget in widgets:
        line.add(widget)
    column.add(line)


window, column = Gtk.Window(default_width=500), Gtk.Box(orientation=1, spacing=14, margin=20)
status, remove, fruit = Gtk.Label(label="Disconnected"), Gtk.Button(label="Remove"), Gtk.ListBox()
remove.get_style_context().add_class("destructive-action")
remove.connect("clicked", lambda _: status.set_text("Removed"))
hint = Gtk.Label(label='For all the rest of the details, please see the <a href="x">manual</a>', use_markup=True)
hint.connect("activate-link", lambda *_: print("followed the link", flush=True) or True)
for name in ("Apples", "Oranges", "Cherries"):
    fruit.add(Gtk.Label(label=name, xalign=0))
fruit.select_row(fruit.get_row_at_index(1))
offscreen, word = Gtk.OffscreenWindow(), Gtk.Label(label="Painted", margin=4)
offscreen.add(word)
offscreen.show_all()
while Gtk.events_pending():
    Gtk.main_iteration()
row(Gtk.Label(label="Total:"), Gtk.Label(label="1050"))
row(status)
row(Gtk.Button(label="Cancel"), remove, Gtk.Button(label="Cancel"))
row(*(Gtk.Button(label=label) for label in ("7", "AC", "sqrt")))
row(hint)
row(Gtk.Label(label="Größe ändern"))
row(Gtk.Image.new_from_pixbuf(offscreen.get_pixbuf()))
offscreen.destroy()
column.add(fruit)
window.add(column)
window.show_all()
Gtk.main()
