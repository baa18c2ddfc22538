#include "lsp/descriptions.h"

#include "spec/describe.h"
#include "support/pasted.h"
#include "support/scan.h"

enum { MAX_LINES_SHOWN = 24 };

void mf_put_code(mf_buffer *out, const char *language, mf_text code) {
  uint32_t longest = 2;
  for (uint32_t at = 0, run = 0; at < code.length; at++) {
    run = code.start[at] == '`' ? run + 1 : 0;
    longest = run > longest ? run : longest;
  }
  char *fence = memset(MF_NEW(out->arena, char, longest + 2), '`', longest + 1);
  bool ends_line = code.length && mf_text_end(code)[-1] == '\n';
  mf_putf(out, "%s%s\n%.*s%s%s\n", fence, language, MF_TEXT_ARGS(code), ends_line ? "" : "\n", fence);
}

// What the spec declares

static const char *type_of(const mf_checked *spec, mf_type type, bool is_collection) {
  if (type.base == MF_TYPE_VOID || type.base == MF_TYPE_WRONG)
    return "";
  return mf_format(spec->arena, ": %s%s", mf_spelling_of_type(spec->tree, type), is_collection ? "*" : "");
}

mf_description mf_describe_variable(const mf_checked *spec, const mf_reference *variable) {
  mf_text name = mf_text_at(variable->at);
  return (mf_description){
      name, MF_ITEM_VARIABLE,
      .detail = mf_format(spec->arena, "%.*s%s", MF_TEXT_ARGS(name), type_of(spec, variable->type, false))};
}

static const char *detail_of(const mf_checked *spec, const mf_symbol *symbol) {
  mf_buffer detail = {.arena = spec->arena};
  bool has_parameters = symbol->kind <= MF_SYMBOL_ACTION || symbol->kind == MF_SYMBOL_EXTERN;
  if (!has_parameters && symbol->subject.base)
    mf_putf(&detail, "%s.", mf_spelling_of_type(spec->tree, symbol->subject));
  mf_put_text(&detail, symbol->syntax->name);
  const mf_syntax *first = has_parameters ? symbol->syntax->parameters : NULL;
  for (const mf_syntax *parameter = first; parameter; parameter = parameter->next)
    mf_putf(&detail, "%s%.*s%s", parameter == first ? "(" : ", ",
            MF_TEXT_ARGS(mf_text_at(parameter->location)), parameter->next ? "" : ")");
  if (symbol->kind != MF_SYMBOL_TYPE)
    mf_put(&detail, type_of(spec, symbol->result, symbol->gives_collection));
  return mf_buffer_string(&detail);
}

// Its whole lines, from the comment above it on.
static mf_text commented(mf_location declaration) {
  const mf_source *source = declaration.source;
  const char *start = mf_line_around(declaration).start;
  for (const char *line_feed;
       (line_feed = memrchr(source->text.start, '\n', (size_t)(start - source->text.start)));) {
    mf_text above = mf_line_around(mf_locate(source, (mf_text){line_feed, 0}));
    if (!mf_text_starts(above, "#"))
      break;
    start = above.start;
  }
  return mf_text_between(start,
                         mf_line_after(mf_text_end(mf_text_at(declaration)), mf_text_end(source->text)));
}

static const char *as_code(mf_arena *arena, mf_text text, uint32_t indentation) {
  mf_buffer code = {.arena = arena};
  mf_text line;
  for (int n = 0; n < MAX_LINES_SHOWN && mf_take_part(&text, "\n", &line); n++) {
    uint32_t blanks = line.length - mf_text_unindented(line).length;
    line = mf_text_from(line, blanks < indentation ? blanks : indentation);
    mf_putf(&code, "%.*s\n", MF_TEXT_ARGS(mf_text_before(line, "\r")));
  }
  mf_put(&code, text.length ? "# ...\n" : "");
  mf_buffer block = {.arena = arena};
  mf_put_code(&block, "mirflow", mf_buffer_text(&code));
  return mf_buffer_string(&block);
}

