/* A field seldom has a name of its own. It goes by its label, as a person would call it. */
#include "xinput/controls/tree.h"

#include <limits.h>
#include <stdlib.h>

#include "lib/base/text.h"

/* A label further from a field than this is about something else. */
enum { FARTHEST_BESIDE = 200, FARTHEST_ABOVE = 16 };
enum { LONGEST_LABEL = 500 };

static bool is_blank(const char *text)
{
	return !text || !*text;
}

static bool is_inside(const struct control *control, AtspiRole role)
{
	while ((control = control->parent))
		if (control->role == role)
			return true;
	return false;
}

/* How far the other is to the left of a field, on the same line; INT_MAX if it is not. */
static int gap_beside(struct box field, struct box other)
{
	int middle = other.y + other.height / 2, gap = field.x - (other.x + other.width);

	return middle > field.y && middle < field.y + field.height && gap >= 0 &&
		gap <= FARTHEST_BESIDE ?
	    gap :
	    INT_MAX;
}

static int gap_above(struct box field, struct box other)
{
	int gap = field.y - (other.y + other.height);

	return abs(other.x - field.x) <= FARTHEST_ABOVE && gap >= 0 && gap <= FARTHEST_ABOVE ?
	    gap :
	    INT_MAX;
}

/* Only if the very nearest thing that way is a label that stands by itself. */
static const char *nearest_label(
    const struct tree *tree, const struct control *field, int (*gap)(struct box, struct box))
{
	const struct control *nearest = NULL;
	int least = INT_MAX;

	for (size_t i = 0; i < tree->count; i++) {
		const struct control *other = tree->all[i];
		int distance = gap(field->extents, other->extents);

		if (other->top == field->top && distance < least && !box_is_empty(other->extents) &&
		    (!is_blank(other->name) || control_takes_input(other))) {
			nearest = other;
			least = distance;
		}
	}
	return nearest && nearest->role == ATSPI_ROLE_LABEL ? nearest->name : NULL;
}

/* Otherwise the label on its left is likely to be that of the box before it. */
static bool is_bare_toggle(const struct tree *tree, const struct control *control)
{
	if (!is_blank(control->name) ||
	    (control->role != ATSPI_ROLE_CHECK_BOX && control->role != ATSPI_ROLE_RADIO_BUTTON))
		return false;
	for (size_t i = 0; i < tree->count; i++)
		if (tree->all[i]->top == control->top && tree->all[i]->role == ATSPI_ROLE_LABEL &&
		    gap_beside(tree->all[i]->extents, control->extents) != INT_MAX)
			return false;
	return true;
}

static const char *related_label(const struct control *field)
{
	struct object label = answer_relation(
	    bus_ask(field->object, "Accessible", "GetRelationSet", ""), ATSPI_RELATION_LABELLED_BY);
	const char *name = answer_text(bus_ask_property(label, "Accessible", "Name"));

	/* GTK 4.18 leaves a menu item's label without a name, but it has its text. */
	if (is_blank(name) && field->role == ATSPI_ROLE_MENU_ITEM)
		return answer_text(bus_ask(label, "Text", "GetText", "ii", 0, LONGEST_LABEL));
	return name;
}

static const char *label_of(const struct tree *tree, const struct control *field)
{
	const char *name = related_label(field);

	/* GTK 4 says that a combo box is labelled by its choice. */
	name = text_equal(name, field->name) ? NULL : name;
	if (!is_blank(name) || box_is_empty(field->extents) || control_is_in_browser(field) ||
	    is_inside(field, ATSPI_ROLE_COMBO_BOX))
		return name;
	name = nearest_label(tree, field, gap_beside);
	return name ? name : nearest_label(tree, field, gap_above);
}

/* GTK 4 leaves a button without a name, or gives its label twice. */
static void name_button(struct control *button)
{
	const char *label = contents_first_label(button);

	if (!is_blank(label) && !is_inside(button, ATSPI_ROLE_COMBO_BOX) &&
	    (is_blank(button->name) || text_equal(button->name, format("%s %s", label, label))))
		button->name = label;
}

void labels_read(const struct tree *tree)
{
	for (size_t i = 0; i < tree->count; i++) {
		struct control *control = tree->all[i];

		if (control->role == ATSPI_ROLE_PUSH_BUTTON ||
		    control->role == ATSPI_ROLE_TOGGLE_BUTTON)
			name_button(control);
		if (control->role == ATSPI_ROLE_MENU_ITEM && is_blank(control->name))
			control->name = related_label(control);
		if (!control_takes_input(control) && !is_bare_toggle(tree, control))
			continue;
		/* Qt, Java and GTK 4.18 give a combo box its choice as its name, as does GTK 3 to
		 * one without a name. */
		bool named_by_choice = control->role == ATSPI_ROLE_COMBO_BOX &&
		    !control_is_in_browser(control) &&
		    text_equal(control->name, contents_choice(control));
		const char *label =
		    is_blank(control->name) || named_by_choice ? label_of(tree, control) : NULL;

		if (!is_blank(label))
			control->name = label;
	}
}
