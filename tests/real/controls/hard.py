"""Controls that are easy to get wrong, in GTK 3. Each click on a button adds its name to ./received."""
import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk


def button(name, action=lambda: None, **properties):
    def clicked(_):
        with open("received", "a", encoding="utf-8") as file:
            print(name, file=file)
        action()

    made = Gtk.Button(label=name.split("/")[-1], **properties)
    made.connect("clicked", clicked)
    return made


def column(*children):
    box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
    for child in children:
        box.add(child)
    return box


def row(*children):
    box = column(*children)
    box.set_orientation(Gtk.Orientation.HORIZONTAL)
    return box


def soon(action):
    return lambda: GLib.timeout_add(1000, lambda: action() and False)


def replace():
    slot.get_children()[0].destroy()
    slot.add(button("Slot"))
    slot.show_all()


def ask():
    dialog = Gtk.Dialog(title="Sure?", transient_for=window, modal=True)
    dialog.get_content_area().add(button("dialog/Delete", dialog.destroy))
    dialog.show_all()


def keep_moving():
    wanderer.set_margin_start((wanderer.get_margin_start() + 1) % 200)
    return True


def shout(entry):
    if entry.get_text() != entry.get_text().upper():
        GLib.idle_add(lambda: entry.set_text(entry.get_text().upper()))


late, send, wanderer = button("Late", no_show_all=True), button("Send", sensitive=False), button("Wanderer", halign=Gtk.Align.START)
slot, upper, rows = column(button("Slot")), Gtk.Entry(), Gtk.ListStore(str)
upper.connect("changed", shout)
for number in range(1, 2001):
    rows.append([f"Record {number}"])
table = Gtk.TreeView(model=rows, headers_visible=False)
table.append_column(Gtk.TreeViewColumn("", Gtk.CellRendererText(), text=0))
table.get_accessible().set_name("Records")
covered = Gtk.Overlay(child=button("Under"))
covered.add_overlay(button("Over"))
secret = Gtk.Entry(visibility=False, text="hunter2")
scrolled = column(*(button(f"Row{number}", height_request=60) for number in range(6)), secret)
window = Gtk.Window(title="Hard", child=row(
    column(Gtk.ScrolledWindow(child=scrolled, width_request=200, height_request=135), button("Delete"), button("Ask", ask), covered, wanderer),
    column(button("Reveal", soon(late.show)), late, button("Enable", soon(lambda: send.set_sensitive(True))), send, button("Replace", replace), slot,
           button("Wander", lambda: GLib.timeout_add(5, keep_moving)),
           Gtk.Frame(label="Left", child=button("left/Go")), Gtk.Frame(label="Right", child=button("right/Go")),
           row(Gtk.Label(label="Town:"), Gtk.Entry(text="Oslo")), row(Gtk.Label(label="Code:"), upper)),
    Gtk.ScrolledWindow(child=table, width_request=200)))
window.show_all()
Gtk.main()
