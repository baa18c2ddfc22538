#include "explain/relation.h"

#include "analysis/cfg.h"
#include "support/scan.h"

// Looking further among the operands of a wide PHI, once for each of its inputs, would take quadratic time.
enum { OPERANDS_SEARCHED = 64 };

static bool same_storage(mf_reg a, mf_reg b) {
  return mf_is_physical(a) && mf_is_physical(b) ? mf_regs_overlap(a, b) : a == b;
}

static bool mentions(const mf_function *f, mf_inst inst, mf_reg reg, bool (*role)(const mf_value *value)) {
  if (mf_inst_at(f, inst)->operand_count > OPERANDS_SEARCHED)
    return mf_is_phi(f, inst) && (role == mf_is_write) == (mf_reg_of(f, mf_operand_of(f, inst, 0)) == reg);
  MF_EACH_MEMBER (member, f, inst)
    MF_EACH_OPERAND (operand, f, member)
      if (role(mf_value_of(f, operand)) && same_storage(mf_reg_of(f, operand), reg))
        return true;
  return false;
}

// Nearly everything reads $exec, so that explains nothing.
static bool reads_result(const mf_function *f, mf_inst reader, mf_inst writer) {
  MF_EACH_MEMBER (member, f, writer)
    MF_EACH_OPERAND (operand, f, member) {
      mf_reg reg = mf_reg_of(f, operand);
      if (mf_index_of(f, operand) == OPERANDS_SEARCHED)
        break;
      if (mf_is_write(mf_value_of(f, operand)) && !same_storage(reg, MF_REG_EXEC) &&
          mentions(f, reader, reg, mf_is_read))
        return true;
    }
  return false;
}

static bool is_edge(const mf_function *f, mf_block from, mf_block to) {
  return from && to && mf_find_edge(f, from, to);
}

static bool follows(const mf_function *f, mf_inst a, mf_inst b) {
  const mf_inst_data *later = mf_inst_at(f, a);
  const mf_inst_data *earlier = mf_inst_at(f, b);
  return later->prev == b || (!later->prev && !earlier->next && is_edge(f, earlier->block, later->block));
}

// Each of these says what its first node does to its second, or gives NULL.

static const char *inst_to_inst(const mf_function *f, mf_inst a, mf_inst b) {
  if (reads_result(f, a, b))
    return "reads";
  return follows(f, a, b) ? "follows" : NULL;
}

static const char *inst_to_reg(const mf_function *f, mf_inst inst, mf_reg reg) {
  if (mentions(f, inst, reg, mf_is_write))
    return "defines";
  return mentions(f, inst, reg, mf_is_read) ? "reads" : NULL;
}

static const char *inst_to_block(const mf_function *f, mf_inst inst, mf_block block) {
  return mf_inst_at(f, inst)->block == block && !mf_inst_at(f, inst)->next ? "ends" : NULL;
}

static const char *operand_to_reg(const mf_function *f, mf_operand operand, mf_reg reg) {
  if (!same_storage(mf_reg_of(f, operand), reg))
    return NULL;
  return mf_has_flag(f, operand, MF_DEF) ? "defines" : "reads";
}

static const char *operand_to_operand(const mf_function *f, mf_operand a, mf_operand b) {
  if (!mf_is_write(mf_value_of(f, b)))
    return NULL;
  if (mf_owner_of(f, a) == mf_owner_of(f, b))
    return "goes into";
  return mf_is_read(mf_value_of(f, a)) ? operand_to_reg(f, a, mf_reg_of(f, b)) : NULL;
}

static const char *operand_to_inst(const mf_function *f, mf_operand operand, mf_inst inst) {
  bool reads = mf_is_read(mf_value_of(f, operand)) && mentions(f, inst, mf_reg_of(f, operand), mf_is_write);
  return reads ? "reads" : NULL;
}

static const char *reg_to_reg(const mf_function *f, mf_reg a, mf_reg b) {
  mf_operand def = mf_only_def(f, a);
  return def && mentions(f, mf_owner_of(f, def), b, mf_is_read) ? "is made from" : NULL;
}

static const char *block_to_block(mf_function *f, mf_block a, mf_block b) {
  if (is_edge(f, a, b))
    return "leads to";
  if (is_edge(f, b, a))
    return NULL;
  if (mf_immediate_dominator(f, b) == a)
    return "dominates";
  return mf_immediate_post_dominator(f, b) == a ? "post-dominates" : NULL;
}

#define PAIR(a, b) ((a)*MF_TYPE_COUNT + (b))

static const char *verb_from(mf_function *f, mf_typed_node a, mf_typed_node b) {
  switch (PAIR(a.type, b.type)) {
  case PAIR(MF_TYPE_INST, MF_TYPE_INST): return inst_to_inst(f, a.id, b.id);
  case PAIR(MF_TYPE_INST, MF_TYPE_REG): return inst_to_reg(f, a.id, b.id);
  case PAIR(MF_TYPE_INST, MF_TYPE_BLOCK): return inst_to_block(f, a.id, b.id);
  case PAIR(MF_TYPE_OPERAND, MF_TYPE_OPERAND): return operand_to_operand(f, a.id, b.id);
  case PAIR(MF_TYPE_OPERAND, MF_TYPE_INST): return operand_to_inst(f, a.id, b.id);
  case PAIR(MF_TYPE_OPERAND, MF_TYPE_REG): return operand_to_reg(f, a.id, b.id);
  case PAIR(MF_TYPE_REG, MF_TYPE_REG): return reg_to_reg(f, a.id, b.id);
  case PAIR(MF_TYPE_BLOCK, MF_TYPE_BLOCK): return block_to_block(f, a.id, b.id);
  default: return NULL;
  }
}

static bool contains(const mf_function *f, mf_typed_node whole, mf_typed_node part) {
  if (whole.type == MF_TYPE_FUNC)
    return true;
  if (part.type != MF_TYPE_INST && part.type != MF_TYPE_OPERAND)
    return false;
  const mf_row row = mf_row_of(f, part);
  return whole.id == (whole.type == MF_TYPE_BLOCK ? row.block : row.inst) && whole.type < part.type;
}

// An instruction often both follows and reads another. The rule's own words tell which of the two it means.
static bool speaks_of_order(mf_text rule) {
  return mf_text_has_any(rule, (const char *const[]){".prev", ".next", ".preceding", ".following", NULL});
}

mf_relation mf_relation_between(mf_function *f, mf_typed_node effect, mf_typed_node cause, mf_text rule) {
  if (effect.type == MF_TYPE_INST && cause.type == MF_TYPE_INST &&
      (follows(f, cause.id, effect.id) || follows(f, effect.id, cause.id)) && speaks_of_order(rule))
    return (mf_relation){"follows", follows(f, cause.id, effect.id)};
  const char *verb = verb_from(f, cause, effect);
  if (verb)
    return (mf_relation){verb, true};
  verb = verb_from(f, effect, cause);
  if (!verb && contains(f, effect, cause))
    verb = "contains";
  if (!verb && contains(f, cause, effect))
    verb = "is in";
  return (mf_relation){verb, false};
}
