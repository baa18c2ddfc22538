// Records the tape of the watched lane.
#include <sys/param.h>

#include "execute/wave.h"

void mf_start_tape(mf_wave *w) {
  w->writers = MF_NEW(w->run_arena, mf_tape_link, w->x->words.count);
  w->stored = (mf_map){.arena = w->run_arena};
  MF_RESERVE(w->run_arena, w->trace->tape, MIN(w->x->uops.count, MF_LONGEST_TAPE));
  MF_PUSH(w->run_arena, w->trace->tape, (mf_tape_entry){0});
}

static bool is_watched(const mf_wave *w, const mf_uop *uop) {
  return uop->lanes == MF_ON_SCALARS || mf_lanes_chosen(w, uop) >> w->watched_lane & 1;
}

// Once the tape is full, the rest of the run is not recorded.
static mf_tape_entry *add_entry(mf_wave *w, mf_meaning meaning) {
  mf_tape *tape = &w->trace->tape;
  MF_EXTEND(w->run_arena, *tape, tape->count + 1);
  w->options.records_tape = tape->count < MF_LONGEST_TAPE;
  MF_LAST(*tape).uop = w->uop - w->x->uops.items;
  MF_LAST(*tape).meaning = meaning;
  return &MF_LAST(*tape);
}

static void link_result(mf_wave *w, uint32_t word, mf_result_part part) {
  w->writers[word] = (mf_tape_link){w->trace->tape.count - 1, part};
}

static mf_tape_link writer_of(const mf_wave *w, mf_slot slot, unsigned index) {
  return index < slot.count && slot.word != w->exec_word ? w->writers[slot.word + index] : (mf_tape_link){0};
}

void mf_record_compute(mf_wave *w, const mf_uop *uop, const mf_sources *sources, const mf_results *out) {
  if (!is_watched(w, uop))
    return;
  const mf_meaning_info *info = &mf_meanings[uop->meaning];
  unsigned lane = uop->lanes == MF_ON_SCALARS ? 0 : w->watched_lane;
  mf_tape_entry *entry = add_entry(w, uop->meaning);
  unsigned input_count = 0;
  for (size_t n = 0; n < MF_MAX_SOURCES && info->sources[n]; n++)
    for (unsigned half = 0; half <= (mf_number_bits(info->sources[n]) == 64); half++) {
      entry->sources[2 * n + half] = (half ? sources->high : sources->low)[n][lane];
      entry->links[2 * n + half] = writer_of(w, uop->sources[n], half);
      input_count += w->trace->tape.items[entry->links[2 * n + half].entry].input_count;
    }
  entry->input_count = MIN(input_count, UINT16_MAX);
  bool is_wide = mf_number_bits(info->result) == 64;
  bool has_carry = info->has_carry || info->result == MF_AS_BIT;
  entry->results[MF_LOW_RESULT] = info->result != MF_AS_BIT ? out->low[lane] : 0;
  entry->results[MF_HIGH_RESULT] = is_wide ? out->high[lane] : 0;
  entry->results[MF_CARRY_RESULT] = has_carry ? out->carry[lane] : 0;
  for (unsigned index = 0; index < uop->results[0].count && index <= is_wide; index++)
    link_result(w, uop->results[0].word + index, index);
  for (unsigned index = 0; index < uop->results[1].count; index++)
    link_result(w, uop->results[1].word + index, has_carry ? MF_CARRY_RESULT : MF_LOW_RESULT);
}

// A move between lanes is taken for a copy, since neighbours mostly compute alike.
void mf_record_move(mf_wave *w, const mf_uop *uop) {
  if (mf_is_vector(uop->results[0]) && !is_watched(w, uop))
    return;
  for (unsigned index = 0; index < uop->results[0].count; index++) {
    if (index < uop->sources[0].count)
      mf_row_of_word(w, uop->sources[0].word + index, MF_VALUES);
    w->writers[uop->results[0].word + index] = writer_of(w, uop->sources[0], index);
  }
}

void mf_record_input(mf_wave *w, uint32_t word, mf_spot spot, uint32_t value) {
  uint64_t stored = mf_map_get(&w->stored, spot);
  if (stored) {
    w->writers[word] = (mf_tape_link){stored >> 32, stored & 3};
    return;
  }
  mf_tape_entry *entry = add_entry(w, MF_NO_MEANING);
  entry->spot = spot;
  entry->results[MF_LOW_RESULT] = value;
  entry->input_count = mf_may_be_given(&w->launch, spot);
  for (size_t n = 0; mf_space_of(spot) != MF_IN_REGISTER && n < MF_DATA; n++)
    for (unsigned index = 0; index < 2; index++)
      entry->links[2 * n + index] = writer_of(w, w->uop->sources[n], index);
  link_result(w, word, MF_LOW_RESULT);
}

void mf_record_store(mf_wave *w, mf_spot spot, mf_slot data, unsigned index) {
  mf_tape_link link = writer_of(w, data, index);
  *mf_map_slot(&w->stored, spot) = mf_pair(link.entry, link.part | 4);
}
