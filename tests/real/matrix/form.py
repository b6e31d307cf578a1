"""What the forms in Python share: where each control lies, and the file of what was received.

Every toolkit's form is the same. Its window has the title Form. File > Dialog, or F2, opens a modal
dialog with the title Question. File > Window, or F3, opens a window with the title Second. These lines are
added to ./received:

    name TEXT, password TEXT, note TEXT   Return was pressed in that field
    answer TEXT                           the dialog was accepted
    agree true|false, colour C, item I    that control has changed
    save NAME|PASSWORD|AGREE|COLOUR|ITEM  Save was pressed
    locked                                the disabled button was pressed, which must never happen
    chord                                 Control, Shift and K were pressed
    press BUTTON COUNT X,Y                on the pad; COUNT is 2 in a double click
    release BUTTON X,Y, drag, scroll up|down

The pad is magenta, by which a test finds it. The other places follow from that.
"""

# x, y, width and height, below the menu bar.
PLACES: dict[str, tuple[int, int, int, int]] = {
    "Name": (10, 10, 240, 34),
    "Password": (10, 54, 240, 34),
    "Save": (10, 98, 110, 34),
    "Locked": (130, 98, 120, 34),
    "Agree": (10, 142, 110, 34),
    "Colour": (130, 142, 120, 34),
    "Items": (270, 10, 200, 166),
    "Pad": (10, 190, 460, 100),
}
SIZE = (480, 300)
COLOURS = ["Red", "Green", "Blue"]
ITEMS = [f"Item {number}" for number in range(1, 61)]


def record(*words: object) -> None:
    with open("received", "a", encoding="utf-8") as file:
        file.write(" ".join(map(str, words)) + "\n")


def record_agree(agree: bool) -> None:
    record("agree", str(agree).lower())


def record_save(name: str, password: str, agree: bool, colour: str, item: str) -> None:
    record("save", "|".join((name, password, str(agree).lower(), colour, item)))


def record_pointer(what: str, x: float, y: float) -> None:
    record(what, f"{round(x)},{round(y)}")
