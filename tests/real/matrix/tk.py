"""The form in Tk. See form.py."""
import tkinter
from tkinter import ttk

from form import COLOURS, ITEMS, PLACES, SIZE, record, record_agree, record_pointer, record_save

RETURNS = ("<Return>", "<KP_Enter>")


def field(parent: tkinter.Misc, name: str) -> ttk.Entry:
    entry = ttk.Entry(parent, show="*" if name == "Password" else "")
    for key in RETURNS:
        entry.bind(key, lambda _: record(name.lower(), entry.get()))
    return entry


def open_dialog(*_: object) -> None:
    """As tkinter.simpledialog does it."""

    def accept(*_: object) -> None:
        record("answer", answer.get())
        dialog.destroy()

    dialog = tkinter.Toplevel(window)
    dialog.title("Question")
    dialog.transient(window)
    dialog.geometry("+150+60")
    answer = ttk.Entry(dialog)
    answer.pack()
    answer.bind("<Return>", accept)
    ttk.Button(dialog, text="OK", command=accept).pack()
    answer.focus_set()
    dialog.wait_visibility()
    dialog.grab_set()


def open_second(*_: object) -> None:
    second = tkinter.Toplevel(window)
    second.title("Second")
    second.geometry("+600+50")
    note = field(second, "Note")
    note.pack()
    note.focus_set()


def make_pad() -> tkinter.Frame:
    pad = tkinter.Frame(window, background="#ff00ff")
    for button in (1, 2, 3):
        for count, prefix in enumerate(("", "Double-", "Triple-"), 1):
            pad.bind(f"<{prefix}Button-{button}>", lambda event, count=count: record_pointer(f"press {event.num} {count}", event.x, event.y))
        pad.bind(f"<ButtonRelease-{button}>", lambda event: record_pointer(f"release {event.num}", event.x, event.y))
    pad.bind("<B1-Motion>", lambda _: record("drag"))
    pad.bind("<Button-4>", lambda _: record("scroll up"))
    pad.bind("<Button-5>", lambda _: record("scroll down"))
    return pad


def chosen_item() -> str:
    return "".join(ITEMS[index] for index in items.curselection())


window = tkinter.Tk()
window.title("Form")
window.geometry("%dx%d+0+0" % SIZE)
bar = tkinter.Menu(window)
menu = tkinter.Menu(bar, tearoff=False)
bar.add_cascade(label="File", menu=menu)
for label, key, handler in (("Dialog", "F2", open_dialog), ("Window", "F3", open_second)):
    menu.add_command(label=label, accelerator=key, command=handler)
    window.bind(f"<{key}>", handler)
window.configure(menu=bar)
for key in ("<Control-Shift-K>", "<Control-Shift-k>"):
    window.bind(key, lambda _: record("chord"))

name, password, agreed = field(window, "Name"), field(window, "Password"), tkinter.BooleanVar()
save = ttk.Button(window, text="Save", command=lambda: record_save(name.get(), password.get(), agreed.get(), colour.get(), chosen_item()))
locked = ttk.Button(window, text="Locked", state="disabled", command=lambda: record("locked"))
agree = ttk.Checkbutton(window, text="Agree", variable=agreed, command=lambda: record_agree(agreed.get()))
colour, items = ttk.Combobox(window, values=COLOURS, state="readonly"), tkinter.Listbox(window, exportselection=False)
colour.current(0)
colour.bind("<<ComboboxSelected>>", lambda _: record("colour", colour.get()))
items.insert("end", *ITEMS)
items.bind("<<ListboxSelect>>", lambda _: record("item", chosen_item()))
for control, (x, y, width, height) in zip((name, password, save, locked, agree, colour, items, make_pad()), PLACES.values()):
    control.place(x=x, y=y, width=width, height=height)
name.focus_set()
window.mainloop()
