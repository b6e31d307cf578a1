#include "tests/unit/unit.h"

#include "record/trace/pace.h"
#include "trace/patches.h"
#include "trace/rfb.h"
#include "trace/tally.h"

enum { OURS = 0x400000, THEIRS = 0x600000 };

TEST(changes_far_apart_get_a_patch_each)
{
	struct picture screen = picture_make(100, 100), part = picture_make(80, 90);
	struct boxes changed = { 0 };

	picture_row(&part, 2)[3 * 5] = picture_row(&part, 9)[3 * 7 + 2] = 1;
	picture_row(&part, 80)[3 * 79 + 1] = 1;
	patches_apply(&screen, &part, 10, 5, &changed);
	assert_int_equal(changed.count, 2);
	assert_true(box_equal(changed.items[0], (struct box){ 15, 7, 3, 8 }));
	assert_true(box_equal(changed.items[1], (struct box){ 89, 85, 1, 1 }));
	patches_apply(&screen, &part, 10, 5, &changed);
	assert_int_equal(changed.count, 2);
}

static void press(struct tally *tally, uint32_t client, enum input_kind kind)
{
	tally_request(tally, client, kind);
	tally_event(tally, kind, 38);
}

TEST(only_the_vouched_client_is_not_counted)
{
	struct tally tally = { .vouched = OURS };

	press(&tally, OURS, KEY_PRESS);
	tally_event(&tally, KEY_PRESS, 38);
	tally_sent(&tally, OURS);
	press(&tally, OURS, MOTION);
	assert_true(tally_is_empty(&tally));
	tally_event(&tally, MOTION, 0);
	press(&tally, THEIRS, KEY_PRESS);
	tally_sent(&tally, THEIRS);
	tally_client_gone(&tally, OURS);
	press(&tally, OURS, KEY_RELEASE);
	assert_string_equal(json_compact(tally_take(&tally)),
	    "{\"key_presses\":1,\"key_releases\":1,\"motions\":1,\"sent_events\":1}");
	assert_true(tally_is_empty(&tally));
}

TEST(the_pace_is_ten_a_second_unless_bytes_or_time_run_short)
{
	struct pace pace = { 0 };

	pace_note(&pace, 1000, 1002, 500);
	assert_int_equal(pace.next_at, 1100);
	pace_note(&pace, 1100, 1150, 500);
	assert_int_equal(pace.next_at, 1600);
	pace_note(&pace, 2000, 2000, 5 << 20);
	assert_int_equal(pace.next_at, 6000);
	assert_int_equal(pace_dropped(1000, 1150), 0);
	assert_int_equal(pace_dropped(1000, 1500), 4);
}

TEST(a_viewers_messages_are_told_apart)
{
	const uint8_t key[] = { 4, 1, 0, 0, 0, 0, 0xff, 0x0d }, pointer[] = { 5, 4, 1, 2, 0, 9 },
		      encodings[] = { 2, 0, 0, 1, 0, 0, 0, 7 },
		      clipboard[] = { 6, 0, 0, 0, 0xff, 0xff, 0xff, 0xf8 };

	assert_int_equal(rfb_parse(key, sizeof(key)).gesture.keysym, 0xff0d);
	assert_int_equal(rfb_parse(key, sizeof(key) - 1).kind, RFB_INCOMPLETE);
	assert_int_equal(rfb_parse(pointer, sizeof(pointer)).gesture.x, 258);
	assert_int_equal(rfb_parse(encodings, sizeof(encodings)).length, 8);
	assert_int_equal(rfb_parse(encodings, sizeof(encodings) - 1).kind, RFB_INCOMPLETE);
	assert_int_equal(rfb_parse(clipboard, sizeof(clipboard)).length, 16);
	assert_int_equal(rfb_parse((const uint8_t[]){ 255 }, 1).kind, RFB_UNKNOWN);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(changes_far_apart_get_a_patch_each),
		cmocka_unit_test(only_the_vouched_client_is_not_counted),
		cmocka_unit_test(the_pace_is_ten_a_second_unless_bytes_or_time_run_short),
		cmocka_unit_test(a_viewers_messages_are_told_apart),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
