// Does for a function that is not lowered yet what prologepilog will: places its stack objects, and saves the
// registers that belong to its caller.
#include <stdlib.h>
#include <sys/param.h>

#include "execute/decoder.h"
#include "execute/layout.h"
#include "mir/envelope.h"
#include "target/conventions.h"

// Objects lie far apart, so that an index past one seldom lands in another.
enum { OBJECT_GAP = 1024, LARGEST_OBJECT = 1 << 20 };

typedef struct {
  mf_decoder *d;
  mf_yaml_parser yaml;
  mf_map addresses; // from a pair of "is fixed" and id, to a word
  mf_slot base;     // of the frame, in each lane's scratch
  uint32_t size;
  bool is_root;
} frame;

static mf_yaml *parse_key(frame *fr, mf_key key) {
  const mf_key_entry *entry = fr->d->f->envelope->entries[key];
  return entry ? mf_parse_yaml(&fr->yaml, mf_entry_text(entry)) : NULL;
}

static int64_t number_in(const frame *fr, mf_yaml *map, const char *key) {
  mf_yaml *node = map ? mf_yaml_child(map, key) : NULL;
  return node ? strtoll(mf_copy_text(fr->d->scratch, mf_yaml_text(fr->d->scratch, node)), NULL, 10) : 0;
}

static void add_extent(frame *fr, uint32_t start, uint32_t size) {
  if (fr->is_root)
    MF_PUSH(fr->d->arena, fr->d->x->objects, (mf_extent){start, start + size});
  fr->size = MAX(fr->size, start + size);
}

// The objects are in the order of their lists, and may have new ids by now.
static void place_objects(frame *fr, mf_key key, mf_slot skewed_base) {
  mf_decoder *d = fr->d;
  const mf_stack *stack = &d->f->envelope->stack;
  const mf_map *ids = stack->by_first_id.count ? &stack->by_first_id : &stack->by_id;
  bool is_fixed = key == MF_KEY_FIXED_STACK;
  mf_yaml *list = parse_key(fr, key);
  if (!list)
    return;
  MF_EACH_CHILD (item, list) {
    uint64_t index = mf_map_get(ids, mf_pair(is_fixed, number_in(fr, item, "id")));
    int64_t wanted = number_in(fr, item, "alignment");
    uint32_t alignment = MIN(MAX(wanted, OBJECT_GAP), MF_CALLERS_STACK);
    uint32_t offset = is_fixed ? number_in(fr, item, "offset") : roundup(fr->size + OBJECT_GAP, alignment);
    bool is_dynamic = mf_text_is(mf_yaml_text(d->scratch, mf_yaml_child(item, "type")), "variable-sized");
    d->x->has_open_frame |= is_dynamic;
    if (!index)
      continue;
    mf_slot address = mf_new_words(d, 1, false);
    add_extent(fr, offset, MIN((uint64_t)number_in(fr, item, "size"), LARGEST_OBJECT));
    mf_emit_compute(d, MF_DO_V_ADD_U32, address, is_fixed ? fr->base : skewed_base,
                    mf_constant_slot(d, offset), MF_NO_SLOT);
    *mf_map_slot(&fr->addresses, mf_pair(is_fixed, stack->objects.items[index - 1].id)) = address.word;
  }
}

static void name_object(frame *fr, mf_spelling spelling) {
  mf_text text = mf_spelt(fr->d->f, spelling);
  const char *dot = memchr(text.start, '.', text.length);
  uint64_t key = mf_pair(mf_text_starts(text, "%fixed"), dot ? mf_leading_number(dot + 1) : 0);
  *mf_map_slot(&fr->d->frame_addresses, spelling) = mf_map_get(&fr->addresses, key);
}

static void save_for_caller(mf_decoder *d, mf_reg reg, uint32_t mask, mf_map *seen) {
  mf_target_list units = mf_reg_units(reg);
  for (uint32_t n = 0; n < units.count; n += 2) {
    uint64_t *is_seen = mf_map_slot(seen, units.items[n] / 2);
    if (*is_seen || !mf_mask_preserves_unit(mask, units.items[n]))
      continue;
    *is_seen = true;
    mf_slot physical = {units.items[n] / 2, 1, .flags = mf_slot_of_reg(d, reg).flags & MF_SLOT_VECTOR};
    MF_PUSH(d->scratch, d->saved, (mf_saved_reg){physical, mf_new_words(d, 1, mf_is_vector(physical))});
    mf_emit_copy(d, MF_LAST(d->saved).copy, physical)->lanes = MF_ON_ALL;
  }
}

