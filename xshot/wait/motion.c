/* The conditions on movement: --stable-for, --changed-from and --same-as. */
#include "xshot/wait/waiter.h"

#include <strings.h>

#include "lib/base/clock.h"
#include "lib/base/file.h"
#include "lib/x11/connection.h"
#include "xshot/compare.h"

static struct picture reference;
static int tolerance;
static bool unpainted; /* at the last look */

static void report_digest(struct waiter *waiter)
{
	json_set_string(waiter->result, "pixel_sha256", picture_digest(&waiter->shot.picture).text);
}

/* Other windows come and go, and titles change. None of that begins the time anew. */
static bool target_has_moved(struct waiter *waiter)
{
	struct window was = waiter->target ? *waiter->target : (struct window){ 0 };

	scene_read(&waiter->scene);
	waiter->target = target_find(&waiter->choice, &waiter->scene);
	return !waiter->target || waiter->target->id != was.id ||
	    !box_equal(waiter->target->area, was.area);
}

static bool look_for_rest(struct waiter *waiter)
{
	int64_t now = clock_now();

	if (waiter->windows_changed && target_has_moved(waiter))
		waiter_shoot(waiter);
	if (!waiter->target)
		return false;
	watch_update(&waiter->watch);
	waiter->next_look = waiter->watch.changed_at + waiter->duration;
	bool still = now >= waiter->next_look;

	if (still)
		waiter->next_look = NO_DEADLINE;
	unpainted = !painting_has_begun(waiter);
	if (unpainted || !still || !waiter_shoot(waiter))
		return false;
	if ((unpainted = painting_is_missing(waiter)))
		return false;
	report_digest(waiter);
	return true;
}

static const char *explain_unrest(struct waiter *waiter)
{
	struct box change = waiter_place(waiter, waiter->watch.last_change);

	json_set(waiter->result, "changed", box_json_or_null(change));
	if (unpainted && box_is_empty(change))
		return "had not been painted";
	return box_is_empty(change) ?
	    "had not been in its place for long enough" :
	    format(
		"had not come to rest; it last changed at %s, see --ignore", box_wording(change));
}

static void read_reference(struct waiter *waiter, const char *option)
{
	struct buffer file = read_input(
	    option_value(waiter->arguments, option, NULL), PNG_FILE_LIMIT, "the picture");

	connection_prepare(&(struct confinement){ 0 });
	reference = png_decode(&file, format("the file of %s", option));
	json_set_string(waiter->parameters, "pixel_sha256", picture_digest(&reference).text);
}

static void prepare_changed(struct waiter *waiter)
{
	read_reference(waiter, "--changed-from");
}

/* Beside a patch the two were the same at the last look, or the wait would have ended. */
static struct box find_change(
    const struct picture *before, const struct picture *now, struct box patched)
{
	if (box_is_empty(patched))
		return picture_difference(before, now);
	struct picture band = picture_band(now, patched.y, patched.height);

	return box_shift(picture_difference_at(before, 0, patched.y, &band), 0, patched.y);
}

static bool look_for_change(struct waiter *waiter)
{
	const struct stillness *seen = &waiter->watch.stillness;

	if (!waiter_shoot(waiter))
		return false;
	/* What is blanked can move, so the reference itself is spared. */
	struct picture before =
	    seen->ignored.count ? picture_crop(&reference, picture_box(&reference)) : reference;

	stillness_mask(seen, &before);
	struct box change = find_change(&before, &seen->frame, waiter->patched);

	if (before.rgb != reference.rgb)
		free(before.rgb);
	if (box_is_empty(change))
		return false;
	report_digest(waiter);
	json_set(waiter->result, "changed", box_json(waiter_place(waiter, change)));
	return true;
}

static const char *explain_sameness(struct waiter *waiter)
{
	report_digest(waiter);
	return "had not changed";
}

static void prepare_same(struct waiter *waiter)
{
	const char *given = option_value(waiter->arguments, "--same-as", NULL);

	tolerance = (int)json_integer(waiter->parameters, "tolerance", 0);
	if (digest_is_valid(given))
		json_set_string(waiter->parameters, "pixel_sha256", given);
	else
		read_reference(waiter, "--same-as");
}

static const char *report_seen(struct waiter *waiter)
{
	json_set_string(
	    waiter->result, "pixel_sha256", picture_digest(&waiter->watch.stillness.frame).text);
	return json_string(waiter->result, "pixel_sha256");
}

/* A cursor needs no allowance: each blink wakes us, and one of them is the reference's. */
static bool look_for_sameness(struct waiter *waiter)
{
	const struct stillness *seen = &waiter->watch.stillness;

	if (!waiter_shoot(waiter))
		return false;
	if (!reference.rgb)
		return strcasecmp(report_seen(waiter),
			   json_string(waiter->parameters, "pixel_sha256")) == 0;
	picture_blank_all(&reference, seen->ignored);
	struct comparison comparison = pictures_compare(&reference, &seen->frame, tolerance);

	free(comparison.marked.rgb);
	json_set_integer(waiter->result, "changed_pixels", comparison.count);
	json_set(waiter->result, "changed", box_json_or_null(waiter_place(waiter, comparison.box)));
	if (comparison.count == 0)
		report_seen(waiter);
	return comparison.count == 0;
}

static const char *explain_difference(struct waiter *waiter)
{
	const struct picture *seen = &waiter->shot.picture;

	if (!reference.rgb)
		return "did not have that pixel digest";
	report_seen(waiter);
	if (!box_equal(picture_box(seen), picture_box(&reference)))
		return format("was %dx%d, and the picture is %dx%d", seen->width, seen->height,
		    reference.width, reference.height);
	return format("differed from the picture in %lld pixels, within %s",
	    (long long)json_integer(waiter->result, "changed_pixels", 0),
	    box_wording(box_from_json(json_get(waiter->result, "changed"))));
}

const struct condition same_condition = { "same-as", true, LOOK_MS, prepare_same, look_for_sameness,
	explain_difference };
const struct condition stable_condition = { "stable-for", true, LOOK_MS, NULL, look_for_rest,
	explain_unrest };
const struct condition changed_condition = { "changed-from", true, LOOK_MS, prepare_changed,
	look_for_change, explain_sameness };
