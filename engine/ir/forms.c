// The cache is direct-mapped. A form is stored as a word for the instruction, and two for each operand.
#include "ir/forms.h"

enum { MAX_OPERANDS = 16, MAX_WORDS = 1 + (2 * MAX_OPERANDS), CAPACITY = 4096, UNCACHED = MF_FORM_SLOTS };

_Static_assert(offsetof(mf_value, imm) == sizeof(uint64_t), "a value's kind, flags and part fill one word");

// Elsewhere it may matter whether a physical register is even, or lies in a tuple that another operand names.
static bool ignores_register_numbers(const mf_inst_data *data) {
  const mf_opcode_info *info = mf_opcode_info_of(data->opcode);
  return !mf_opcode_is(data->opcode, MF_IS_mayLoad) && !mf_opcode_is(data->opcode, MF_IS_mayStore) &&
         !mf_opcode_is(data->opcode, MF_IS_VOPD) &&
         data->operand_count == (uint32_t)info->operand_count + info->implicit_defs + info->implicit_uses;
}

// A register that may be renamed is known by its class or group, and by the first operand that names it.
// False if that does not say all, as of a register with a GlobalISel type.
static inline bool encode_contents(const mf_function *f, const mf_operand_data *operands, unsigned index,
                                   bool renames_physical, uint64_t *word) {
  const mf_value *value = &operands[index].value;
  if (value->kind != MF_VALUE_REG) {
    *word = value->kind == MF_VALUE_BLOCK ? 0 : (uint64_t)value->imm;
    return value->kind == MF_VALUE_IMM || value->kind == MF_VALUE_SUBREG || value->kind == MF_VALUE_BLOCK;
  }
  mf_reg reg = value->reg;
  if (!mf_is_virtual(reg) && (!renames_physical || !mf_register_group(reg) || mf_is_reserved(f, reg))) {
    *word = reg;
    return true;
  }
  unsigned first = 0;
  while (operands[first].value.reg != reg || operands[first].value.kind != MF_VALUE_REG)
    first++;
  if (!mf_is_virtual(reg)) {
    *word = mf_pair(mf_register_group(reg), first);
    return true;
  }
  *word = mf_pair(mf_vreg_at(f, reg)->class, MF_FIRST_VREG + first);
  return mf_vreg_at(f, reg)->class && !mf_extras_of(f, reg)->type;
}

// Gives the number of words, or 0 for an instruction that is not cached.
static unsigned encode(const mf_function *f, mf_inst inst, uint64_t *words, uint64_t *hash) {
  const mf_inst_data *data = mf_inst_at(f, inst);
  const mf_operand_data *operands = mf_operand_at(f, data->first_operand);
  unsigned count = data->operand_count;
  if (count > MAX_OPERANDS || data->leader || mf_opcode_is_debug(data->opcode))
    return 0;
  uint64_t sum = words[0] =
      mf_pair(data->flags << 8 | count, (f->properties & ~(uint32_t)MF_NO_VREGS) << 16 | data->opcode);
  bool renames_physical = ignores_register_numbers(data);
  for (size_t index = 0; index < count; index++) {
    uint64_t *pair = &words[1 + (2 * index)];
    memcpy(&pair[0], &operands[index].value, sizeof pair[0]);
    if (!encode_contents(f, operands, (unsigned)index, renames_physical, &pair[1]))
      return 0;
    sum = (sum * 33) + (pair[0] * 5) + pair[1];
  }
  *hash = mf_mix(sum ^ sum >> 32) >> 32;
  return 1 + (2 * count);
}

// The first word has the count, so a shorter form differs before it ends.
static bool is_same_form(const uint64_t *stored, const uint64_t *words, unsigned count) {
  return stored[0] == words[0] && memcmp(stored, words, count * sizeof *words) == 0;
}

uint8_t *mf_findings_of_form(mf_form_cache *cache, const mf_function *f, mf_inst inst) {
  uint64_t words[MAX_WORDS];
  uint64_t hash = 0;
  unsigned count = encode(f, inst, words, &hash);
  unsigned slot = count ? hash % MF_FORM_SLOTS : UNCACHED;
  if (count && cache->starts[slot] &&
      is_same_form(&cache->forms.items[cache->starts[slot] - 1], words, count))
    return &cache->findings[slot];
  if (count) {
    if (cache->forms.count + count > CAPACITY) {
      cache->forms.count = 0;
      memset(cache->starts, 0, sizeof cache->starts);
    }
    MF_RESERVE(cache->arena, cache->forms, cache->forms.count + MAX_WORDS);
    memcpy(&cache->forms.items[cache->forms.count], words, count * sizeof *words);
    cache->starts[slot] = (uint16_t)(cache->forms.count + 1);
    cache->forms.count += count;
  }
  cache->findings[slot] = 0;
  return &cache->findings[slot];
}
