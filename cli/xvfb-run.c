#include "cli/xvfb-run.h"

#include <stdlib.h>
#include <string.h>

#include "cli/configure/profile.h"
#include "lib/base/die.h"
#include "lib/base/text.h"
#include "lib/command/command.h"
#include "lib/session/configuration.h"

static const struct flag {
	char letter;
	const char *name;
} flags[] = { { 'a', "--auto-servernum" }, { 'd', "--auto-display" }, { 'l', "--listen-tcp" },
	{ 's', "--server-args" }, { 'e', "--error-file" }, { 'f', "--auth-file" },
	{ 'n', "--server-num" }, { 'p', "--xauth-protocol" }, { 'w', "--wait" },
	{ 'h', "--help" } };

/* Options of Xvfb that change nothing on a private display, without a value and with one. */
static const char *const idle_switches[] = { "-ac", "-noreset", "-reset", "-terminate", "+render",
	"-nocursor", "-br", "-core", "-dpms", "dpms", "-r", "-iglx", "+iglx", "-nolock", "-pn",
	"-bs", "+bs", NULL };
static const char *const idle_settings[] = { "-nolisten", "-auth", "-s", "-maxclients", "-audit",
	NULL };

static const struct flag *flag_of_letter(char letter, const char *word)
{
	for (size_t i = 0; i < LENGTH(flags); i++)
		if (flags[i].letter == letter)
			return &flags[i];
	die_usage("unknown option \"%s\"; see --help", word);
}

/* xvfb-run takes any beginning of a long flag. */
static const char *complete(const struct syntax *syntax, const char *word)
{
	size_t length = strcspn(word, "=");
	const struct flag *found = NULL;

	if (option_arity(syntax, format("%.*s", (int)length, word)) >= 0)
		return word;
	for (size_t i = 0; i < LENGTH(flags); i++) {
		if (strncmp(flags[i].name, word, length) != 0)
			continue;
		if (found &&
		    option_arity(syntax, found->name) + option_arity(syntax, flags[i].name))
			return word;
		found = &flags[i];
	}
	return found ? format("%s%s", found->name, word + length) : word;
}

static void spell_letters(const struct syntax *syntax, const char *word, struct list *spelled)
{
	for (const char *at = word + 1; *at; at++) {
		const char *name = flag_of_letter(*at, word)->name;

		if (option_arity(syntax, name) > 0 && at[1]) {
			list_add(spelled, format("%s=%s", name, at + 1));
			return;
		}
		list_add(spelled, name);
	}
}

const char *const *xvfb_run_spell_out(const struct syntax *syntax, const char *const *words)
{
	struct list spelled = { 0 };

	for (; *words && **words == '-' && (*words)[1] && !text_equal(*words, "--"); words++) {
		if ((*words)[1] == '-')
			list_add(&spelled, complete(syntax, *words));
		else
			spell_letters(syntax, *words, &spelled);
		if (option_arity(syntax, spelled.items[spelled.count - 1]) > 0 && words[1])
			list_add(&spelled, *++words);
	}
	list_extend(&spelled, words);
	return spelled.count ? spelled.items : words;
}

struct server {
	const char *screens[SCREEN_LIMIT], *dpi;
	bool gl;
};

/* As Xvfb does, this reads a number as far as it goes, so "0," and "scrn" are both 0. */
static void take_screen(struct server *server, const char *number, const char *size)
{
	long index = strtol(number, NULL, 10);

	if (index < 0 || index >= SCREEN_LIMIT)
		die_usage("-screen needs a number from 0 to %d, not %s", SCREEN_LIMIT - 1, number);
	/* After a plus come the bits a pixel, which follow from the depth. */
	server->screens[index] = format("%.*s", (int)strcspn(size, "+"), size);
}

/* Returns how many more words it used. */
static size_t take_server_option(struct server *server, const char *const *words)
{
	const char *word = words[0], *value = words[1];

	if (*word == ':' || text_is_among(word, idle_switches))
		return 0;
	if (value && words[2] && text_equal(word, "-screen")) {
		take_screen(server, value, words[2]);
		return 2;
	}
	if (value && text_equal(word, "-dpi"))
		server->dpi = value;
	else if (value && text_equal(word + 1, "extension") && strcasecmp(value, "GLX") == 0)
		server->gl = *word == '+';
	else if (value && text_equal(word, "-extension") && !text_equal(value, "MIT-SHM"))
		die_usage("the X server's extension %s cannot be turned off", value);
	else if (!value ||
	    !(text_equal(word + 1, "extension") || text_is_among(word, idle_settings)))
		die_usage("the X server's option \"%s\" cannot be honoured; -s takes -screen N "
			  "WxHxD, -dpi N and +extension or -extension GLX",
		    word);
	return 1;
}

static void add_server_options(struct arguments *ours, const char *given, bool gl)
{
	struct server server = { .gl = gl };
	struct list words = { 0 };
	int screens = SCREEN_LIMIT;

	for (char *rest = copy_string(given), *word; (word = strsep(&rest, " \t\r\n"));)
		if (*word)
			list_add(&words, word);
	for (size_t i = 0; i < words.count; i++) {
		if (text_equal(words.items[i], "-extension") &&
		    text_equal(words.items[i + 1], "MIT-SHM"))
			arguments_add(ours, "--no-shared-memory", NULL);
		i += take_server_option(&server, words.items + i);
	}
	while (screens > 0 && !server.screens[screens - 1])
		screens--;
	for (int i = 0; i < screens; i++)
		arguments_add(
		    ours, "--screen", server.screens[i] ? server.screens[i] : DEFAULT_SCREEN);
	if (server.dpi)
		arguments_add(ours, "--dpi", server.dpi);
	if (server.gl && !option_given(ours, "--gl"))
		arguments_add(ours, "--gl", NULL);
}

struct arguments xvfb_run_translate(const struct arguments *arguments, bool gl_by_default)
{
	const char *protocol = option_value(arguments, "--xauth-protocol", ".");
	struct arguments ours = { arguments->syntax, .operands = arguments->operands };

	if (option_given(arguments, "--listen-tcp"))
		die_usage(
		    "-l (--listen-tcp) cannot be honoured, since the X server has no network; "
		    "xwitness watch and xwitness with reach a session from outside");
	if (!text_is_among(protocol, WORDS(".", "MIT-MAGIC-COOKIE-1")))
		die_usage("-p (--xauth-protocol) cannot be honoured with %s; the cookie is always "
			  "MIT-MAGIC-COOKIE-1",
		    protocol);
	for (size_t i = 0; i < arguments->use_count; i++) {
		const struct option_use *use = &arguments->uses[i];

		if (command_option(VERB_START, AS_COMMAND, use->name))
			arguments_add(&ours, use->name, use->value);
	}
	add_server_options(&ours, option_value(arguments, "--server-args", ""), gl_by_default);
	return ours;
}
