// A file's documents. What passes cannot change comes out as it went in.
#include "mir/globals.h"
#include "mir/printer.h"
#include "mir/spell.h"

typedef struct {
  const mf_function *f;
  const mf_envelope *envelope;
  const mf_print_options *options;
  mf_buffer *out;
  mf_yaml_parser yaml;
  uint32_t properties;
} function_printer;

// Registers

static mf_yaml scalar(const char *key, mf_text value) {
  return (mf_yaml){.key = mf_text_of(key), .value = value, .size = 1};
}

static mf_text quoted(mf_arena *arena, mf_text text) {
  return mf_text_of(mf_format(arena, "'%.*s'", MF_TEXT_ARGS(text)));
}

static mf_text number_text(mf_arena *arena, uint32_t number) {
  return mf_text_of(mf_format(arena, "%u", number));
}

static mf_text preferred_text(const mf_function *f, mf_reg reg, mf_spelling as_read) {
  mf_reg hint = mf_extras_of(f, reg)->preferred;
  if (!hint)
    return as_read ? mf_spelt(f, as_read) : (mf_text){0};
  mf_buffer text = {.arena = f->arena};
  mf_put_reg(f, hint, &text);
  return mf_buffer_text(&text);
}

static void put_unusual_register(const function_printer *p, mf_reg reg, uint64_t hints) {
  const mf_function *f = p->f;
  mf_text preferred = preferred_text(f, reg, (mf_spelling)(hints >> 32));
  bool has_flag = hints & 1;
  mf_yaml item[] = {
      {.size = has_flag ? 6 : 5, .style = MF_YAML_FLOW_MAP},
      scalar("id", number_text(f->arena, mf_vreg_at(f, reg)->number)),
      scalar("class", mf_class_or_bank(f, reg)),
      scalar("preferred-register", quoted(f->arena, preferred)),
      {.key = mf_text_of("flags"), .size = has_flag ? 2 : 1, .style = MF_YAML_FLOW_LIST},
      scalar("", mf_text_of("WWM_REG")),
  };
  item[3].is_dropped = p->options->simplify && !preferred.length;
  item[4].is_dropped = p->options->simplify && !has_flag;
  mf_put_yaml_item(p->out, item);
}

// There is one of these for each register, so the usual kind takes no detour through a tree.
static void put_register(const function_printer *p, mf_reg reg) {
  mf_buffer *out = p->out;
  uint64_t hints = mf_map_get(&p->envelope->hints, reg);
  uint32_t line = out->count;
  mf_put(out, "  - { id: ");
  mf_put_int(out, mf_vreg_at(p->f, reg)->number);
  mf_put(out, ", class: ");
  mf_put_text(out, mf_class_or_bank(p->f, reg));
  if (hints || mf_extras_of(p->f, reg)->preferred ||
      out->count - line + strlen(", preferred-register: '', ") > MF_YAML_WRAP_COLUMN) {
    out->count = line;
    put_unusual_register(p, reg, hints);
  } else if (p->options->simplify) {
    mf_put(out, " }\n");
  } else {
    mf_put(out, ", preferred-register: '', flags: [  ] }\n");
  }
}

static void put_empty_list(const function_printer *p, mf_key key) {
  if (!p->options->simplify)
    mf_put_yaml_pair(p->out, mf_keys[key].name, "[]");
}

static void put_registers(const function_printer *p) {
  bool is_empty = true;
  for (uint32_t index = 0; index < p->f->vregs.count; index++)
    if (!mf_extras_of(p->f, MF_FIRST_VREG + index)->name) {
      if (is_empty)
        mf_put(p->out, "registers:\n");
      is_empty = false;
      put_register(p, MF_FIRST_VREG + index);
      mf_drain_function_text(p->f, p->out);
    }
  if (is_empty)
    put_empty_list(p, MF_KEY_REGISTERS);
}

static mf_text quoted_reg(const mf_function *f, mf_reg reg) {
  mf_buffer text = {.arena = f->arena};
  mf_put_char(&text, '\'');
  if (reg)
    mf_put_reg(f, reg, &text);
  mf_put_char(&text, '\'');
  return mf_buffer_text(&text);
}

