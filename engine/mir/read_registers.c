// Registers: in `registers:`, in the function's `liveins:`, and as operands.
#include <inttypes.h>

#include "mir/reader.h"
#include "mir/spell.h"
#include "support/file.h"

static mf_reg new_vreg(mf_function *f, uint32_t number) {
  MF_PUSH(f->arena, f->vregs, (mf_vreg_data){.number = number});
  return MF_FIRST_VREG + f->vregs.count - 1;
}

static mf_reg add_numbered(mf_reader *r, mf_text text, uint64_t number) {
  mf_function *f = r->f;
  if (mf_checked_number(r, text, number) >= f->next_vreg_number)
    f->next_vreg_number = (uint32_t)number + 1;
  mf_reg reg = new_vreg(f, (uint32_t)number);
  mf_add_numbered(&r->vregs_by_number, (uint32_t)number, reg);
  return reg;
}

static inline mf_reg numbered(mf_reader *r, mf_text text, uint64_t number) {
  mf_reg reg = mf_find_numbered(&r->vregs_by_number, number);
  return reg ? reg : add_numbered(r, text, number);
}

static mf_reg named(mf_reader *r, mf_text text) {
  mf_spelling name = mf_spell(r, mf_text_from(text, 1));
  uint64_t *slot = mf_map_slot(&r->named_vregs, name);
  if (!*slot) {
    *slot = new_vreg(r->f, 0);
    mf_writable_extras(r->f, (mf_reg)*slot)->name = name;
  }
  return (mf_reg)*slot;
}

static mf_reg physical(const mf_reader *r, mf_text text) {
  mf_text name = mf_text_from(text, 1);
  mf_reg reg = mf_target_find(MF_NAMES_REG, name);
  if (!reg && !mf_text_is(name, "noreg"))
    mf_refuse_name(r, MF_NAMES_REG, "register", name);
  return reg;
}

// A generic register with no bank has the bank "_" until the whole function is read.
static void set_class_or_bank(mf_reader *r, mf_reg reg, mf_text name) {
  mf_vreg_data *vreg = mf_vreg_at(r->f, reg);
  mf_spelling bank = mf_extras_of(r->f, reg)->bank;
  if (vreg->class || bank) {
    mf_text known = vreg->class ? mf_target_name(MF_NAMES_CLASS, vreg->class) : mf_spelt(r->f, bank);
    if (!mf_text_equal(known, name))
      mf_refuse(r, name, "this register was given '%.*s' before", MF_TEXT_ARGS(known));
    return;
  }
  vreg->class = (mf_class)mf_target_find(MF_NAMES_CLASS, name);
  if (vreg->class)
    return;
  if (!mf_text_is(name, "_") && !mf_target_find(MF_NAMES_BANK, name))
    mf_refuse_name(r, MF_NAMES_CLASS, "register class", name);
  mf_writable_extras(r->f, reg)->bank = mf_spell(r, name);
}

// The envelope

static void add_register(mf_reader *r, mf_text place, const mf_register_item *item) {
  uint32_t count = r->f->vregs.count;
  mf_reg reg = numbered(r, place, item->number);
  if (r->f->vregs.count == count)
    mf_refuse(r, place, "%%%u is listed twice", (uint32_t)item->number);
  set_class_or_bank(r, reg, item->class);
  if (item->preferred.length || item->is_whole_wave)
    *mf_map_slot(&r->envelope->hints, reg) =
        mf_pair(item->preferred.length ? mf_spell(r, item->preferred) : 0, item->is_whole_wave);
}

// Scans a scalar of the envelope as if it stood in a body. It must be one token, of one of the kinds.
static mf_token scalar_token(mf_reader *r, const mf_yaml *node, int kind, int other_kind, const char *what) {
  mf_text text = mf_yaml_text(r->f->arena, node);
  mf_token token = {.next = mf_copy_text(r->f->arena, text)};
  mf_scan_body(&token);
  if ((token.kind != kind && token.kind != other_kind) || token.text.length != text.length)
    mf_refuse(r, node->value.length ? node->value : node->key, "expected %s", what);
  token.text = text;
  return token;
}

static mf_yaml *required_child(const mf_reader *r, mf_yaml *item, const char *key) {
  mf_yaml *child = mf_yaml_child(item, key);
  if (!child)
    mf_refuse(r, item->key, "this item has no '%s'", key);
  return child;
}

