/* What applies of the form in the Athena widgets. See form.py. */
#include <X11/Intrinsic.h>
#include <X11/Shell.h>
#include <X11/StringDefs.h>
#include <X11/Xaw/AsciiText.h>
#include <X11/Xaw/Command.h>
#include <X11/Xaw/Form.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static Widget top, name;
static FILE *received;

static const char *text_of(Widget field)
{
	String text;

	XtVaGetValues(field, XtNstring, &text, NULL);
	return text;
}

/* Xt counts the clicks of a translation such as <Btn1Down>(2) by the same rule. */
static void record_press(const XButtonEvent *press)
{
	static XButtonEvent last;
	static int count;
	bool again = press->button == last.button && press->x == last.x &&
	    press->time - last.time < (Time)XtGetMultiClickTime(press->display);

	count = again ? count + 1 : 1;
	last = *press;
	fprintf(received, "press %u %d %d,%d\n", press->button, count, press->x, press->y);
}

static void take_pointer(Widget pad, XtPointer unused, XEvent *event, Boolean *go_on)
{
	const XButtonEvent *button = &event->xbutton;

	(void)pad, (void)unused, (void)go_on;
	if (event->type == MotionNotify)
		fputs("drag\n", received);
	else if (button->button <= Button3 && event->type == ButtonPress)
		record_press(button);
	else if (button->button <= Button3)
		fprintf(received, "release %u %d,%d\n", button->button, button->x, button->y);
	else if (event->type == ButtonPress)
		fprintf(received, "scroll %s\n", button->button == Button4 ? "up" : "down");
}

static Widget add_field(Widget form, const char *label)
{
	Widget field =
	    XtVaCreateManagedWidget(label, asciiTextWidgetClass, form, XtNeditType, XawtextEdit,
		XtNhorizDistance, 10, XtNvertDistance, 10, XtNwidth, 240, XtNheight, 34, NULL);

	XtOverrideTranslations(field,
	    XtParseTranslationTable("<Key>Return: act(enter)\n<Key>KP_Enter: act(enter)\n"
				    "<Key>F2: act(dialog)\n<Key>F3: act(second)\n"
				    "Ctrl Shift<Key>k: act(chord)"));
	XtSetKeyboardFocus(form, field);
	return field;
}

static void open_window(WidgetClass class, const char *title, const char *label, XtGrabKind grab)
{
	Widget shell = XtVaCreatePopupShell(title, class, top, XtNx, grab == XtGrabNone ? 600 : 150,
	    XtNy, 50, XtNinput, True, NULL);

	add_field(XtVaCreateManagedWidget("form", formWidgetClass, shell, NULL), label);
	XtPopup(shell, grab);
}

static void act(Widget field, XEvent *event, String *words, Cardinal *count)
{
	(void)event, (void)count;
	if (strcmp(words[0], "dialog") == 0)
		open_window(transientShellWidgetClass, "Question", "answer", XtGrabExclusive);
	else if (strcmp(words[0], "second") == 0)
		open_window(topLevelShellWidgetClass, "Second", "note", XtGrabNone);
	else if (strcmp(words[0], "chord") == 0)
		fputs("chord\n", received);
	else
		fprintf(received, "%s %s\n", XtName(field), text_of(field));
	if (strcmp(XtName(field), "answer") == 0)
		XtDestroyWidget(XtParent(XtParent(field)));
}

static void save(Widget button, XtPointer unused, XtPointer detail)
{
	(void)button, (void)unused, (void)detail;
	fprintf(received, "save %s||false|Red|\n", text_of(name));
}

int main(int argc, char **argv)
{
	static XtActionsRec actions[] = { { "act", act } };
	XtAppContext context;

	if (!(received = fopen("received", "a")))
		return 1;
	setvbuf(received, NULL, _IOLBF, 0);
	top = XtVaOpenApplication(&context, "Form", NULL, 0, &argc, argv, NULL,
	    applicationShellWidgetClass, XtNtitle, "Form", XtNinput, True, NULL);
	XtAppAddActions(context, actions, XtNumber(actions));
	Widget form = XtVaCreateManagedWidget("form", formWidgetClass, top, NULL);

	name = add_field(form, "name");
	XtAddCallback(XtVaCreateManagedWidget("Save", commandWidgetClass, form, XtNhorizDistance,
			  10, XtNvertDistance, 98, XtNwidth, 110, XtNheight, 34, NULL),
	    XtNcallback, save, NULL);
	XtAddEventHandler(XtVaCreateManagedWidget("pad", coreWidgetClass, form, XtNhorizDistance,
			      10, XtNvertDistance, 190, XtNwidth, 460, XtNheight, 100,
			      XtNborderWidth, 0, XtNbackground, 0xff00ff, NULL),
	    ButtonPressMask | ButtonReleaseMask | ButtonMotionMask, False, take_pointer, NULL);
	XtRealizeWidget(top);
	XtAppMainLoop(context);
}
