#include "xshot/rehearsal.h"

static struct {
	struct picture picture;
	struct print print;
} kept;

static struct print develop(const struct shot *shot)
{
	const struct picture *picture = &shot->picture;
	struct hasher *hasher = shot->hasher ? shot->hasher : camera_hash(picture);
	struct buffer png = png_encode_with(picture, hasher->worker);

	return (struct print){ png, hasher_end(hasher) };
}

void rehearse(struct camera *camera)
{
	struct shot shot = camera_shoot(camera, target_find, (struct box){ 0 }, true);

	if (!shot.target)
		return;
	kept.print = develop(&shot);
	kept.picture = shot.picture;
}

bool rehearsal_is_kept(void)
{
	return kept.picture.rgb != NULL;
}

struct print rehearsal_print(const struct shot *shot)
{
	bool same = rehearsal_is_kept() && !shot->hasher &&
	    box_is_empty(picture_difference(&kept.picture, &shot->picture));

	/* A rehearsed recorder takes one picture only, so the memory can wait for our end. */
	kept.picture = (struct picture){ 0 };
	return same ? kept.print : develop(shot);
}