static void add_loose_register(mf_reader *r, mf_yaml *node) {
  mf_register_item item = {.number = mf_yaml_number(&r->yaml, node, "id")};
  item.class =
      scalar_token(r, required_child(r, node, "class"), MF_TOKEN_WORD, MF_TOKEN_WORD, "a class").text;
  const mf_yaml *preferred = mf_yaml_child(node, "preferred-register");
  if (mf_yaml_text(r->f->arena, preferred).length)
    item.preferred = scalar_token(r, preferred, MF_TOKEN_PHYSICAL, MF_TOKEN_VIRTUAL, "a register").text;
  mf_yaml *flags = mf_yaml_child(node, "flags");
  if (flags)
    MF_EACH_CHILD (flag, flags) {
      item.is_whole_wave = mf_text_is(mf_yaml_text(r->f->arena, flag), "WWM_REG");
      if (!item.is_whole_wave)
        mf_refuse(r, flag->key, "the only flag of a register is WWM_REG");
    }
  add_register(r, mf_yaml_child(node, "id")->value, &item);
}

void mf_read_register_list(mf_reader *r) {
  enum { SHORTEST_PRINTED_ITEM = 60, ROOM_FOR_PASSES = 16 };
  const mf_key_entry *entry = r->envelope->entries[MF_KEY_REGISTERS];
  if (!entry)
    return;
  mf_text rest = mf_entry_text(entry);
  const char *end = mf_text_end(rest);
  if (mf_text_starts(rest, "registers:\n")) {
    MF_RESERVE(r->f->arena, r->f->vregs, entry->length / SHORTEST_PRINTED_ITEM + ROOM_FOR_PASSES);
    MF_RESERVE(r->scratch, r->vregs_by_number.small, entry->length / SHORTEST_PRINTED_ITEM);
    const char *line = mf_line_after(rest.start, end);
    mf_register_item item;
    for (const char *next = NULL; line < end && (next = mf_scan_register_item(line, &item)); line = next)
      add_register(r, (mf_text){line + strlen("  - "), 1}, &item);
    rest = mf_text_between(line, end);
    mf_release_text(r->yaml.source, mf_entry_text(entry));
  }
  mf_yaml *list = mf_parse_yaml(&r->yaml, rest);
  MF_EACH_CHILD (node, list)
    add_loose_register(r, node);
}

void mf_read_arguments(mf_reader *r) {
  mf_yaml *list = mf_parse_key(r, MF_KEY_LIVEINS);
  if (!list)
    return;
  MF_EACH_CHILD (item, list) {
    mf_token token = scalar_token(r, required_child(r, item, "reg"), MF_TOKEN_PHYSICAL, MF_TOKEN_PHYSICAL,
                                  "a physical register");
    mf_argument argument = {.physical = physical(r, token.text)};
    const mf_yaml *virtual = mf_yaml_child(item, "virtual-reg");
    if (mf_yaml_text(r->f->arena, virtual).length) {
      token = scalar_token(r, virtual, MF_TOKEN_VIRTUAL, MF_TOKEN_NAMED_VIRTUAL, "a virtual register");
      argument.virtual = token.kind == MF_TOKEN_VIRTUAL ? numbered(r, token.text, token.number)
                                                        : named(r, token.text);
    }
    MF_PUSH(r->f->arena, r->f->arguments, argument);
  }
}

// Operands

mf_reg mf_read_physical(mf_reader *r) {
  return physical(r, mf_expect(r, MF_TOKEN_PHYSICAL, "a physical register").text);
}

static mf_text respaced_vector(const mf_reader *r, mf_text type) {
  const char *element = type.start + strcspn(type.start, "sp");
  return mf_text_of(mf_format(r->f->arena, "<%" PRIu64 " x %c%" PRIu64 ">",
                              mf_leading_number(mf_skip_blanks(type.start + 1)), *element,
                              mf_leading_number(element + 1)));
}

mf_text mf_read_type(mf_reader *r) {
  mf_text type = r->token.text;
  if (r->token.kind == MF_TOKEN_LOOSE_VECTOR_TYPE)
    type = respaced_vector(r, type);
  else if (r->token.kind != MF_TOKEN_VECTOR_TYPE && !mf_is_sized_word(type, "sp"))
    mf_expected(r, "a type such as s32, p1 or <2 x s16>");
  mf_advance(r);
  return type;
}

