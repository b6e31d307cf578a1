"""The form in GTK 3. See form.py."""
import gi

gi.require_version("Gdk", "3.0")
gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, Gtk

from form import COLOURS, ITEMS, PLACES, SIZE, record, record_agree, record_pointer, record_save


def named(widget: Gtk.Widget, name: str) -> Gtk.Widget:
    widget.get_accessible().set_name(name)
    return widget


def field(name: str) -> Gtk.Entry:
    entry = named(Gtk.Entry(visibility=name != "Password"), name)
    entry.connect("activate", lambda _: record(name.lower(), entry.get_text()))
    return entry


def open_dialog(*_: object) -> None:
    dialog = Gtk.Dialog(title="Question", transient_for=window, modal=True)
    answer = named(Gtk.Entry(activates_default=True), "Answer")
    dialog.get_content_area().add(answer)
    dialog.add_button("OK", Gtk.ResponseType.OK)
    dialog.set_default_response(Gtk.ResponseType.OK)
    dialog.show_all()
    if dialog.run() == Gtk.ResponseType.OK:
        record("answer", answer.get_text())
    dialog.destroy()


def open_second(*_: object) -> None:
    second = Gtk.Window(title="Second")
    second.add(field("Note"))
    second.move(600, 50)
    second.show_all()


def make_menu() -> Gtk.MenuBar:
    bar, file, menu, keys = Gtk.MenuBar(), Gtk.MenuItem(label="File"), Gtk.Menu(), Gtk.AccelGroup()
    for label, key, action in (("Dialog", Gdk.KEY_F2, open_dialog), ("Window", Gdk.KEY_F3, open_second)):
        item = Gtk.MenuItem(label=label)
        item.connect("activate", action)
        item.add_accelerator("activate", keys, key, 0, Gtk.AccelFlags.VISIBLE)
        menu.add(item)
    keys.connect(Gdk.KEY_k, Gdk.ModifierType.CONTROL_MASK | Gdk.ModifierType.SHIFT_MASK, 0, lambda *_: record("chord") or True)
    window.add_accel_group(keys)
    file.set_submenu(menu)
    bar.add(file)
    return bar


def make_pad() -> Gtk.Widget:
    pad = Gtk.DrawingArea()
    pad.add_events(Gdk.EventMask.BUTTON_PRESS_MASK | Gdk.EventMask.BUTTON_RELEASE_MASK | Gdk.EventMask.BUTTON_MOTION_MASK | Gdk.EventMask.SCROLL_MASK)
    pad.clicks = Gtk.GestureMultiPress(widget=pad, button=0)
    pad.clicks.connect("pressed", lambda clicks, count, x, y: record_pointer(f"press {clicks.get_current_button()} {count}", x, y))
    frame = Gtk.EventBox(child=pad)
    frame.connect("button-release-event", lambda _, event: record_pointer(f"release {event.button}", event.x, event.y))
    pad.connect("motion-notify-event", lambda *_: record("drag"))
    pad.connect("scroll-event", lambda _, event: record("scroll", event.direction.value_nick))
    style = Gtk.CssProvider()
    style.load_from_data(b"* { background: #ff00ff; }")
    frame.get_style_context().add_provider(style, Gtk.STYLE_PROVIDER_PRIORITY_USER)
    return frame


def chosen_item() -> str:
    row = items.get_selected_row()
    return ITEMS[row.get_index()] if row else ""


window = Gtk.Window(title="Form")
name, password = field("Name"), field("Password")
save, locked = Gtk.Button(label="Save"), Gtk.Button(label="Locked", sensitive=False)
agree, colour, items = Gtk.CheckButton(label="Agree"), named(Gtk.ComboBoxText(), "Colour"), named(Gtk.ListBox(), "Items")
for text in COLOURS:
    colour.append_text(text)
colour.set_active(0)
for text in ITEMS:
    items.add(named(Gtk.ListBoxRow(child=Gtk.Label(label=text, xalign=0)), text))
save.connect("clicked", lambda _: record_save(name.get_text(), password.get_text(), agree.get_active(), colour.get_active_text(), chosen_item()))
locked.connect("clicked", lambda _: record("locked"))
agree.connect("toggled", lambda _: record_agree(agree.get_active()))
colour.connect("changed", lambda _: record("colour", colour.get_active_text()))
items.connect("row-selected", lambda *_: record("item", chosen_item()))

area, column = Gtk.Fixed(width_request=SIZE[0], height_request=SIZE[1]), Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
controls = (name, password, save, locked, agree, colour, Gtk.ScrolledWindow(child=items), make_pad())
for control, (x, y, width, height) in zip(controls, PLACES.values()):
    control.set_size_request(width, height)
    area.put(control, x, y)
column.add(make_menu())
column.add(area)
window.add(column)
window.connect("destroy", Gtk.main_quit)
window.show_all()
name.grab_focus()
Gtk.main()
