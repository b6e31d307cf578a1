/* Resampling, down and then across. The filter widens as the picture shrinks, so no pixel is
 * skipped. */
#include "lib/x11/picture.h"

#include <string.h>

/* For each pixel of the result: the first of count source pixels, and their weights. */
struct taps {
	int count, *first;
	float *weights;
};

static float catmull_rom(float distance)
{
	float x = distance < 0 ? -distance : distance;

	if (x < 1)
		return (1.5F * x - 2.5F) * x * x + 1;
	return x < 2 ? ((-0.5F * x + 2.5F) * x - 4) * x + 2 : 0;
}

static struct taps make_taps(int from, int to)
{
	float step = (float)from / (float)to, spread = MAX(step, 1);
	int count = MIN((int)(4 * spread) + 2, from);
	struct taps taps = { count, allocate((size_t)to, sizeof(int)),
		allocate((size_t)to * (size_t)count, sizeof(float)) };

	for (int i = 0; i < to; i++) {
		float middle = ((float)i + 0.5F) * step, *weights = taps.weights + i * count,
		      sum = 0;

		taps.first[i] = MAX(0, MIN((int)(middle - 2 * spread), from - count));
		for (int j = 0; j < count; j++)
			sum += weights[j] =
			    catmull_rom(((float)(taps.first[i] + j) + 0.5F - middle) / spread);
		for (int j = 0; j < count; j++)
			weights[j] /= sum;
	}
	return taps;
}

static void add_row(float *restrict sums, const uint8_t *restrict row, size_t length, float weight)
{
	for (size_t i = 0; i < length; i++)
		sums[i] += weight * (float)row[i];
}

static void shrink_row(const float *sums, const struct taps *across, int width, uint8_t *out)
{
	for (int x = 0; x < width; x++) {
		const float *source = sums + 3 * across->first[x],
			    *weights = across->weights + x * across->count;
		float rgb[3] = { 0.5F, 0.5F, 0.5F };

		for (int j = 0; j < across->count; j++)
			for (int channel = 0; channel < 3; channel++)
				rgb[channel] += weights[j] * *source++;
		for (int channel = 0; channel < 3; channel++)
			*out++ = (uint8_t)MAX(0, MIN(255, (int)rgb[channel]));
	}
}

struct picture picture_scale(const struct picture *picture, int width, int height)
{
	struct picture scaled = picture_make(width, height);
	struct taps across = make_taps(picture->width, width),
		    down = make_taps(picture->height, height);
	size_t stride = picture_stride(picture);
	float *sums = allocate(stride, sizeof(float));

	for (int y = 0; y < height; y++) {
		memset(sums, 0, stride * sizeof(float));
		for (int j = 0; j < down.count; j++)
			add_row(sums, picture_row(picture, down.first[y] + j), stride,
			    down.weights[y * down.count + j]);
		shrink_row(sums, &across, width, picture_row(&scaled, y));
	}
	return scaled;
}