static void put_arguments(const function_printer *p) {
  if (!p->f->arguments.count) {
    put_empty_list(p, MF_KEY_LIVEINS);
    return;
  }
  mf_put(p->out, "liveins:\n");
  MF_EACH_ITEM (argument, p->f->arguments) {
    mf_yaml item[] = {{.size = 3, .style = MF_YAML_FLOW_MAP},
                      scalar("reg", quoted_reg(p->f, argument->physical)),
                      scalar("virtual-reg", quoted_reg(p->f, argument->virtual))};
    item[2].is_dropped = p->options->simplify && !argument->virtual;
    mf_put_yaml_item(p->out, item);
  }
}

// The other keys

static void put_property(const function_printer *p, mf_key key) {
  bool holds = p->properties & mf_keys[key].property;
  bool is_inferred = key >= MF_KEY_NO_PHIS && key <= MF_KEY_NO_VREGS;
  if (holds || is_inferred || (p->envelope->entries[key] && !p->options->simplify))
    mf_put_yaml_pair(p->out, mf_keys[key].name, holds ? "true" : "false");
}

// Each item follows its instruction to where that now stands, and goes with it.
static void follow_calls(const function_printer *p, mf_yaml *list, const mf_ids *calls) {
  const mf_function *f = p->f;
  uint64_t *places = MF_NEW(f->arena, uint64_t, f->insts.count);
  mf_ids lines = {0};
  uint32_t position = 0;
  MF_EACH_BLOCK (block, f) {
    lines.count = 0;
    mf_list_lines(f, block, f->arena, &lines);
    position++;
    uint32_t offset = 0;
    MF_EACH_ITEM (inst, lines)
      if (!p->options->for_llc || !mf_is_lost_debug(f, *inst))
        places[*inst] = mf_pair(position, offset++);
  }
  const mf_inst *call = calls->items;
  MF_EACH_CHILD (item, list) {
    uint64_t place = places[*call++];
    item->is_dropped = !place;
    mf_yaml_child(item, "bb")->value = number_text(f->arena, (uint32_t)(place >> 32) - 1);
    mf_yaml_child(item, "offset")->value = number_text(f->arena, (uint32_t)place);
  }
}

// Older releases print "savePoint: ''", where LLVM 22 takes only a list.
static void drop_empty_scalars(mf_yaml *map) {
  MF_EACH_CHILD (child, map)
    child->is_dropped = mf_text_is(child->value, "''");
}

// NULL unless the key lists calls that may have moved.
static const mf_ids *moved_calls(const function_printer *p, mf_key key) {
  const mf_ids *calls = key == MF_KEY_CALL_SITES ? &p->envelope->call_sites : &p->envelope->called_globals;
  bool lists_calls = (key == MF_KEY_CALL_SITES || key == MF_KEY_CALLED_GLOBALS) && calls->count;
  return lists_calls && (p->f->version != p->envelope->version || p->options->for_llc) ? calls : NULL;
}

static void put_carried(function_printer *p, const mf_key_entry *entry) {
  const mf_envelope *envelope = p->envelope;
  const mf_ids *calls = moved_calls(p, entry->key);
  bool has_new_ids = envelope->stack.by_first_id.count;
  bool may_be_dated = entry->key == MF_KEY_FRAME_INFO && p->options->for_llc;
  if (envelope->is_printed && !entry->is_untidy && !calls && !has_new_ids && !may_be_dated &&
      !p->options->simplify) {
    mf_put_text(p->out, mf_entry_text(entry));
    return;
  }
  mf_yaml *node = mf_parse_yaml(&p->yaml, mf_entry_text(entry));
  node->key = mf_text_of(mf_keys[entry->key].name);
  if (entry->key == MF_KEY_NAME && !envelope->is_printed && mf_is_plain_word(p->f->name))
    node->value = p->f->name;
  if (calls)
    follow_calls(p, node, calls);
  if (has_new_ids)
    mf_follow_stack_ids(p->f, entry->key, node);
  if (may_be_dated)
    drop_empty_scalars(node);
  if (p->options->simplify)
    mf_drop_defaults(node);
  if (!node->is_dropped)
    mf_put_yaml(p->out, node);
}

// It may be any YAML, so it is not parsed.
static void put_unknown(const function_printer *p, const mf_key_entry *entry) {
  const char *end = entry->start + entry->length;
  ptrdiff_t margin = mf_skip_blanks(entry->start) - entry->start;
  for (const char *line = entry->start; line < end; line = mf_line_after(line, end)) {
    ptrdiff_t indent = mf_skip_blanks(line) - line;
    mf_put_text(p->out,
                mf_text_between(line + (indent < margin ? indent : margin), mf_line_after(line, end)));
  }
}

