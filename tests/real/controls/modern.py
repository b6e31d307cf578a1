"""A GTK 4 window with a menu button, as GNOME's programs have. What is pressed goes to ./received."""
import gi

gi.require_version("Gtk", "4.0")
from gi.repository import Gio, GLib, Gtk


def record(name):
    with open("received", "a", encoding="utf-8") as file:
        print(name, file=file)


Gtk.init()
menu, actions, column = Gio.Menu(), Gio.SimpleActionGroup(), Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
for name in ("First", "Second", "Third"):
    action = Gio.SimpleAction(name=name)
    action.connect("activate", lambda action, _: record(action.get_name()))
    actions.add_action(action)
    menu.append(name, f"window.{name}")
opener, seven = Gtk.MenuButton(menu_model=menu, icon_name="open-menu-symbolic"), Gtk.Button(child=Gtk.Label(label="7"))
opener.update_property([Gtk.AccessibleProperty.LABEL], ["Menu"])
seven.connect("clicked", lambda _: record(7))
for child in (opener, Gtk.Entry(), Gtk.Entry(editable=False), seven):
    column.append(child)
window = Gtk.Window(child=column, default_width=300, default_height=300)
window.insert_action_group("window", actions)
window.present()
GLib.MainLoop().run()
