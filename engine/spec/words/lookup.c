// Finds words and flags by name.
#include "mir/spell.h"
#include "spec/words/rows.h"
#include "target/suggest.h"

const mf_spec_word *const mf_word_tables[] = {mf_hidden_words,  mf_inst_words,     mf_operand_words,
                                              mf_block_words,   mf_function_words, mf_target_words,
                                              mf_integer_words, mf_verbs,          NULL};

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

static bool answers_to(const mf_spec_word *word, mf_text name, uint32_t *constant) {
  if (!(word->traits & (MF_WORD_FAMILY | MF_WORD_INST_FLAGS | MF_WORD_OPERAND_FLAGS))) {
    *constant = word->parameters[1] ? 0 : word->constant;
    return mf_text_is(name, word->name);
  }
  if (word->traits & MF_WORD_FAMILY)
    *constant = mf_target_find(word->constant, name);
  else
    *constant = word->traits & MF_WORD_INST_FLAGS ? mf_inst_flag_named(name) : mf_operand_flags_named(name);
  return *constant;
}

// A family of words has no name of its own.
static bool may_be_named(const mf_spec_word *word, mf_text name) {
  return word->name[0] == name.start[0] || !word->name[0];
}

static bool takes(const mf_spec_word *word, mf_type subject, bool (*fits)(mf_type, mf_type)) {
  bool may_fit =
      word->parameters[0] == subject.base || word->parameters[0] == VALUE || subject.base == MF_TYPE_NONE;
  return may_fit && fits(subject, (mf_type){.base = word->parameters[0]});
}

bool mf_match_word(mf_text name, mf_type subject, bool (*fits)(mf_type, mf_type), mf_word_match *match) {
  for (size_t table = 1; mf_word_tables[table]; table++)
    for (const mf_spec_word *word = mf_word_tables[table]; word->name; word++)
      if (may_be_named(word, name) && takes(word, subject, fits) &&
          answers_to(word, name, &match->constant)) {
        match->index = (uint16_t)(table << 8 | (size_t)(word - mf_word_tables[table]));
        return true;
      }
  return false;
}

static void suggest_word(mf_suggestion *suggestion, const mf_spec_word *word) {
  mf_suggest(suggestion, mf_text_of(word->name));
  if (word->traits & MF_WORD_FAMILY)
    mf_suggest_target_names(suggestion, word->constant);
  if (word->traits & MF_WORD_OPERAND_FLAGS)
    for (size_t n = 0; n < MF_COUNT(operand_flags); n++)
      mf_suggest(suggestion, mf_text_of(operand_flags[n].name));
}

void mf_suggest_words(mf_suggestion *suggestion, mf_type subject) {
  for (size_t table = 1; mf_word_tables[table]; table++)
    for (const mf_spec_word *word = mf_word_tables[table]; word->name; word++)
      if (word->parameters[0] == subject.base)
        suggest_word(suggestion, word);
}
