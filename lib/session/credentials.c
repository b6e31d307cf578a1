#include "lib/session/credentials.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

/* A setting holds a credential if its name ends with one of these. */
static const char *const endings[] = { "password", "passwd", "passphrase", "_pass", "_pw", "bindpw",
	"secret", "token", "apikey", "api_key", "api-key", "access_key", "secret_key",
	"private_key", "_auth", "authorization", "credentials", NULL };

bool name_suggests_credential(const char *name)
{
	for (const char *const *pattern = WORDS("*.key", "*.p12", "*.pfx", "*.jks", "*.keystore",
		 "*.keytab", "*password", "*passwd", "*secret", "*secrets", "*token",
		 "*credentials*", "*netrc", ".env", "id_[dre]*");
	     *pattern; pattern++)
		if (fnmatch(*pattern, name, FNM_CASEFOLD) == 0)
			return true;
	return false;
}

/* Nothing, a switch, or a reference to a variable is no credential. */
static bool is_value(const char *text)
{
	size_t word = strspn(text, LETTERS);

	for (const char *const *blank = WORDS("true", "false", "yes", "no", "null", "none"); *blank;
	     blank++)
		if (word == strlen(*blank) && strncasecmp(text, *blank, word) == 0 &&
		    !isdigit((unsigned char)text[word]))
			return false;
	return *text && !strchr("\r\n<>\"',;)", *text) && strncmp(text, "${", 2) != 0;
}

/* What follows the name: NAME=V, "NAME": "V", <NAME>V, ("NAME", "V") or name="NAME" value="V". */
static bool is_assignment(const char *after)
{
	bool quoted = *after == '"' || *after == '\'';

	after += quoted;
	after += strspn(after, " \t");
	if (quoted && strncmp(after, "value=", strlen("value=")) == 0)
		after += strlen("value");
	if (!*after || !strchr(quoted ? "=:," : "=:>", *after))
		return false;
	after += 1 + strspn(after + 1, " \t");
	return is_value(after + (*after == '"' || *after == '\''));
}

/* In "bindpw V" only a space parts the two, so the name must begin the line, and V end it. */
static bool is_bare_setting(const char *text, const char *end)
{
	const char *start = end, *value = end + strspn(end, " \t");
	const char *rest = value + strcspn(value, " \t\r\n");

	while (start > text && (isalnum((unsigned char)start[-1]) || start[-1] == '_'))
		start--;
	while (start > text && (start[-1] == ' ' || start[-1] == '\t'))
		start--;
	return (start == text || start[-1] == '\n') && value > end && !strchr("=:", *value) &&
	    is_value(value) && strchr("\r\n", *rest);
}

static bool ends_with_credential(const char *text, const char *end)
{
	for (const char *const *ending = endings; *ending; ending++) {
		size_t length = strlen(*ending);

		if ((size_t)(end - text) >= length &&
		    tolower((unsigned char)*(end - length)) == **ending &&
		    strncasecmp(end - length, *ending, length) == 0)
			return true;
	}
	return false;
}

static bool has_address_with_password(const char *text)
{
	while ((text = strstr(text, "://"))) {
		text += strlen("://");
		size_t authority = strcspn(text, "/@ \t\r\n\"'<>");

		if (text[authority] == '@' && memchr(text, ':', authority))
			return true;
	}
	return false;
}

bool text_suggests_credential(struct buffer text)
{
	if (memmem(text.data, text.length, "PRIVATE KEY", strlen("PRIVATE KEY")) ||
	    has_address_with_password(text.data))
		return true;
	for (const char *end = text.data; (end = strpbrk(end, "=:>\"' \t")); end++)
		if (end > text.data && isalpha((unsigned char)end[-1]) &&
		    ends_with_credential(text.data, end) &&
		    (is_assignment(end) || is_bare_setting(text.data, end)))
			return true;
	return false;
}

bool variable_suggests_credential(const char *name)
{
	const char *end = name + strlen(name);

	return ends_with_credential(name, end) ||
	    (end - name > 4 && strcasecmp(end - 4, "_key") == 0);
}
