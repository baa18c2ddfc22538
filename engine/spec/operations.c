#include "spec/operations.h"

#include "mir/spell.h"
#include "target/suggest.h"

// The types of rows. DATUM is any, which the compiler works out, and NUMBER any that fits in 32 bits.
#define TYPE_NO .exists = false
#define TYPE_MAYBE(T) TYPE_##T, .may_be_none = true
#define TYPE_SURE(T) TYPE_##T, .is_sure = true
#define BASE(name) .base = MF_TYPE_##name, .exists = true
#define TYPE_NOTHING BASE(VOID)
#define TYPE_DATUM BASE(MANY)
#define TYPE_NUMBER BASE(INST)
#define TYPE_BANKS BASE(FLAGS)
#define TYPE_FUNC BASE(FUNC)
#define TYPE_BLOCK BASE(BLOCK)
#define TYPE_INST BASE(INST)
#define TYPE_OPERAND BASE(OPERAND)
#define TYPE_REG BASE(REG)
#define TYPE_INT BASE(INT)
#define TYPE_OPCODE BASE(OPCODE)
#define TYPE_CLASS BASE(CLASS)
#define TYPE_SUBREG BASE(SUBREG)
#define TYPE_CC BASE(CC)
#define TYPE_KEY BASE(KEY)
#define TYPE_ACCESS BASE(ACCESS)
#define TYPE_PLACE BASE(PLACE)
#define TYPE_BOOL BASE(BOOL)
#define TYPE_LANES BASE(LANES)
#define TYPE_STRING BASE(STRING)
#define TYPE_VALUE BASE(VALUE)

const mf_signature mf_signatures[MF_OPERATION_COUNT] = {
#define FUNCTION(function, spelling, A, B, C, RESULT, its_traits, ...)                                       \
  [MF_DO_##function] = {                                                                                     \
      #function, spelling, MF_FUNCTION, its_traits, {{TYPE_##A}, {TYPE_##B}, {TYPE_##C}}, {TYPE_##RESULT}},
#define START(edge, spelling, A, ELEMENT, its_traits, ...)                                                   \
  [MF_DO_##edge] = {#edge, spelling, MF_EDGE, its_traits, {{TYPE_##A}}, {TYPE_##ELEMENT}},
#define STEP(step, ...) [MF_DO_##step] = {.id = #step, .form = MF_CURSOR_STEP, .traits = MF_HAS_EFFECT},
#include "builtins/all.def"
};

static int undashed(char character) { return character == '-' ? '_' : character; }

bool mf_text_spells(mf_text name, const char *word) {
  uint32_t at = 0;
  while (at < name.length && word[at] && undashed(name.start[at]) == undashed(word[at]))
    at++;
  return at == name.length && !word[at];
}

static const struct {
  const char *name;
  uint32_t flags;
} operand_flags[] = {
    {"implicit", MF_IMPLICIT},   {"implicit-def", MF_IMPLICIT | MF_DEF},
    {"undef", MF_UNDEF},         {"dead", MF_DEAD},
    {"killed", MF_KILLED},       {"early-clobber", MF_EARLY_CLOBBER},
    {"renamable", MF_RENAMABLE}, {"internal", MF_INTERNAL},
};

uint32_t mf_operand_flags_named(mf_text name) {
  for (size_t n = 0; n < MF_COUNT(operand_flags); n++)
    if (mf_text_spells(name, operand_flags[n].name))
      return operand_flags[n].flags;
  return 0;
}

uint32_t mf_inst_flag_named(mf_text name) {
  for (unsigned flag = 0; flag < MF_INST_FLAG_COUNT; flag++)
    if (mf_text_spells(name, mf_inst_flag_words[flag]))
      return 1U << flag;
  return 0;
}

enum { NAMED_BY_TARGET = MF_NAMED_AS_TRAIT | MF_NAMED_AS_OPERAND | MF_NAMED_AS_MAP };

static mf_name_space space_of(const mf_signature *family) {
  if (family->traits & MF_NAMED_AS_TRAIT)
    return MF_NAMES_TRAIT;
  return family->traits & MF_NAMED_AS_OPERAND ? MF_NAMES_NAMED : MF_NAMES_MAP;
}

// The number of the family's member of that name, or 0.
static uint32_t member_named(const mf_signature *family, mf_text name) {
  if (family->traits & NAMED_BY_TARGET)
    return mf_target_find(space_of(family), name);
  return family->traits & MF_NAMED_AS_INST_FLAG ? mf_inst_flag_named(name) : mf_operand_flags_named(name);
}

static bool takes(const mf_signature *signature, mf_type subject, bool (*fits)(mf_type, mf_type)) {
  mf_base_type first = signature->parameters[0].base;
  bool may_fit = first == subject.base || first == MF_TYPE_VALUE || subject.base == MF_TYPE_NONE;
  return may_fit && fits(subject, (mf_type){.base = first});
}

// A name of its own comes before that of a family's member.
bool mf_find_builtin(mf_text name, mf_type subject, bool (*fits)(mf_type, mf_type), mf_builtin *found) {
  for (mf_operation n = 0; n < MF_OPERATION_COUNT; n++) {
    const char *own = mf_signatures[n].name;
    if (own && *own == *name.start && mf_text_is(name, own) && takes(&mf_signatures[n], subject, fits)) {
      *found = (mf_builtin){n, 0};
      return true;
    }
  }
  for (mf_operation n = 0; n < MF_OPERATION_COUNT; n++) {
    const mf_signature *family = &mf_signatures[n];
    if (family->name && !*family->name && takes(family, subject, fits)) {
      *found = (mf_builtin){n, member_named(family, name)};
      if (found->k)
        return true;
    }
  }
  return false;
}

const char *mf_operand_flag_name(size_t index) {
  return index < MF_COUNT(operand_flags) ? operand_flags[index].name : NULL;
}

void mf_suggest_builtins(mf_suggestion *suggestion, mf_type subject) {
  for (const mf_signature *each = mf_signatures; each < mf_signatures + MF_OPERATION_COUNT; each++) {
    if (!each->name || each->parameters[0].base != subject.base)
      continue;
    mf_suggest(suggestion, mf_text_of(each->name));
    if (each->traits & NAMED_BY_TARGET)
      mf_suggest_target_names(suggestion, space_of(each));
    if (each->traits & MF_NAMED_AS_OPERAND_FLAG)
      for (size_t n = 0; n < MF_COUNT(operand_flags); n++)
        mf_suggest(suggestion, mf_text_of(operand_flags[n].name));
  }
}
