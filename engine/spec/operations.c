#include "spec/operations.h"

#include "mir/spell.h"
#include "target/target.h"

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

#define FORM(spelling, A, B, RESULT, its_form)                                                               \
  {                                                                                                          \
    .name = (spelling), .form = (its_form), .parameters = {{TYPE_##A}, {TYPE_##B}}, .result = {              \
      TYPE_##RESULT                                                                                          \
    }                                                                                                        \
  }
#define ANY_FORM(spelling) FORM(spelling, NO, NO, DATUM, MF_FUNCTION)

static const mf_signature special_forms[] = {
    FORM("inputs", INST, NO, INST, MF_EDGE),
    FORM("readers", INST, NO, INST, MF_EDGE),
    FORM("range", INT, INT, INT, MF_EDGE),
    FORM("zeros", INT, NO, INT, MF_FUNCTION),
    FORM("ones", INT, NO, INT, MF_FUNCTION),
    FORM("low", INT, NO, INT, MF_FUNCTION),
    FORM("high", INT, NO, INT, MF_FUNCTION),
    FORM("bits", INT, NO, DATUM, MF_FUNCTION),
    FORM("either", INT, INT, DATUM, MF_FUNCTION),
    FORM("advance", NO, NO, NOTHING, MF_FUNCTION),
    FORM("forget", NO, NO, NOTHING, MF_FUNCTION),
    ANY_FORM("holders"),
    ANY_FORM("origin"),
    ANY_FORM("key"),
    ANY_FORM("any"),
    ANY_FORM("all"),
    ANY_FORM("join"),
    ANY_FORM("count"),
    ANY_FORM("first"),
    ANY_FORM("last"),
    ANY_FORM("only"),
    ANY_FORM("each"),
    ANY_FORM("sum"),
    ANY_FORM("min"),
    ANY_FORM("max"),
    ANY_FORM("argmin"),
    ANY_FORM("argmax"),
};

// After a dot, a flag of MIR has underscores for its dashes.
static mf_text as_identifier(mf_arena *arena, const char *flag) {
  char *name = mf_copy_text(arena, mf_text_of(flag));
  for (char *at = name; *at; at++)
    *at = (char)undashed(*at);
  return mf_text_of(name);
}

static void list_family(mf_arena *arena, const mf_signature *family, mf_builtin_names *list) {
  if (family->traits & NAMED_BY_TARGET) {
    for (uint32_t id = 1; id < mf_target_count(space_of(family)); id++)
      MF_PUSH(arena, *list, (mf_builtin_name){mf_target_name(space_of(family), id), family});
  } else if (family->traits & MF_NAMED_AS_INST_FLAG) {
    for (unsigned flag = 0; flag < MF_INST_FLAG_COUNT; flag++)
      MF_PUSH(arena, *list, (mf_builtin_name){as_identifier(arena, mf_inst_flag_words[flag]), family});
  } else {
    for (size_t n = 0; n < MF_COUNT(operand_flags); n++)
      MF_PUSH(arena, *list, (mf_builtin_name){as_identifier(arena, operand_flags[n].name), family});
  }
}

mf_builtin_names mf_list_builtins(mf_arena *arena) {
  mf_builtin_names list = {0};
  for (const mf_signature *form = special_forms; form < special_forms + MF_COUNT(special_forms); form++)
    MF_PUSH(arena, list, (mf_builtin_name){mf_text_of(form->name), form});
  for (const mf_signature *each = mf_signatures; each < mf_signatures + MF_OPERATION_COUNT; each++)
    if (each->name && *each->name)
      MF_PUSH(arena, list, (mf_builtin_name){mf_text_of(each->name), each});
  for (const mf_signature *each = mf_signatures; each < mf_signatures + MF_OPERATION_COUNT; each++)
    if (each->name && !*each->name)
      list_family(arena, each, &list);
  return list;
}
