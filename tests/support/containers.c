#include <criterion/criterion.h>
#include <unistd.h>

#include "support/bitset.h"
#include "support/buffer.h"
#include "support/file.h"
#include "support/map.h"
#include "support/suggest.h"

static mf_reporter reporter;
static mf_arena *arena;

static void set_up(void) { arena = mf_arena_new(&reporter); }

static void tear_down(void) {
  mf_arena_free(arena);
  mf_reporter_clear(&reporter);
}

TestSuite(support, .init = set_up, .fini = tear_down);

Test(support, a_vector_keeps_its_items_as_it_grows) {
  mf_ids ids = {0};
  for (uint32_t n = 0; n < 100000; n++)
    MF_PUSH(arena, ids, n * 3);
  uint32_t right = 0;
  for (uint32_t n = 0; n < ids.count; n++)
    right += ids.items[n] == n * 3;
  cr_assert_eq(right, 100000);
}

Test(support, a_map_finds_what_was_put_and_nothing_else) {
  mf_map map = {.arena = arena};
  for (uint32_t n = 0; n < 1000; n++)
    *mf_map_slot(&map, mf_pair(n, 0)) = n + 1;
  cr_assert_eq(mf_map_get(&map, 0), 1);
  cr_assert_eq(mf_map_get(&map, mf_pair(999, 0)), 1000);
  cr_assert_eq(mf_map_get(&map, 7), 0);
}

Test(support, equal_texts_get_one_number) {
  mf_names names = {.arena = arena};
  for (uint32_t n = 0; n < 200; n++)
    cr_assert_eq(mf_names_add(&names, mf_text_of(mf_format(arena, "name%u", n % 100))), n % 100 + 1);
  cr_assert_eq(mf_names_find(&names, mf_text_of("name100")), 0);
}

Test(support, set_bits_are_visited_in_order) {
  uint64_t *set = mf_bitset_new(arena, 200);
  cr_assert(mf_bit_add(set, 199) && mf_bit_add(set, 0) && mf_bit_add(set, 64) && !mf_bit_add(set, 64));
  mf_buffer seen = {.arena = arena};
  MF_EACH_BIT (bit, set, 200)
    mf_putf(&seen, "%zu ", bit);
  cr_assert_str_eq(mf_buffer_string(&seen), "0 64 199 ");
}

Test(support, the_most_negative_number_prints) {
  mf_buffer buffer = {.arena = arena};
  mf_put_int(&buffer, INT64_MIN);
  cr_assert_str_eq(mf_buffer_string(&buffer), "-9223372036854775808");
}

static void allocate_too_much(void *data) { mf_allocate(data, SIZE_MAX / 2, 4); }

Test(support, more_pieces_than_one_call_takes_are_written_in_order) {
  mf_pieces pieces = {0};
  mf_buffer expected = {.arena = arena};
  for (uint32_t n = 0; n < 2000; n++) {
    MF_PUSH(arena, pieces, n % 3 ? mf_text_of(mf_format(arena, "%u ", n)) : (mf_text){0});
    mf_put_text(&expected, MF_LAST(pieces));
  }
  int ends[2];
  cr_assert(!pipe(ends) && mf_write_pieces(ends[1], pieces.items, pieces.count) && !close(ends[1]));
  cr_assert(mf_text_equal(mf_read_descriptor(arena, ends[0], "pipe")->text, mf_buffer_text(&expected)));
  close(ends[0]);
}

Test(support, a_failed_allocation_ends_the_attempt) {
  cr_assert_not(mf_attempt(&reporter, allocate_too_much, mf_arena_child(arena)));
  cr_assert(reporter.out_of_memory);
}

Test(support, the_nearest_name_is_suggested) {
  mf_suggestion suggestion = {.typed = mf_text_of("sucss")};
  mf_suggest(&suggestion, mf_text_of("preds"));
  cr_assert_str_eq(mf_suggestion_hint(&suggestion, arena), "");
  mf_suggest(&suggestion, mf_text_of("succs"));
  cr_assert_str_eq(mf_suggestion_hint(&suggestion, arena), "; did you mean 'succs'?");
}
