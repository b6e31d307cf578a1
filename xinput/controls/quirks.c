/* Where a toolkit's account of its controls is known to be wrong, and what is true instead. */
#include "xinput/controls/tree.h"

#include <ctype.h>
#include <string.h>

#include "lib/base/text.h"
#include "lib/x11/locator.h"

enum toolkit quirks_toolkit(struct object program)
{
	question *toolkit = bus_ask_property(program, "Application", "ToolkitName"),
		 *version = bus_ask_property(program, "Application", "Version"),
		 *name = bus_ask_property(program, "Accessible", "Name");
	const char *kit = answer_text(toolkit), *number = answer_text(version);

	if (text_equal(answer_text(name), "soffice"))
		return LIBREOFFICE;
	if (text_equal(kit, "GTK") && number && text_starts_with(number, "4."))
		return GTK4;
	if (text_is_among(kit, WORDS("gtk", "GAIL")))
		return GTK3;
	if (text_equal(kit, "Qt"))
		return QT;
	if (text_equal(kit, "J2SE-access-bridge"))
		return JAVA;
	if (text_equal(kit, "Chromium"))
		return CHROMIUM;
	return text_equal(kit, "Gecko") ? FIREFOX : OTHER_TOOLKIT;
}

bool control_is_in_browser(const struct control *control)
{
	return control->toolkit == CHROMIUM || control->toolkit == FIREFOX;
}

void quirks_wake(const struct control *top)
{
	if (top->toolkit != CHROMIUM)
		return;
	answer_text(bus_ask(top->object, "Accessible", "GetAttributes", ""));
	answer_text(bus_ask(top->object, "Accessible", "GetRelationSet", ""));
}

/* GTK 4 does not say. GTK 3 takes a viewport that has been scrolled for one that is out of view. */
bool quirks_is_showing(const struct control *control)
{
	if (control_is(control, ATSPI_STATE_SHOWING))
		return true;
	if (!control_is(control, ATSPI_STATE_VISIBLE))
		return false;
	return control->toolkit == GTK4 ||
	    (control->parent->role == ATSPI_ROLE_SCROLL_PANE &&
		answer_number(bus_ask(control->object, "Accessible", "GetRole", ""), 0) ==
		    ATSPI_ROLE_VIEWPORT);
}

/* A scroll area of Qt's is a filler, whose one child is larger than itself. */
static void find_qt_view(struct control *control)
{
	struct control *parent = control->parent;

	if (parent->role != ATSPI_ROLE_FILLER || parent->child_count != 1 ||
	    box_is_empty(parent->extents) ||
	    (control->extents.width <= parent->extents.width &&
		control->extents.height <= parent->extents.height))
		return;
	parent->is_view = true;
	control->clip = box_is_empty(control->clip) ? parent->extents :
						      box_intersect(control->clip, parent->extents);
}

/* A popup of GTK 3's whose items do not fit. It is listed below its combo box, and as a window. */
static bool is_long_menu(const struct control *control)
{
	if (control->role != ATSPI_ROLE_MENU || box_is_empty(control->extents) ||
	    (control->parent->role != ATSPI_ROLE_COMBO_BOX &&
		control->parent->role != ATSPI_ROLE_WINDOW))
		return false;
	for (int end = 0; end < 2 && control->child_count; end++) {
		struct object item = answer_object(bus_ask(control->object, "Accessible",
		    "GetChildAtIndex", "i", end * (control->child_count - 1)));
		uint64_t states = answer_states(bus_ask(item, "Accessible", "GetState", ""));
		struct box box = answer_box(
		    bus_ask(item, "Component", "GetExtents", "u", control_coordinates(control)));

		if (states >> ATSPI_STATE_VISIBLE & 1 &&
		    (box_is_empty(box) || !box_equal(box_intersect(box, control->extents), box)))
			return true;
	}
	return false;
}

struct box quirks_view(const struct control *control)
{
	struct box box = control->extents;