// "tied-def 0" or a type.
static void read_parenthesis(mf_reader *r, mf_value *value) {
  if (mf_accept_word(r, "tied-def")) {
    mf_token index = mf_expect(r, MF_TOKEN_INTEGER, "the index of an operand");
    if (index.number >= UINT8_MAX || value->flags & MF_DEF)
      mf_refuse(r, index.text, "only a use can name a tie, and only to one of the first %d operands",
                UINT8_MAX);
    value->tied = (uint8_t)(index.number + 1);
  } else {
    mf_text type = mf_read_type(r);
    if (!mf_is_virtual(value->reg))
      mf_refuse(r, type, "only a virtual register has a type");
    mf_vreg_extras *vreg = mf_writable_extras(r->f, value->reg);
    if (!vreg->type)
      vreg->type = mf_spell(r, type);
    else if (!mf_text_equal(mf_spelt(r->f, vreg->type), type))
      mf_refuse(r, type, "this register was given the type %.*s before",
                MF_TEXT_ARGS(mf_spelt(r->f, vreg->type)));
  }
  mf_expect(r, ')', "')'");
}

static void read_suffixes(mf_reader *r, mf_value *value) {
  if ((r->token.kind == MF_TOKEN_SUFFIX || r->token.kind == ':') && !mf_is_virtual(value->reg))
    mf_refuse(r, r->token.text, "only a virtual register takes a sub-register index or a class");
  if (r->token.kind == MF_TOKEN_SUFFIX) {
    mf_text name = mf_text_from(r->token.text, 1);
    value->subreg = (mf_subreg)mf_target_find(MF_NAMES_SUBREG, name);
    if (!value->subreg)
      mf_refuse_name(r, MF_NAMES_SUBREG, "sub-register index", name);
    mf_advance(r);
  }
  if (mf_accept(r, ':')) {
    if (r->token.kind != MF_TOKEN_WORD)
      mf_expected(r, "a register class or bank");
    set_class_or_bank(r, value->reg, r->token.text);
    mf_advance(r);
  }
  while (mf_accept(r, '('))
    read_parenthesis(r, value);
}

mf_value mf_read_register_operand(mf_reader *r, unsigned flags) {
  const char *start = r->token.text.start;
  for (; r->token.kind == MF_TOKEN_REG_FLAG; mf_advance(r)) {
    if (!(r->token.number & ~(uint64_t)flags))
      mf_refuse(r, r->token.text, "this operand is already '%.*s'", MF_TEXT_ARGS(r->token.text));
    flags |= (unsigned)r->token.number;
  }
  mf_value value = {.kind = MF_VALUE_REG, .flags = (uint16_t)flags};
  if (r->token.kind == MF_TOKEN_VIRTUAL)
    value.reg = numbered(r, r->token.text, r->token.number);
  else if (r->token.kind == MF_TOKEN_PHYSICAL)
    value.reg = physical(r, r->token.text);
  else if (r->token.kind == MF_TOKEN_NAMED_VIRTUAL)
    value.reg = named(r, r->token.text);
  else if (!mf_at_word(r, "_"))
    mf_expected(r, "a register");
  mf_advance(r);
  if (flags & (flags & MF_DEF ? MF_KILLED : MF_DEAD))
    mf_refuse(r, mf_text_since(r, start), "only a use can be killed, and only a definition can be dead");
  if (r->token.kind != ',' && r->token.kind != MF_TOKEN_NEWLINE)
    read_suffixes(r, &value);
  return value;
}

static _Noreturn void refuse_classless(const mf_function *f, mf_reg reg) {
  const mf_vreg_extras *vreg = mf_extras_of(f, reg);
  mf_operand mention = mf_first_mention(f, reg);
  mention = mention ? mention : vreg->debug_uses.first;
  const char *name = vreg->name ? mf_copy_text(f->arena, mf_spelt(f, vreg->name))
                                : mf_format(f->arena, "%u", mf_vreg_at(f, reg)->number);
  mf_fail(f->reporter, mention ? mf_inst_location(f, mf_operand_at(f, mention)->inst) : f->location,
          "%%%s has no class; give it one, as in %%%s:vgpr_32", name, name);
}

void mf_finish_registers(mf_reader *r) {
  mf_function *f = r->f;
  mf_spelling no_bank = mf_names_find(&f->spellings, mf_text_of("_"));
  r->f->was_read_with_classes = true;
  for (mf_reg reg = MF_FIRST_VREG; reg < MF_FIRST_VREG + f->vregs.count; reg++) {
    const mf_vreg_extras *extras = mf_extras_of(f, reg);
    r->f->was_read_with_classes &= mf_vreg_at(f, reg)->class != 0;
    if (!mf_vreg_at(f, reg)->class && !extras->bank && !extras->type &&
        !r->envelope->module->may_omit_classes)
      refuse_classless(f, reg);
    if (extras->name)
      mf_vreg_at(f, reg)->number = f->next_vreg_number++;
  }
  MF_EACH_ITEM (extras, f->vreg_extras)
    extras->bank = extras->bank == no_bank ? 0 : extras->bank;
}
