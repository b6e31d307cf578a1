/* The shims' contracts. Run on a real X server, with both shims and then below.so preloaded. */
#include "tests/unit/unit.h"

#include <X11/Xlib.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/digest.h"
#include "lib/base/file.h"
#include "tests/genera/below.h"
#include "tests/genera/legacy.h"

#define IFCONFIG "/sbin/ifconfig tun0 10.0.0.1 dstaddr 10.0.0.2 netmask 255.255.255.0"
#define UNWRAPPED(name)                                                                            \
	(__extension__(__typeof__(&(name))) dlsym(dlopen("libX11.so.6", RTLD_NOW), #name))

static struct below *below;
static int markers, real_errors;
static int x_errors;

static int count_error(Display *display, XErrorEvent *error)
{
	(void)display;
	(void)error;
	return ++x_errors;
}

static Display *open_display(void)
{
	Display *display = XOpenDisplay(NULL);

	assert_non_null(display);
	XSync(display, False);
	return display;
}

/* From now on, writes to it stop at below.so, and standard error at a file of ours. */
static int intercept(int descriptor, size_t allowance)
{
	*below = (struct below){ .descriptor = descriptor, .allowance = allowance };
	markers = memory_file("", 0);
	dup2(markers, STDERR_FILENO);
	return descriptor;
}

static const char *marked(void)
{
	static char text[256];

	text[pread(markers, text, sizeof(text) - 1, 0)] = '\0';
	return text;
}

static int restore(void **state)
{
	(void)state;
	below->descriptor = -1;
	return dup2(real_errors, STDERR_FILENO) < 0;
}

static const unsigned char *expected_query(void)
{
	static const char name[] = "GENERA-COMPUTER-USE-LEGACY-MODIFIER-MAP-SUPPRESSED-";
	static unsigned char query[148] = { 0x62, 0, 0x25, 0, 0x8c };

	memset(query + 8, 'X', 140);
	memcpy(query + 8, name, sizeof(name) - 1);
	return query;
}

TEST(our_copy_of_the_map_has_the_published_digests)
{
	assert_string_equal(digest_bytes(&map_request, sizeof(map_request)).text,
	    "e17ca71a9780516bee282b09c5297660122fca7806a111dc00771748e850fc71");
	assert_string_equal(digest_bytes(map_request.rows, sizeof(map_request.rows)).text,
	    "a7362578d007021c2ebed608aa5a02783e440382db61f77d6c9ee732a88a0466");
}

/* NOLINTBEGIN(cert-env33-c) */
TEST(only_the_exact_ifconfig_line_is_skipped)
{
	assert_int_equal(system(IFCONFIG), 0);
	assert_int_equal(WEXITSTATUS(system(IFCONFIG " 2>/dev/null; exit 7")), 7);
	assert_int_equal(WEXITSTATUS(system("exit 3")), 3);
	assert_int_not_equal(system(NULL), 0);
}
/* NOLINTEND(cert-env33-c) */

/* Sends an event to the display itself, through the server. False if it does not come back. */
static bool echo(Display *display, XEvent *event)
{
	event->xany.window =
	    XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
	XSendEvent(display, event->xany.window, False, NoEventMask, event);
	XSync(display, False);
	return XCheckTypedEvent(display, event->type, event);
}

/* The time is in the same place in all seven kinds of event. */
static Time time_after(Display *display, int type, Time sent, unsigned int code)
{
	XEvent event = { .xkey = { .type = type, .time = sent, .x = 17 } };

	if (type == KeyPress)
		event.xkey.keycode = code;
	assert_true(echo(display, &event));
	assert_int_equal(event.xkey.x, 17);
	return event.xkey.time;
}

TEST(every_input_event_gets_a_time_only_if_it_has_none)
{
	Display *display = open_display();
	XEvent other = { .xproperty = { .type = PropertyNotify, .atom = 1, .time = CurrentTime } };

	for (int type = KeyPress; type <= LeaveNotify; type++) {
		assert_int_not_equal(time_after(display, type, CurrentTime, 9), CurrentTime);
		assert_int_equal(time_after(display, type, 1234, 9), 1234);
	}
	assert_true(echo(display, &other));
	assert_int_equal(other.xproperty.time, CurrentTime);
}

TEST(the_replaced_converter_runs_first_and_may_drop_an_event)
{
	Display *display = open_display();

	assert_int_equal(time_after(display, KeyPress, CurrentTime, MARKED_CODE), MARK);
	assert_false(
	    echo(display, &(XEvent){ .xkey = { .type = KeyPress, .keycode = DROPPED_CODE } }));
}

TEST(converters_last_as_long_as_their_display)
{
	Display *lasting = open_display();

	/* More than there are slots, each closed with an event still on its way to the converter.
	 */
	for (int i = 0; i < 100; i++) {
		Display *brief = open_display();
		XEvent event = { .xkey = { .type = KeyRelease } };

		XSendEvent(brief,
		    XCreateSimpleWindow(brief, DefaultRootWindow(brief), 0, 0, 1, 1, 0, 0, 0),
		    False, NoEventMask, &event);
		XCloseDisplay(brief);
	}
	assert_int_not_equal(time_after(lasting, ButtonPress, CurrentTime, 0), CurrentTime);
	assert_null(XOpenDisplay(":77"));
}

/* How many requests the call makes. */
#define REQUESTS(display, call)                                                                    \
	(before = XNextRequest(display), (void)(call), XNextRequest(display) - before)

TEST(only_the_exact_modifier_map_is_acknowledged_locally)
{
	Display *display = open_display();
	unsigned char rows[sizeof(map_request.rows)];
	XModifierKeymap map = { 18, memcpy(rows, map_request.rows, sizeof(rows)) };
	unsigned long before;

	x_errors = 0;
	assert_int_equal(
	    REQUESTS(display, assert_int_equal(XSetModifierMapping(display, &map), MappingSuccess)),
	    0);
	for (size_t i = 0; i < sizeof(rows); i++) {
		rows[i] ^= 0x80;
		assert_int_equal(REQUESTS(display, XSetModifierMapping(display, &map)), 1);
		rows[i] ^= 0x80;
	}
	assert_int_equal(x_errors, sizeof(rows));
	map.max_keypermod = 17;
	assert_int_equal(REQUESTS(display, XSetModifierMapping(display, &map)), 1);
}

TEST(grabs_pair_with_ungrabs_on_their_own_display)
{
	Display *one = open_display(), *two = open_display();
	unsigned long before;

	assert_int_equal(REQUESTS(one, (XGrabServer(one), XGrabServer(one))), 0);
	assert_int_equal(REQUESTS(two, XUngrabServer(two)), 1);
	assert_int_equal(REQUESTS(one, (XUngrabServer(one), XUngrabServer(one))), 0);
	assert_int_equal(REQUESTS(one, XUngrabServer(one)), 1);
}

TEST(an_unmatched_ungrab_reaches_the_server_at_once)
{
	Display *holder = open_display(), *other = open_display();

	UNWRAPPED(XGrabServer)(holder);
	XSync(holder, False);
	XUngrabServer(holder);
	/* If it were still in the holder's buffer, the watchdog would end us here. */
	XSync(other, False);
	assert_int_equal(XLastKnownRequestProcessed(other), XNextRequest(other) - 1);
}

TEST(a_display_that_was_opened_around_the_shim_is_left_alone)
{
	Display *display = UNWRAPPED(XOpenDisplay)(NULL);
	unsigned long before;

	assert_int_equal(REQUESTS(display, (XGrabServer(display), XUngrabServer(display))), 2);
	assert_int_equal(time_after(display, KeyRelease, CurrentTime, 0), CurrentTime);
	assert_int_equal(write(intercept(ConnectionNumber(display), 999), grab_request, 8), 8);
	assert_memory_equal(below->written, grab_request, 8);
}

TEST(both_whole_writes_are_replaced_and_marked)
{
	int relay = intercept(ConnectionNumber(open_display()), 999);

	assert_int_equal(write(relay, grab_request, 8), 8);
	assert_string_equal(marked(), "genera-x11: replaced GrabServer with NoOperation\n");
	assert_int_equal(write(relay, &map_request, 148), 148);
	assert_holds(
	    marked(), "NoOperation\ngenera-x11: replaced SetModifierMapping with QueryExtension\n");
	assert_memory_equal(below->written, "\x7f\0\1\0\x77\0\1\0", 8);
	assert_memory_equal(below->written + 8, expected_query(), 148);
}

TEST(the_real_server_answers_the_replacement_as_a_success)
{
	int relay = ConnectionNumber(open_display());
	unsigned char reply[32];

	intercept(-1, 0);
	assert_int_equal(write(relay, &map_request, 148), 148);
	assert_true(readable_by(relay, NO_DEADLINE));
	assert_int_equal(recv(relay, reply, sizeof(reply), MSG_WAITALL), 32);
	assert_true(reply[0] == 1 && reply[1] == MappingSuccess && reply[8] == 0);
}

TEST(a_short_write_continues_with_the_replacement)
{
	int relay = ConnectionNumber(open_display());

	for (size_t step = 1; step < 148; step++) {
		intercept(relay, step);
		for (size_t at = 0; at < 148; at = below->length) {
			assert_string_equal(marked(), "");
			below->allowance = 0;
			assert_true(write(relay, (const char *)&map_request + at, 148 - at) == -1 &&
			    errno == EAGAIN);
			below->allowance = step;
			assert_true(write(relay, (const char *)&map_request + at, 148 - at) > 0);
		}
		assert_memory_equal(below->written, expected_query(), 148);
		assert_holds(marked(), "QueryExtension");
		close(markers);
	}
}

TEST(a_mismatched_continuation_fails_closed)
{
	int relay = intercept(ConnectionNumber(open_display()), 3);

	assert_int_equal(write(relay, grab_request, 8), 3);
	assert_true(write(relay, grab_request, 8) == -1 && errno == EPROTO);
	assert_true(write(relay, "\0\x77\0\1\1", 5) == -1 && errno == EPROTO);
	assert_true(write(relay, grab_request + 3, 4) == -1 && errno == EPROTO);
	assert_int_equal(below->length, 3);
	assert_string_equal(marked(), "");
}

static void *write_a_word(void *descriptor)
{
	return write(*(int *)descriptor, "word", 4) > 0 ? descriptor : NULL;
}

TEST(a_continuation_belongs_to_its_thread_and_its_display)
{
	int other = ConnectionNumber(open_display()),
	    relay = intercept(ConnectionNumber(open_display()), 4);
	pthread_t thread;
	void *succeeded;

	assert_int_equal(write(relay, grab_request, 8), 4);
	assert_int_equal(pthread_create(&thread, NULL, write_a_word, &relay), 0);
	assert_true(pthread_join(thread, &succeeded) == 0 && succeeded);
	below->descriptor = other;
	assert_non_null(write_a_word(&other));
	below->descriptor = relay;
	assert_int_equal(write(relay, grab_request + 4, 4), 4);
	assert_memory_equal(below->written, "\x7f\0\1\0wordword\x77\0\1\0", 16);
}

TEST(anything_else_is_passed_on_unchanged)
{
	int relay = ConnectionNumber(open_display());
	unsigned char bytes[152] = { 0 };

	memcpy(bytes, &map_request, 148);
	for (size_t i = 0; i < 148; i++) {
		bytes[i] ^= 1;
		*below = (struct below){ .descriptor = relay, .allowance = 999 };
		assert_int_equal(write(relay, bytes, 148), 148);
		assert_memory_equal(below->written, bytes, 148);
		bytes[i] ^= 1;
	}
	intercept(relay, 999);
	assert_true(write(relay, bytes, 152) == 152 && write(relay, grab_request, 4) == 4);
	assert_true(memcmp(below->written, bytes, 152) == 0 && below->written[152] == 0x24);
	assert_int_equal(write(intercept(open("/dev/null", O_WRONLY), 999), bytes, 148), 148);
	assert_memory_equal(below->written, bytes, 148);
	assert_true(write(-2, grab_request, 8) == -1 && errno == EBADF);
}

TEST(closing_a_display_forgets_its_descriptor_and_its_continuation)
{
	Display *display = open_display();
	int relay = intercept(ConnectionNumber(display), 3);

	assert_int_equal(write(relay, grab_request, 8), 3);
	XCloseDisplay(display);
	*below = (struct below){ .descriptor = relay, .allowance = 999 };
	assert_int_equal(write(relay, grab_request, 8), 8);
	assert_int_equal(ConnectionNumber(open_display()), relay);
	assert_int_equal(write(relay, grab_request, 8), 8);
	assert_true(below->written[0] == 0x24 && below->written[8] == 0x7f);
}

#define CASE(name) cmocka_unit_test_teardown(name, restore)

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(our_copy_of_the_map_has_the_published_digests),
		CASE(only_the_exact_ifconfig_line_is_skipped),
		CASE(every_input_event_gets_a_time_only_if_it_has_none),
		CASE(the_replaced_converter_runs_first_and_may_drop_an_event),
		CASE(converters_last_as_long_as_their_display),
		CASE(only_the_exact_modifier_map_is_acknowledged_locally),
		CASE(grabs_pair_with_ungrabs_on_their_own_display),
		CASE(an_unmatched_ungrab_reaches_the_server_at_once),
		CASE(a_display_that_was_opened_around_the_shim_is_left_alone),
		CASE(both_whole_writes_are_replaced_and_marked),
		CASE(the_real_server_answers_the_replacement_as_a_success),
		CASE(a_short_write_continues_with_the_replacement),
		CASE(a_mismatched_continuation_fails_closed),
		CASE(a_continuation_belongs_to_its_thread_and_its_display),
		CASE(anything_else_is_passed_on_unchanged),
		CASE(closing_a_display_forgets_its_descriptor_and_its_continuation),
	};

	if (!(below = dlsym(RTLD_DEFAULT, "below")))
		return 1;
	unsetenv("LD_PRELOAD");
	real_errors = dup(STDERR_FILENO);
	XInitThreads();
	XSetErrorHandler(count_error);
	watchdog_start(60000, "the server is still grabbed");
	return cmocka_run_group_tests(tests, NULL, NULL);
}
