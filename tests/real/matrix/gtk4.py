"""The form in GTK 4. See form.py."""
import gi

gi.require_version("Gtk", "4.0")
from gi.repository import Gio, GLib, Gtk

from form import COLOURS, ITEMS, PLACES, SIZE, record, record_agree, record_pointer, record_save


def named(widget: Gtk.Widget, name: str) -> Gtk.Widget:
    widget.update_property([Gtk.AccessibleProperty.LABEL], [name])
    return widget


def field(name: str) -> Gtk.Widget:
    entry = named(Gtk.PasswordEntry() if name == "Password" else Gtk.Entry(), name)
    entry.connect("activate", lambda _: record(name.lower(), entry.get_text()))
    return entry


def open_dialog(*_: object) -> None:
    def accept(_: Gtk.Widget) -> None:
        record("answer", answer.get_text())
        dialog.destroy()

    answer, button = named(Gtk.Entry(), "Answer"), Gtk.Button(label="OK")
    dialog = Gtk.Dialog(title="Question", transient_for=window, modal=True)
    answer.connect("activate", accept)
    button.connect("clicked", accept)
    dialog.get_content_area().append(answer)
    dialog.get_content_area().append(button)
    dialog.present()


def open_second(*_: object) -> None:
    Gtk.Window(title="Second", child=field("Note")).present()


def make_menu() -> Gtk.Widget:
    bar, menu, actions, keys = Gio.Menu(), Gio.Menu(), Gio.SimpleActionGroup(), Gtk.ShortcutController()
    for label, key, handler in (("Dialog", "F2", open_dialog), ("Window", "F3", open_second), ("Chord", "<Control><Shift>k", lambda *_: record("chord"))):
        action = Gio.SimpleAction(name=label)
        action.connect("activate", handler)
        actions.add_action(action)
        keys.add_shortcut(Gtk.Shortcut(trigger=Gtk.ShortcutTrigger.parse_string(key), action=Gtk.NamedAction.new(f"form.{label}")))
    for label in ("Dialog", "Window"):
        menu.append(label, f"form.{label}")
    bar.append_submenu("File", menu)
    window.insert_action_group("form", actions)
    window.add_controller(keys)
    return Gtk.PopoverMenuBar(menu_model=bar)


def make_pad() -> Gtk.Widget:
    pad, style = Gtk.Box(), Gtk.CssProvider()
    rule = "* { background: #ff00ff; }"
    if hasattr(style, "load_from_string"):
        style.load_from_string(rule)
    else:
        style.load_from_data(rule.encode())
    pad.get_style_context().add_provider(style, Gtk.STYLE_PROVIDER_PRIORITY_USER)
    clicks, drags = Gtk.GestureClick(button=0), Gtk.GestureDrag(button=0)
    wheel = Gtk.EventControllerScroll(flags=Gtk.EventControllerScrollFlags.VERTICAL)
    clicks.connect("pressed", lambda _, count, x, y: record_pointer(f"press {clicks.get_current_button()} {count}", x, y))
    drags.connect("drag-update", lambda _, x, y: (x or y) and record("drag"))
    drags.connect("drag-end", lambda _, x, y: record_pointer(f"release {drags.get_current_button()}", drags.get_start_point().x + x, drags.get_start_point().y + y))
    wheel.connect("scroll", lambda _, x, y: record("scroll", "down" if y > 0 else "up"))
    for controller in (clicks, drags, wheel):
        pad.add_controller(controller)
    return pad


def chosen_item() -> str:
    row = items.get_selected_row()
    return ITEMS[row.get_index()] if row else ""


Gtk.init()
loop = GLib.MainLoop()
window = Gtk.Window(title="Form")
name, password = field("Name"), field("Password")
save, locked = Gtk.Button(label="Save"), Gtk.Button(label="Locked", sensitive=False)
agree, colour, items = Gtk.CheckButton(label="Agree"), named(Gtk.DropDown.new_from_strings(COLOURS), "Colour"), named(Gtk.ListBox(), "Items")
for text in ITEMS:
    items.append(named(Gtk.ListBoxRow(child=Gtk.Label(label=text, xalign=0)), text))
save.connect("clicked", lambda _: record_save(name.get_text(), password.get_text(), agree.get_active(), COLOURS[colour.get_selected()], chosen_item()))
locked.connect("clicked", lambda _: record("locked"))
agree.connect("toggled", lambda _: record_agree(agree.get_active()))
colour.connect("notify::selected", lambda *_: record("colour", COLOURS[colour.get_selected()]))
items.connect("row-selected", lambda *_: record("item", chosen_item()))

area, column = Gtk.Fixed(width_request=SIZE[0], height_request=SIZE[1]), Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
controls = (name, password, save, locked, agree, colour, Gtk.ScrolledWindow(child=items), make_pad())
for control, (x, y, width, height) in zip(controls, PLACES.values()):
    control.set_size_request(width, height)
    area.put(control, x, y)
# A later GTK gives a combo box its choice as its name, so only a label beside it can name it.
agree.set_size_request(70, 34)
area.put(Gtk.Label(label="Colour"), 82, 150)
column.append(make_menu())
column.append(area)
window.set_child(column)
window.set_focus(name)
window.connect("close-request", lambda _: loop.quit())
window.present()
loop.run()
