// The numbers that llc gives things as it reads a function.
#include "ir/mutate.h"
#include "mir/envelope.h"

void mf_start_as_llc(mf_function *f) {
  mf_number_stack_as_llc(f);
  MF_EACH_ITEM (block, f->envelope->rounded_blocks)
    mf_normalize_probabilities(f, *block);
}

static void follow_preferred_registers(mf_function *f) {
  mf_map *hints = &f->envelope->hints;
  mf_map by_number = {.arena = f->arena};
  for (uint32_t index = 0; index < f->vregs.count; index++)
    *mf_map_slot(&by_number, f->vregs.items[index].number) = index + 1;
  for (mf_reg reg = MF_FIRST_VREG; reg < MF_FIRST_VREG + f->vregs.count; reg++) {
    uint64_t hint = mf_map_get(hints, reg);
    mf_spelling preferred = (mf_spelling)(hint >> 32);
    if (!preferred || *mf_spelt(f, preferred).start != '%')
      continue;
    uint32_t found =
        (uint32_t)mf_map_get(&by_number, (uint32_t)mf_leading_number(mf_spelt(f, preferred).start + 1));
    preferred = found ? mf_names_add(&f->spellings, mf_text_of(mf_format(f->arena, "%%%u", found - 1))) : 0;
    *mf_map_slot(hints, reg) = mf_pair(preferred, (uint32_t)hint);
  }
}

// The reader, like llc's, makes a register at its first mention.
static void number_registers(mf_function *f) {
  if (f->envelope->hints.count)
    follow_preferred_registers(f);
  for (uint32_t index = 0; index < f->vregs.count; index++)
    f->vregs.items[index].number = index;
  f->next_vreg_number = f->vregs.count;
}

// The blocks of the text in its order, and then those that passes made, in theirs.
static void number_blocks(mf_function *f) {
  mf_envelope *envelope = f->envelope;
  uint32_t gaps = envelope->next_block_number - envelope->block_count;
  for (mf_block block = 1; block < f->blocks.count; block++) {
    mf_block_data *data = mf_block_at(f, block);
    data->number = block <= envelope->block_count ? block - 1 : data->number - gaps;
  }
  f->next_block_number -= gaps;
  envelope->next_block_number -= gaps;
}

void mf_number_as_llc(mf_function *f) {
  if (f->envelope->is_printed)
    return;
  number_registers(f);
  if (!f->envelope->names_blocks)
    number_blocks(f);
}