	/* The arrows that scroll such a menu lie over its ends. */
	if (control->role == ATSPI_ROLE_MENU && box.height > 3 * MENU_ARROW)
		return (struct box){ box.x, box.y + MENU_ARROW, box.width,
			box.height - 2 * MENU_ARROW };
	return box;
}

/*
 * LibreOffice's own controls are counted as if there were no menu bar, and the GTK controls among
 * them are not. At each border between the two lies a pane that just fills its parent.
 */
void quirks_place(struct control *control)
{
	const struct control *parent = control->parent;

	if (control->toolkit == QT)
		find_qt_view(control);
	if (control->toolkit != LIBREOFFICE || box_is_empty(control->extents))
		return;
	control->drift = parent->drift;
	if (control->extents.width == parent->extents.width &&
	    control->extents.height == parent->extents.height)
		control->drift = (struct drift){ parent->extents.x - control->extents.x,
			parent->extents.y - control->extents.y };
	control->extents = box_shift(control->extents, control->drift.x, control->drift.y);
}

static bool is_name_of_type(const char *name)
{
	return name && (text_starts_with(name, "Gtk") || text_starts_with(name, "Adw")) &&
	    isupper((unsigned char)name[3]) && !strchr(name, ' ');
}

/* GTK 4 counts a popover's place from its parent, wherever its window has been put. */
static bool may_be_popover(const struct control *control)
{
	return control->depth > 0 &&
	    (control->role == ATSPI_ROLE_MENU || text_equal(control->name, "GtkPopover") ||
		(!control_scrolls(control->parent) && !control_scrolls(control) &&
		    control->parent->role != ATSPI_ROLE_PANEL &&
		    !box_equal(box_intersect(control->extents, control->parent->extents),
			control->extents)));
}

bool quirks_admit(struct control *control)
{
	if (control->toolkit == GTK4) {
		control->popover = may_be_popover(control) ? control : control->parent->popover;
		control->name = is_name_of_type(control->name) ? NULL : control->name;
	}
	control->is_view = control->toolkit == GTK3 && is_long_menu(control);
	/* Qt marks the current tab as focused, wherever the focus is. */
	if (control->toolkit == QT && control->role == ATSPI_ROLE_PAGE_TAB &&
	    control_is(control, ATSPI_STATE_FOCUSED))
		control->states |= UINT64_C(1) << ATSPI_STATE_SELECTED;
	/* Qt lists the items of a closed combo box as showing, but gives their list no place. */
	if (control->toolkit == QT && control->role == ATSPI_ROLE_LIST &&
	    control->parent->role == ATSPI_ROLE_COMBO_BOX)
		return !box_is_empty(control->extents);
	/* LibreOffice lists a menu bar of its own beside the one that GTK draws. */
	return control->toolkit != LIBREOFFICE || control->role != ATSPI_ROLE_MENU_BAR ||
	    !box_is_empty(control->extents);
}

static struct control *popup_holding(const struct tree *tree, const struct control *item)
{
	for (size_t i = 0; i < tree->count; i++)
		if (tree->all[i]->parent->role == ATSPI_ROLE_POPUP_MENU &&
		    object_equal(tree->all[i]->object, item->object))
			return tree->all[i]->parent;
	return NULL;
}

/* Java counts an item's place from the menu that opened it, and not from the popup that holds it.
 */
static void place_items(const struct tree *tree, const struct control *menu)
{
	struct control *popup = menu->first_child ? popup_holding(tree, menu->first_child) : NULL;

	for (struct control *item = menu->first_child; item; item = item->next) {
		item->extents = popup ? box_shift(item->extents, popup->extents.x - menu->extents.x,
					    popup->extents.y - menu->extents.y) :
					(struct box){ 0 };
		place_items(tree, item);
	}
	if (popup)
		popup->first_child = NULL;
}

void quirks_finish(const struct tree *tree)
{
	for (size_t i = 0; i < tree->count; i++) {
		const struct control *control = tree->all[i];

		if (control->toolkit == JAVA && control->role == ATSPI_ROLE_MENU &&
		    control->parent->role == ATSPI_ROLE_MENU_BAR)
			place_items(tree, control);
	}
}
