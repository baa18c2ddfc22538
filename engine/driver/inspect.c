// The functions through which a program outside the engine reads the IR, whose layout it does not know.

// Five of them have the names of the engine's inline functions, which go by other names in this file.
#define mf_class_of inline_class_of
#define mf_inst_is inline_inst_is
#define mf_opcode_of inline_opcode_of
#define mf_operand_of inline_operand_of
#define mf_reg_of inline_reg_of
#include "ir/ir.h"
#undef mf_class_of
#undef mf_inst_is
#undef mf_opcode_of
#undef mf_operand_of
#undef mf_reg_of

#include "public/inspect.h"

static const char *name_of(mf_name_space space, uint32_t id) {
  return id && id < mf_target_count(space) ? mf_target_string(space, id) : NULL;
}

const char *mf_processor_name(const mf_function *f) {
  return name_of(MF_NAMES_PROCESSOR, f->subtarget.processor);
}
const char *mf_opcode_name(mf_opcode opcode) { return name_of(MF_NAMES_OPCODE, opcode); }
const char *mf_class_name(mf_class register_class) { return name_of(MF_NAMES_CLASS, register_class); }
const char *mf_reg_name(mf_reg reg) { return name_of(MF_NAMES_REG, reg); }

mf_block mf_first_block(const mf_function *f) { return f->first_block; }
mf_block mf_block_after(const mf_function *f, mf_block block) {
  return block ? mf_block_at(f, block)->next : 0;
}

mf_block mf_successor(const mf_function *f, mf_block block, unsigned index) {
  const mf_block_data *data = mf_block_at(f, block);
  return index < data->succs.count ? data->succs.items[index].block : 0;
}

mf_block mf_predecessor(const mf_function *f, mf_block block, unsigned index) {
  const mf_block_data *data = mf_block_at(f, block);
  return index < data->preds.count ? data->preds.items[index] : 0;
}

mf_inst mf_first_inst(const mf_function *f, mf_block block) { return mf_block_at(f, block)->first; }
mf_inst mf_inst_after(const mf_function *f, mf_inst inst) { return inst ? mf_inst_at(f, inst)->next : 0; }
mf_block mf_block_of(const mf_function *f, mf_inst inst) { return mf_inst_at(f, inst)->block; }
mf_opcode mf_opcode_of(const mf_function *f, mf_inst inst) { return inline_opcode_of(f, inst); }
bool mf_inst_is(const mf_function *f, mf_inst inst, mf_trait trait) { return inline_inst_is(f, inst, trait); }

mf_operand mf_operand_of(const mf_function *f, mf_inst inst, unsigned index) {
  return inline_operand_of(f, inst, index);
}

mf_operand mf_operand_named(const mf_function *f, mf_inst inst, const char *name) {
  mf_named named = (mf_named)mf_target_find(MF_NAMES_NAMED, mf_text_of(name));
  return named ? mf_named_operand(f, inst, named) : 0;
}

mf_inst mf_inst_of(const mf_function *f, mf_operand operand) { return mf_operand_at(f, operand)->inst; }
mf_reg mf_reg_of(const mf_function *f, mf_operand operand) { return inline_reg_of(f, operand); }
bool mf_is_def(const mf_function *f, mf_operand operand) { return mf_is_write(mf_value_of(f, operand)); }

bool mf_get_immediate(const mf_function *f, mf_operand operand, int64_t *immediate) {
  const mf_value *value = mf_value_of(f, operand);
  if (!operand || value->kind != MF_VALUE_IMM)
    return false;
  *immediate = value->imm;
  return true;
}

unsigned mf_operand_bits(const mf_function *f, mf_operand operand) {
  return inline_reg_of(f, operand) ? mf_bits_of(f, *mf_value_of(f, operand)) : 0;
}

mf_class mf_class_of(const mf_function *f, mf_reg reg) { return inline_class_of(f, reg); }