mf_description mf_describe_symbol(const mf_checked *spec, const mf_symbol *symbol) {
  static const mf_item_kind kinds[] = {
      [MF_SYMBOL_DEF] = MF_ITEM_FUNCTION,    [MF_SYMBOL_ACTION] = MF_ITEM_METHOD,
      [MF_SYMBOL_RULES] = MF_ITEM_METHOD,    [MF_SYMBOL_SHARED] = MF_ITEM_METHOD,
      [MF_SYMBOL_FACT] = MF_ITEM_FIELD,      [MF_SYMBOL_STATE] = MF_ITEM_FIELD,
      [MF_SYMBOL_TABLE] = MF_ITEM_FUNCTION,  [MF_SYMBOL_EXTERN] = MF_ITEM_FUNCTION,
      [MF_SYMBOL_GLOBAL] = MF_ITEM_VARIABLE, [MF_SYMBOL_FLAG] = MF_ITEM_FLAG,
      [MF_SYMBOL_TYPE] = MF_ITEM_TYPE};
  mf_location declaration = symbol->syntax->location;
  mf_text text = commented(declaration);
  const char *line = text.start;
  while (line > declaration.source->text.start && line[-1] != '\n')
    line--;
  return (mf_description){symbol->syntax->name, kinds[symbol->kind], detail_of(spec, symbol),
                          as_code(spec->arena, text, (uint32_t)(text.start - line))};
}

mf_description mf_describe_import(mf_arena *arena, mf_text name, const mf_source *source) {
  mf_text text = mf_without_byte_order_mark(source->text);
  const char *end = text.start;
  while (*end == '#' || (end == text.start && mf_text_starts(text, "pass ")))
    end = mf_line_after(end, mf_text_end(text));
  return (mf_description){name, MF_ITEM_MODULE, source->name,
                          end > text.start ? as_code(arena, mf_text_between(text.start, end), 0) : NULL};
}

// What is built in

bool mf_builtin_takes(mf_builtin_name builtin, mf_type receiver) {
  mf_operation_type first = builtin.signature->parameters[0];
  return first.exists && mf_converts(mf_type_shaped(receiver, MF_PLAIN), (mf_type){.base = first.base});
}

static const char *name_of_type(mf_operation_type type) {
  return type.base == MF_TYPE_FLAGS ? "Banks" : mf_base_type_name(type.base);
}

static const char *signature_of(mf_arena *arena, mf_builtin_name builtin) {
  const mf_signature *signature = builtin.signature;
  mf_buffer text = {.arena = arena};
  mf_putf(&text, "%s.%.*s", name_of_type(signature->parameters[0]), MF_TEXT_ARGS(builtin.name));
  if (signature->traits & MF_TAKES_FEATURE)
    mf_put(&text, "(string)");
  else if (signature->parameters[2].exists)
    mf_putf(&text, "(%s, %s)", name_of_type(signature->parameters[1]),
            name_of_type(signature->parameters[2]));
  else if (signature->parameters[1].exists && !(signature->traits & MF_OF_WALK))
    mf_putf(&text, "(%s)", name_of_type(signature->parameters[1]));
  // The checker works out what a row gives as DATUM.
  if (signature->result.base && signature->result.base != MF_TYPE_MANY)
    mf_putf(&text, ": %s%s", name_of_type(signature->result), signature->form == MF_EDGE ? "*" : "");
  return mf_buffer_string(&text);
}

static const char *meaning_of_family(uint32_t traits) {
  if (traits & MF_NAMED_AS_TRAIT)
    return "A trait of the opcode, by LLVM's name.";
  if (traits & MF_NAMED_AS_OPERAND)
    return "The operand that has this name in LLVM, or `none` if the opcode has no such operand.";
  return traits & MF_NAMED_AS_MAP ? "One of LLVM's maps from an opcode to another, or to `none`."
                                  : "Whether it has this flag of MIR.";
}

