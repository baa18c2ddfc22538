// What the name at the cursor is, and where it is declared.
#include "lsp/descriptions.h"
#include "lsp/positions.h"
#include "lsp/unfinished.h"
#include "spec/describe.h"

typedef struct {
  mf_text word; // in the document
  mf_checked spec;
  mf_reference reference;
  bool is_code; // and no comment or string
} subject;

// Where the checker could not tell, a symbol of that name is the best guess.
static subject subject_at_cursor(const mf_question *question) {
  mf_question past_sigil = *question;
  past_sigil.cursor += *question->cursor == '$';
  subject found = {.word = mf_word_at_cursor(&past_sigil, "_@")};
  if (!found.word.length)
    return found;
  mf_name_in_spec name = mf_check_name_at(question, found.word, mf_copy_text(question->arena, found.word));
  found.spec = name.spec;
  found.reference.type = MF_TYPE(WRONG);
  if (name.reference) {
    found.reference = *name.reference;
    found.word =
        (mf_text){question->source->text.start + name.reference->at.offset, name.reference->at.length};
  }
  mf_expected expected = mf_expected_at(question, found.word.start);
  found.is_code =
      name.reference || (!expected.is_in_comment && !expected.is_in_test && expected.mode == MF_IN_CODE);
  bool is_open = !name.reference ||
                 (found.reference.kind == MF_REFERS_TO_VALUE && found.reference.type.base == MF_TYPE_WRONG);
  if (found.is_code && is_open && !found.reference.symbol)
    found.reference.symbol = mf_symbol_named(found.spec.tree, found.word);
  if (found.reference.symbol)
    found.reference.declared = mf_name_location(found.reference.symbol->syntax);
  return found;
}

json_t *mf_go_to_definition(const mf_question *question) {
  mf_location declared = subject_at_cursor(question).reference.declared;
  json_t *location =
      declared.source ? mf_location_in_workspace(question->workspace, question->arena, declared) : NULL;
  return location ? location : json_null();
}

static void put_description(mf_buffer *out, mf_description description) {
  if (description.detail)
    mf_put_code(out, "mirflow", mf_text_of(description.detail));
  mf_put(out, description.meaning ? description.meaning : "");
}

// In both wave sizes, if the name has an @.
static void put_opcode(mf_buffer *out, const subject *name) {
  for (int is_wave32 = 1; is_wave32 >= !memchr(name->word.start, '@', name->word.length); is_wave32--) {
    mf_text spelling = mf_spelling_in_wave(out->arena, name->word, MF_NAMES_OPCODE, is_wave32);
    mf_buffer text = {.arena = out->arena};
    mf_put_opcode_description(&text, &name->spec.workspace->subtarget,
                              (mf_opcode)mf_target_find(MF_NAMES_OPCODE, spelling));
    mf_put_code(out, "text", mf_buffer_text(&text));
  }
}

static bool put_target_name(mf_buffer *out, const subject *name, mf_name_space space) {
  mf_description description = mf_describe_target_name(out->arena, name->word, space);
  if (description.detail && space == MF_NAMES_OPCODE)
    put_opcode(out, name);
  else
    put_description(out, description);
  return description.detail;
}

// These need no context, so they are known in tests and in comments too.
static bool put_any_target_name(mf_buffer *out, const subject *name, const char *text_start) {
  if (name->word.start > text_start && name->word.start[-1] == '$')
    return put_target_name(out, name, MF_NAMES_REG);
  return put_target_name(out, name, MF_NAMES_OPCODE) || put_target_name(out, name, MF_NAMES_CLASS) ||
         put_target_name(out, name, MF_NAMES_SUBREG);
}

static void put_operand(mf_buffer *out, const subject *name) {
  mf_opcode opcode = name->reference.opcode;
  int index = opcode ? mf_opcode_named(opcode, (mf_named)mf_target_find(MF_NAMES_NAMED, name->word)) : -1;
  if (index >= 0)
    put_description(out, mf_describe_operand(&name->spec, opcode, (unsigned)index));
}

// The one that takes the receiver or, if that is not known, all of that name.
static void put_builtins(mf_buffer *out, const subject *name, const mf_manual *manual) {
  mf_type receiver = name->reference.receiver;
  mf_builtin_names builtins = mf_list_builtins(out->arena);
  const mf_builtin_name *chosen = NULL;
  MF_EACH_ITEM (builtin, builtins)
    if (receiver.base && mf_text_equal(builtin->name, name->word) && mf_builtin_takes(*builtin, receiver) &&
        (!chosen || chosen->signature->parameters[0].base != receiver.base))
      chosen = builtin;
  MF_EACH_ITEM (builtin, builtins)
    if (chosen ? builtin == chosen : mf_text_equal(builtin->name, name->word))
      put_description(out, mf_describe_builtin(out->arena, manual, *builtin));
}

static void put_name_of_language(mf_buffer *out, const subject *name, const char *text_start) {
  mf_manual manual = mf_index_manual(out->arena);
  const mf_reference *reference = &name->reference;
  bool is_member = name->word.start > text_start && name->word.start[-1] == '.';
  if (reference->kind == MF_REFERS_TO_MEMBER || is_member || *mf_text_end(name->word) == '(') {
    put_builtins(out, name, &manual);
    return;
  }
  if (reference->kind == MF_REFERS_TO_VALUE && reference->type.base != MF_TYPE_WRONG)
    put_description(out, mf_describe_variable(&name->spec, reference));
  put_description(out, mf_describe_keyword(out->arena, &manual, name->word));
}

static void put_hover(mf_buffer *out, const subject *name, const char *text_start) {
  const mf_reference *reference = &name->reference;
  if (reference->symbol)
    put_description(out, mf_describe_symbol(&name->spec, reference->symbol));
  else if (reference->kind == MF_REFERS_TO_VARIABLE)
    put_description(out, mf_describe_variable(&name->spec, reference));
  else if (reference->kind == MF_REFERS_TO_IMPORT)
    put_description(out, mf_describe_import(out->arena, name->word, reference->declared.source));
  else if (reference->kind == MF_REFERS_TO_TARGET && reference->space == MF_NAMES_NAMED)
    put_operand(out, name);
  else if (reference->kind == MF_REFERS_TO_TARGET)
    put_target_name(out, name, reference->space);
  else if ((reference->kind == MF_REFERS_TO_MEMBER || !put_any_target_name(out, name, text_start)) &&
           name->is_code)
    put_name_of_language(out, name, text_start);
}

json_t *mf_hover(const mf_question *question) {
  subject name = subject_at_cursor(question);
  mf_buffer text = {.arena = question->arena};
  if (name.word.length)
    put_hover(&text, &name, question->source->text.start);
  if (!text.count)
    return json_null();
  return json_pack("{s:{s:s, s:o}, s:o}", "contents", "kind", "markdown", "value",
                   mf_json_text(question->arena, mf_buffer_text(&text)), "range",
                   mf_range_of(question->source->text, name.word));
}
