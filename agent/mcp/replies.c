#include "agent/mcp/replies.h"

#include <string.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/file.h"

struct batch {
	struct buffer text;
	int holders;
};

static void send_text(const char *text)
{
	if (!write_all(STDOUT_FILENO, text, strlen(text)))
		die_system("cannot write a response");
}

struct batch *batch_begin(void)
{
	struct arena *current = arena_use(NULL);
	struct batch *batch = allocate(1, sizeof(*batch));

	arena_use(current);
	batch->holders = 1;
	return batch;
}

void batch_hold(struct batch *batch)
{
	if (batch)
		batch->holders++;
}

static void batch_add(struct batch *batch, const char *text)
{
	struct arena *current = arena_use(NULL);

	buffer_append_string(&batch->text, text);
	arena_use(current);
}

void batch_let_go(struct batch *batch)
{
	if (!batch || --batch->holders)
		return;
	/* One with nothing but notifications and cancelled calls gets no answer. */
	if (batch->text.length) {
		batch_add(batch, "]\n");
		send_text(batch->text.data);
	}
	release(batch->text.data);
	release(batch);
}

cJSON *fault(int code, const char *message)
{
	cJSON *error = json_object();

	json_set_integer(error, "code", code);
	json_set_string(error, "message", message);
	return error;
}

/* The protocol's schemas have no null id. Where there is none, it is left out. */
void respond(struct addressee addressee, const char *key, const cJSON *body)
{
	struct batch *batch = addressee.batch;
	const char *text = format("{\"jsonrpc\":\"2.0\",%s\"%s\":%s}%s",
	    addressee.id ? format("\"id\":%s,", addressee.id) : "", key, json_compact(body),
	    batch ? "" : "\n");

	if (!batch) {
		send_text(text);
		return;
	}
	batch_add(batch, batch->text.length ? "," : "[");
	batch_add(batch, text);
}