mf_description mf_describe_builtin(mf_arena *arena, const mf_manual *manual, mf_builtin_name builtin) {
  const mf_signature *signature = builtin.signature;
  mf_item_kind kind = signature->result.base ? MF_ITEM_FUNCTION : MF_ITEM_METHOD;
  if (!signature->parameters[0].exists)
    return (mf_description){builtin.name, kind,
                            .meaning = mf_describe_keyword(arena, manual, builtin.name).meaning};
  if (!*signature->name)
    return (mf_description){builtin.name, MF_ITEM_PROPERTY, signature_of(arena, builtin),
                            meaning_of_family(signature->traits)};
  mf_buffer meaning = {.arena = arena};
  mf_put_meaning_of_builtin(&meaning, manual, builtin.name, name_of_type(signature->parameters[0]));
  return (mf_description){builtin.name, kind, signature_of(arena, builtin),
                          meaning.count ? mf_buffer_string(&meaning) : NULL};
}

mf_description mf_describe_keyword(mf_arena *arena, const mf_manual *manual, mf_text name) {
  mf_buffer meaning = {.arena = arena};
  mf_put_meanings_of_keyword(&meaning, manual, name);
  return (mf_description){name, MF_ITEM_KEYWORD,
                          .meaning = meaning.count ? mf_buffer_string(&meaning) : NULL};
}

// The target's names

static void put_banks(mf_buffer *out, unsigned banks) {
  static const char *const names[] = {
      [MF_BANK_SGPR] = "sgpr", [MF_BANK_VGPR] = "vgpr", [MF_BANK_AGPR] = "agpr"};
  for (unsigned bank = MF_BANK_SGPR; bank <= MF_BANK_AGPR; bank <<= 1)
    if (banks & bank)
      mf_putf(out, "%s%s", banks & (bank - 1) ? " | " : ", ", names[bank]);
}

static void put_target_name(mf_buffer *out, mf_name_space space, uint32_t id) {
  if (space == MF_NAMES_OPCODE) {
    mf_put_pattern_of_opcode(out, (mf_opcode)id);
    return;
  }
  mf_putf(out, "%s%s", space == MF_NAMES_REG ? "$" : "", mf_target_string(space, id));
  if (space == MF_NAMES_SUBREG)
    mf_putf(out, ": subreg, %u bits from bit %u", mf_subreg_bits((mf_subreg)id),
            mf_subreg_offset((mf_subreg)id));
  if (space == MF_NAMES_REG || space == MF_NAMES_CLASS) {
    mf_class class = space == MF_NAMES_REG ? mf_reg_base_class(id) : (mf_class)id;
    mf_put(out, space == MF_NAMES_REG ? ": reg" : ": class");
    if (class)
      mf_putf(out, ", %u bits", mf_class_bits(class));
    put_banks(out, mf_class_banks(class));
  }
}

mf_description mf_describe_target_name(mf_arena *arena, mf_text name, mf_name_space space) {
  uint32_t in_wave32 = mf_target_find(space, mf_spelling_in_wave(arena, name, space, true));
  uint32_t in_wave64 = mf_target_find(space, mf_spelling_in_wave(arena, name, space, false));
  if (!in_wave32 || !in_wave64)
    return (mf_description){0};
  mf_buffer detail = {.arena = arena};
  put_target_name(&detail, space, in_wave32);
  if (in_wave32 != in_wave64)
    mf_putf(&detail, "; in wave64, %s", mf_target_string(space, in_wave64));
  return (mf_description){name, MF_ITEM_CONSTANT, .detail = mf_buffer_string(&detail)};
}

mf_description mf_describe_operand(const mf_checked *spec, mf_opcode opcode, unsigned index) {
  mf_text name = mf_target_name(MF_NAMES_NAMED, mf_opcode_operand(opcode, index).name);
  mf_buffer detail = {.arena = spec->arena};
  mf_putf(&detail, "%.*s: operand %u of %s, ", MF_TEXT_ARGS(name), index,
          mf_target_string(MF_NAMES_OPCODE, opcode));
  mf_put_kind_of_operand(&detail, &spec->workspace->subtarget, opcode, index);
  return (mf_description){name, MF_ITEM_FIELD, .detail = mf_buffer_string(&detail)};
}
