/*
 * The least that an X client can do for each job, as the benchmark's floor. It works on the top
 * left 1200x900 of the screen.
 *
 *     bare digest       hashes as many bytes of the server's own file as they have
 *     bare click X Y    clicks there
 *     bare paint N      paints a mark of that colour, and prints when
 *     bare damage       does the same as digest, once something is drawn
 *     bare poll         the peer: hashes them every 10 ms, until they change
 */
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <X11/extensions/XTest.h>
#include <X11/extensions/Xdamage.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/digest.h"
#include "lib/base/number.h"
#include "lib/base/text.h"
#include "lib/session/scratch.h"
#include "tests/bench/microseconds.h"

static Display *display;
static Window root;

/* It converts nothing and compresses nothing. A record has the digest of the pixels, though. */
static void print_digest(void)
{
	static char block[90 * 1200];
	int screen = open(format(SCRATCH_SCREENS "/" SCREEN_FILE, 0), O_RDONLY | O_CLOEXEC);
	struct sha256 *hash = sha256_begin();

	for (size_t left = 3 * 1200 * 900; left > 0; left -= sizeof(block)) {
		if (read(screen, block, sizeof(block)) != sizeof(block))
			die_system("cannot read the screen");
		sha256_add(hash, block, sizeof(block));
	}
	puts(digest_finish(hash).text);
}

static struct digest fetch_and_hash(void)
{
	XImage *image = XGetImage(display, root, 0, 0, 1200, 900, AllPlanes, ZPixmap);
	struct digest digest =
	    digest_bytes(image->data, (size_t)image->bytes_per_line * (size_t)image->height);

	XDestroyImage(image);
	return digest;
}

static void paint(unsigned long colour)
{
	GC pen = XCreateGC(display, root, GCForeground | GCSubwindowMode,
	    &(XGCValues){ .foreground = colour, .subwindow_mode = IncludeInferiors });

	XSync(display, False);
	printf("%lld\n", microseconds());
	XFillRectangle(display, root, pen, 100, 100, 200, 100);
}

static void await_damage(void)
{
	XEvent event;

	XDamageQueryExtension(display, &(int){ 0 }, &(int){ 0 });
	Damage damage = XDamageCreate(display, root, XDamageReportNonEmpty);

	XDamageSubtract(display, damage, None, None);
	XSync(display, True);
	XNextEvent(display, &event);
	print_digest();
}

int main(int argc, char **argv)
{
	if (argc < 2 || !(display = XOpenDisplay(NULL)))
		die_usage("bare needs a job and a display");
	root = DefaultRootWindow(display);
	if (text_equal(argv[1], "digest")) {
		print_digest();
	} else if (text_equal(argv[1], "click") && argc == 4) {
		XTestFakeMotionEvent(display, 0, require_int("X", argv[2], 0, 9999),
		    require_int("Y", argv[3], 0, 9999), 0);
		XTestFakeButtonEvent(display, 1, True, 0);
		XTestFakeButtonEvent(display, 1, False, 0);
	} else if (text_equal(argv[1], "paint") && argc == 3) {
		paint((unsigned long)require_int("N", argv[2], 0, 0xffffff));
	} else if (text_equal(argv[1], "damage")) {
		await_damage();
	} else {
		for (struct digest first = fetch_and_hash();
		     text_equal(first.text, fetch_and_hash().text);)
			poll(NULL, 0, 10);
	}
	XSync(display, False);
	return EXIT_DONE;
}