#define EACH_REAL_OPERAND(operand, f)                                                                        \
  MF_EACH_BLOCK (block, f)                                                                                   \
    MF_EACH_INST (inst, f, block)                                                                            \
      MF_EACH_MEMBER (member, f, inst)                                                                       \
        MF_EACH_OPERAND (operand, f, member)

static bool is_lowered(frame *fr) {
  const mf_function *f = fr->d->f;
  mf_yaml *info = parse_key(fr, MF_KEY_FRAME_INFO);
  mf_yaml *is_valid = info ? mf_yaml_child(info, "isCalleeSavedInfoValid") : NULL;
  if (is_valid && !mf_yaml_boolean(&fr->yaml, is_valid))
    return false;
  EACH_REAL_OPERAND (operand, f)
    if (mf_value_of(f, operand)->kind == MF_VALUE_FRAME_INDEX || mf_is_virtual(mf_reg_of(f, operand)) ||
        mf_opcode_of(f, member) == MF_OP_ADJCALLSTACKUP)
      return false;
  return true;
}

static mf_slot stack_pointer(mf_decoder *d) {
  mf_reg reg = mf_info_reg(d->f, "stackPtrOffsetReg");
  return mf_slot_of_reg(d, reg ? reg : MF_REG_SGPR32);
}

void mf_emit_prologue(mf_decoder *d) {
  const mf_function *f = d->f;
  const mf_convention *convention = mf_convention_named(f->calling_convention);
  frame fr = {.d = d,
              .yaml = {.arena = d->scratch, .source = f->envelope->module->source},
              .addresses.arena = d->scratch,
              .is_root = f == mf_function_of(d->x)};
  EACH_REAL_OPERAND (operand, f)
    d->x->has_open_frame |= mf_opcode_is(mf_opcode_of(f, member), MF_IS_isCall);
  bool lowered = is_lowered(&fr);
  mf_slot scale = mf_constant_slot(d, mf_scratch_scale(&f->subtarget));
  mf_slot skew = {.word = MF_WORD_STACK_SKEW, .count = 1};
  mf_slot skewed_base = mf_new_words(d, 1, false);
  fr.base = mf_new_words(d, 1, false);
  mf_slot start = mf_has_caller(convention) ? stack_pointer(d) : MF_NO_SLOT;
  mf_emit_compute(d, MF_DO_V_LSHR_B32, fr.base, start, scale, MF_NO_SLOT);
  mf_emit_compute(d, MF_DO_V_ADD_U32, skewed_base, fr.base, skew, MF_NO_SLOT);
  place_objects(&fr, MF_KEY_FIXED_STACK, skewed_base);
  place_objects(&fr, MF_KEY_STACK, skewed_base);
  if (lowered && fr.is_root) {
    d->x->objects.count = fr.size = 0;
    add_extent(&fr, 0, number_in(&fr, parse_key(&fr, MF_KEY_FRAME_INFO), "stackSize"));
    d->x->has_open_frame = true;
  }
  if (fr.is_root)
    d->x->frame_size = fr.size;
  if (lowered)
    return;
  mf_map seen = {.arena = d->scratch};
  EACH_REAL_OPERAND (operand, f) {
    const mf_value *value = mf_value_of(f, operand);
    d->x->has_loose_frame |= value->kind == MF_VALUE_FRAME_INDEX;
    if (value->kind == MF_VALUE_FRAME_INDEX)
      name_object(&fr, value->spelling);
    else if (mf_is_write(value) && mf_is_physical(value->reg) && mf_has_caller(convention))
      save_for_caller(d, value->reg, mf_preserved_mask(&f->subtarget, convention), &seen);
  }
  if (!d->x->has_open_frame)
    return;
  if (mf_has_caller(convention)) {
    MF_PUSH(d->scratch, d->saved, (mf_saved_reg){start, mf_new_words(d, 1, false)});
    mf_emit_copy(d, MF_LAST(d->saved).copy, start);
  }
  mf_emit_compute(d, MF_DO_V_ADD_LSHL_U32, stack_pointer(d), skewed_base,
                  mf_constant_slot(d, roundup(fr.size, OBJECT_GAP)), scale);
}

void mf_emit_epilogue(mf_decoder *d) {
  MF_EACH_ITEM (saved, d->saved)
    mf_emit_copy(d, saved->physical, saved->copy)->lanes = MF_ON_ALL;
}