// The others are printed from the function.
static bool is_carried(mf_key key) {
  return !mf_keys[key].property && key != MF_KEY_REGISTERS && key != MF_KEY_LIVEINS && key != MF_KEY_BODY;
}

static void put_key(function_printer *p, mf_key key) {
  const mf_key_entry *entry = p->envelope->entries[key];
  if (is_carried(key)) {
    if (entry)
      put_carried(p, entry);
  } else if (key == MF_KEY_REGISTERS) {
    put_registers(p);
  } else if (key == MF_KEY_LIVEINS) {
    put_arguments(p);
  } else if (key == MF_KEY_BODY) {
    mf_put(p->out, "body:             |\n");
    mf_put_body(p->f, p->options, p->out);
  } else {
    put_property(p, key);
  }
}

// An unknown key stays behind the known one that it followed. llc refuses it.
static void put_unknown_from(const function_printer *p, const mf_key_entry *entry) {
  const mf_document *document = p->envelope->document;
  const mf_key_entry *end =
      p->envelope->module->entries.items + document->first_entry + document->entry_count;
  for (; !p->options->for_llc && entry < end && entry->key == MF_KEY_UNKNOWN; entry++)
    put_unknown(p, entry);
}

// llc refuses a function that claims more than is true of it.
static uint32_t printed_properties(const mf_function *f, const mf_print_options *options) {
  uint32_t claims = f->properties & (MF_SSA | MF_NO_PHIS | MF_NO_VREGS);
  if (f->version == f->envelope->version && f->vregs.count == f->envelope->vreg_count && !options->for_llc)
    return f->properties;
  return (f->properties & ~claims) | mf_true_properties(f, claims);
}

static function_printer start_printer(const mf_function *f, const mf_print_options *options, mf_buffer *out) {
  return (function_printer){.f = f,
                            .envelope = f->envelope,
                            .options = options,
                            .out = out,
                            .yaml = {.arena = f->arena, .source = f->envelope->module->source}};
}

void mf_check_printable(const mf_function *f, const mf_print_options *options) {
  mf_buffer discarded = {.arena = f->arena};
  function_printer p = start_printer(f, options, &discarded);
  for (mf_key key = 0; key < MF_KEY_UNKNOWN; key++)
    if (is_carried(key))
      put_key(&p, key);
}

void mf_print_function(const mf_function *f, const mf_print_options *options, mf_buffer *out) {
  const mf_envelope *envelope = f->envelope;
  function_printer p = start_printer(f, options, out);
  p.properties = printed_properties(f, options);
  if (!out->drain)
    MF_RESERVE(out->arena, *out,
               (size_t)out->count + envelope->document->size + envelope->document->size / 4);
  mf_put(out, "---\n");
  put_unknown_from(&p, &envelope->module->entries.items[envelope->document->first_entry]);
  for (mf_key key = 0; key < MF_KEY_UNKNOWN; key++) {
    put_key(&p, key);
    if (envelope->entries[key])
      put_unknown_from(&p, envelope->entries[key] + 1);
  }
  mf_put(out, "...\n");
}

// FileCheck's lines go, or they would match themselves.
void mf_print_head(const mf_module *module, const mf_print_options *options, mf_buffer *out) {
  const mf_embedded *ir = &module->ir;
  bool adds_globals = options->new_globals && options->new_globals->count;
  if (!ir->text.length && !adds_globals)
    return;
  mf_put(out, "--- |\n");
  const char *rest = ir->text.start;
  MF_EACH_ITEM (comment, ir->comments) {
    mf_put_text(out, mf_text_between(rest, ir->text.start + *comment));
    rest = mf_line_after(ir->text.start + *comment, mf_text_end(ir->text));
  }
  if (ir->text.length)
    mf_put_text(out, mf_text_between(rest, mf_text_end(ir->text)));
  if (adds_globals)
    mf_put_new_globals(module, options->new_globals, out);
  mf_put(out, "...\n");
}

void mf_print_tail(const mf_module *module, const mf_print_options *options, mf_buffer *out) {
  if (!options->for_llc)
    mf_put_text(out, module->appendix);
}
