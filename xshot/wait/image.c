/* The condition --image: the first of several references that the target shows. */
#include "xshot/wait/waiter.h"

#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/text.h"
#include "lib/x11/connection.h"
#include "xshot/hover.h"

enum { MATCHES_LISTED = 20 };

static struct reference {
	const char *name;
	struct buffer file;
	struct pattern pattern;
} references[REFERENCE_LIMIT];
static size_t reference_count;
static int tolerance;

static void read_reference(const char *path, const char *name)
{
	if (reference_count == REFERENCE_LIMIT)
		die_usage("there can be at most %d images", REFERENCE_LIMIT);
	references[reference_count++] =
	    (struct reference){ .name = name, .file = read_input(path, PNG_FILE_LIMIT, name) };
}

static void decode_reference(struct reference *reference, cJSON *described)
{
	bool *opaque;
	struct picture picture = png_decode_masked(&reference->file, reference->name, &opaque);

	reference->pattern = pattern_make(&picture, opaque);
	if (!reference->pattern.count)
		die(EXIT_USAGE, "bad-image", "%s has no opaque pixel, so it would match anything",
		    reference->name);
	json_set_string(described, "name", reference->name);
	json_set_string(described, "png_sha256",
	    digest_bytes(reference->file.data, reference->file.length).text);
	free(picture.rgb);
	free(opaque);
}

static void prepare(struct waiter *waiter)
{
	const struct arguments *arguments = waiter->arguments;
	cJSON *images = json_set(waiter->parameters, "images", json_array());

	tolerance = (int)json_integer(waiter->parameters, "tolerance", 0);
	for (const struct option_use *use = arguments->uses;
	     use < arguments->uses + arguments->use_count; use++) {
		if (text_equal(use->name, "--image"))
			read_reference(use->value, use->value);
		if (text_equal(use->name, "--image-fd"))
			read_reference(format("/dev/fd/%s", use->value), use->second);
	}
	for (size_t i = 0; i < arguments->operands.count; i++)
		read_reference(arguments->operands.items[i], arguments->operands.items[i]);
	connection_prepare(&(struct confinement){ 0 });
	for (size_t i = 0; i < reference_count; i++)
		decode_reference(&references[i], json_append(images, json_object()));
}

/* The anchor lets input that follows depend on the match still being there. */
static void report(struct waiter *waiter, const struct reference *reference, struct boxes found)
{
	struct box first = found.items[0],
		   solid = box_shift(reference->pattern.solid, first.x, first.y);
	struct picture seen = picture_crop(&waiter->shot.picture, solid);

	json_set_string(waiter->result, "image", reference->name);
	json_set_integer(waiter->result, "index", reference - references);
	waiter_report_match(waiter, first);
	json_set(waiter->result, "matches", waiter_list_places(waiter, found));
	json_set_string(json_set(waiter->result, "anchor", box_json(waiter_place(waiter, solid))),
	    "pixel_sha256", picture_digest(&seen).text);
}

/* It may as well be the same button in another state, so only a look without the pointer can tell.
 */
static void refuse_if_hovered(const struct waiter *waiter, const struct reference *reference)
{
	const struct watch *watch = &waiter->watch;
	const struct window *screen = &waiter->scene.roots[watch->screen];
	int x, y, unused;
	unsigned int buttons;
	Window root, child;

	if (!XQueryPointer(
		watch->display, screen->id, &root, &child, &x, &y, &unused, &unused, &buttons) ||
	    buttons & (Button1Mask | Button2Mask | Button3Mask) ||
	    !box_contains(waiter->target->area, x, y) ||
	    !pattern_is_shaded_at(
		&reference->pattern, &waiter->shot.picture, x - watch->area.x, y - watch->area.y))
		return;
	cJSON *details = window_json(waiter->target),
	      *away = json_set(details, "away", json_object());

	json_set_integer(away, "x", x < screen->area.width / 2 ? screen->area.width - 1 : 0);
	json_set_integer(away, "y", y < screen->area.height / 2 ? screen->area.height - 1 : 0);
	die_add_details(json_compact(details));
	die(EXIT_REFUSED, "hovered", "%s shows %s only in other shades, under the pointer",
	    window_wording(waiter->target), reference->name);
}

static bool look(struct waiter *waiter)
{
	if (!waiter_shoot(waiter))
		return false;
	for (size_t i = 0; i < reference_count; i++) {
		struct boxes found = pattern_find(&references[i].pattern, &waiter->shot.picture,
		    tolerance, waiter->watch.stillness.ignored, MATCHES_LISTED);

		if (found.count > 1 && option_given(waiter->arguments, "--unique"))
			waiter_refuse_ambiguous(
			    waiter, "ambiguous-image", references[i].name, found);
		if (found.count) {
			report(waiter, &references[i], found);
			return true;
		}
	}
	for (size_t i = 0; option_given(waiter->arguments, "--mind-pointer") && i < reference_count;
	     i++)
		refuse_if_hovered(waiter, &references[i]);
	return false;
}

static const char *explain_reference(
    const struct waiter *waiter, const struct reference *reference, cJSON *nearest)
{
	const struct picture *frame = &waiter->shot.picture;
	struct near_miss miss = pattern_nearest(&reference->pattern, frame, tolerance);
	struct box place = waiter_place(waiter, miss.box);

	json_set_string(nearest, "image", reference->name);
	json_set(nearest, "box", box_json_or_null(place));
	if (box_is_empty(place))
		return format("%s, which is larger than the %dx%d that were searched",
		    reference->name, frame->width, frame->height);
	json_set_integer(nearest, "differing_pixels", (int64_t)miss.differing);
	json_set_integer(nearest, "tolerance_needed", miss.distance);
	if (!miss.differing)
		return format("%s, except at %s, which is ignored or sensitive", reference->name,
		    box_wording(place));
	return format("%s (nearest at %s, where %zu of %zu pixels differ, by up to %d)",
	    reference->name, box_wording(place), miss.differing, reference->pattern.count,
	    miss.distance);
}

static const char *explain(struct waiter *waiter)
{
	cJSON *nearest = json_set(waiter->result, "nearest", json_array());
	struct list worded = { 0 };

	for (size_t i = 0; i < reference_count; i++)
		list_add(&worded,
		    explain_reference(waiter, &references[i], json_append(nearest, json_object())));
	return format("did not show %s", list_join(&worded, ", nor "));
}

const struct condition image_condition = { "image", true, LOOK_MS, prepare, look, explain };
