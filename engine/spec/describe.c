#include "spec/describe.h"

#include "target/suggest.h"

static mf_opcode find_opcode(mf_arena *arena, const char *name) {
  uint32_t opcode = mf_target_find(MF_NAMES_OPCODE, mf_text_of(name));
  if (opcode)
    return (mf_opcode)opcode;
  mf_suggestion suggestion = {.typed = mf_text_of(name)};
  mf_suggest_target_names(&suggestion, MF_NAMES_OPCODE);
  mf_fail(mf_arena_reporter(arena), MF_NOWHERE, "there is no opcode '%s'%s", name,
          mf_suggestion_hint(&suggestion, arena));
}

static const char *name_or(mf_name_space space, uint32_t id, const char *of_none) {
  return id ? mf_target_string(space, id) : of_none;
}

static const char *kind_of(mf_operand_desc operand) {
  if (operand.is_register)
    return "any register";
  return operand.type == MF_OPERAND_TYPE_UNKNOWN ? "anything" : "immediate";
}

void mf_put_kind_of_operand(mf_buffer *out, const mf_subtarget *subtarget, mf_opcode opcode, unsigned index) {
  mf_operand_desc operand = mf_opcode_operand(opcode, index);
  mf_put(out, name_or(MF_NAMES_CLASS, mf_opcode_operand_class(subtarget, opcode, index), kind_of(operand)));
  if (operand.tied_to >= 0)
    mf_putf(out, ", tied to %d", operand.tied_to);
  mf_put(out, operand.is_early_clobber ? ", early-clobber" : "");
}

static void put_operand(mf_buffer *out, const mf_subtarget *subtarget, mf_opcode opcode, unsigned index) {
  mf_putf(out, "  %2u  %s  %-16s ", index, index < mf_opcode_def_count(opcode) ? "def" : "use",
          name_or(MF_NAMES_NAMED, mf_opcode_operand(opcode, index).name, "-"));
  mf_put_kind_of_operand(out, subtarget, opcode, index);
  mf_put_char(out, '\n');
}

static void put_implicit(mf_buffer *out, const char *keyword, mf_target_list regs) {
  for (uint32_t n = 0; n < regs.count; n++)
    mf_putf(out, "      %s $%s\n", keyword, mf_target_string(MF_NAMES_REG, regs.items[n]));
}

static void put_holes(mf_buffer *out, mf_opcode opcode, unsigned first, unsigned end) {
  for (unsigned n = first; n < end; n++)
    mf_putf(
        out, "%s{%s}", n > first ? ", " : "",
        name_or(MF_NAMES_NAMED, mf_opcode_operand(opcode, n).name, mf_format(out->arena, "operand%u", n)));
}

static bool has_fixed_sources(mf_opcode opcode) {
  return mf_opcode_operand_count(opcode) > mf_opcode_def_count(opcode);
}

void mf_put_sources_of_opcode(mf_buffer *out, mf_opcode opcode) {
  put_holes(out, opcode, mf_opcode_def_count(opcode), mf_opcode_operand_count(opcode));
  if (mf_opcode_is(opcode, MF_IS_isVariadic))
    mf_put(out, has_fixed_sources(opcode) ? ", ..." : "...");
}

void mf_put_pattern_of_opcode(mf_buffer *out, mf_opcode opcode) {
  put_holes(out, opcode, 0, mf_opcode_def_count(opcode));
  mf_putf(out, "%s%s%s", mf_opcode_def_count(opcode) ? " = " : "", mf_target_string(MF_NAMES_OPCODE, opcode),
          has_fixed_sources(opcode) || mf_opcode_is(opcode, MF_IS_isVariadic) ? " " : "");
  mf_put_sources_of_opcode(out, opcode);
}

static void put_traits_and_maps(mf_buffer *out, mf_opcode opcode) {
  mf_put(out, "traits:");
  for (uint32_t trait = 1; trait < mf_target_count(MF_NAMES_TRAIT); trait++)
    if (mf_opcode_is(opcode, (mf_trait)trait))
      mf_putf(out, " %s", mf_target_string(MF_NAMES_TRAIT, trait));
  mf_put_char(out, '\n');
  for (uint32_t map = 1; map < mf_target_count(MF_NAMES_MAP); map++)
    if (mf_opcode_map(map, opcode))
      mf_putf(out, "%s: %s\n", mf_target_string(MF_NAMES_MAP, map),
              mf_target_string(MF_NAMES_OPCODE, mf_opcode_map(map, opcode)));
}

void mf_put_opcode_description(mf_buffer *out, const mf_subtarget *subtarget, mf_opcode opcode) {
  mf_put(out, "pattern: `");
  mf_put_pattern_of_opcode(out, opcode);
  mf_put(out, "`\noperands:\n");
  for (unsigned n = 0; n < mf_opcode_operand_count(opcode); n++)
    put_operand(out, subtarget, opcode, n);
  put_implicit(out, "implicit-def", mf_opcode_implicit_defs(opcode));
  put_implicit(out, "implicit", mf_opcode_implicit_uses(opcode));
  put_traits_and_maps(out, opcode);
}

void mf_describe_opcode(const char *name, mf_target_options target, mf_buffer *out) {
  mf_opcode opcode = find_opcode(out->arena, name);
  mf_subtarget subtarget = mf_subtarget_make(target.triple, target.cpu, target.features,
                                             mf_arena_reporter(out->arena), MF_NOWHERE);
  mf_put_opcode_description(out, &subtarget, opcode);
}
