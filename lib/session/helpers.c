#include "lib/session/helpers.h"

#include "lib/session/scratch.h"
#include "lib/session/trees.h"

static struct list sandbox_words(const struct configuration *configuration)
{
	struct list words = { 0 };

	list_add(&words, "sandbox");
	list_add_option(&words, "--user", configuration->user);
	return words;
}

struct list helper_for_controls(const struct configuration *configuration)
{
	struct list words = sandbox_words(configuration);

	LIST_ADD(&words, "--env", "AT_SPI_BUS_ADDRESS=" GUEST_BUS_ADDRESS, "--ro",
	    SCRATCH_BUS "/socket", GUEST_BUS, "--ro", SCRATCH_PROGRAMS "/xa11y", "/session/xa11y",
	    "/session/xa11y", "serve");
	return words;
}

struct list helper_for_reading(const struct configuration *configuration)
{
	struct list words = sandbox_words(configuration);

	LIST_ADD(&words, "--env", "PATH=/session", "--ro", SCRATCH_PROGRAMS "/tesseract",
	    "/session/tesseract", "--ro", SCRATCH_PROGRAMS "/xocr", "/session/xocr",
	    "/session/xocr");
	return words;
}
