// A function's document: its target, its properties, and the keys that passes or the printer need.
#include "mir/reader.h"
#include "support/pasted.h"

// The target

static mf_text attribute(const mf_function *f, const char *key) {
  const mf_attribute *found = mf_find_attribute(f, mf_text_of(key));
  return found ? found->value : (mf_text){0};
}

static void read_ir_function(mf_function *f, const mf_embedded *ir) {
  f->calling_convention = mf_text_of("ccc");
  if (!ir->text.length)
    return;
  mf_text definition = mf_find_definition(&ir->globals, f->name);
  if (!definition.length || *definition.start == '@')
    mf_fail(f->reporter, f->location, "the file's LLVM IR has no function @%.*s", MF_TEXT_ARGS(f->name));
  mf_read_signature(f, ir, definition);
}

// As in llc, the function's processor beats the command line's, and the command line's features come last.
static void choose_subtarget(mf_function *f, const mf_module *module) {
  mf_target_options options = module->target;
  mf_text cpu = attribute(f, "target-cpu");
  mf_text features = attribute(f, "target-features");
  if (!cpu.length && !options.cpu.length && !options.triple.length && !options.allows_generic)
    mf_fail(f->reporter, f->location, "nothing says which GPU '%.*s' is for; name one, as in -mcpu=gfx1100",
            MF_TEXT_ARGS(f->name));
  if (features.length && options.features.length)
    features =
        mf_text_of(mf_format(f->arena, "%.*s,%.*s", MF_TEXT_ARGS(features), MF_TEXT_ARGS(options.features)));
  f->subtarget = mf_subtarget_make(
      options.triple.length ? options.triple : module->ir.triple, cpu.length ? cpu : options.cpu,
      features.length ? features : options.features, f->reporter, cpu.length ? f->location : MF_NOWHERE);
}

// The keys before the body

static void read_properties(mf_reader *r) {
  for (mf_key key = 0; key < MF_KEY_REGISTERS; key++)
    if (mf_keys[key].property && mf_yaml_boolean(&r->yaml, mf_parse_key(r, key)))
      r->f->properties |= mf_keys[key].property;
}

// Prologues come after register allocation, so most functions need not have this key parsed.
static void read_frame_state(mf_reader *r) {
  mf_yaml *frame = r->f->vregs.count ? NULL : mf_parse_key(r, MF_KEY_FRAME_INFO);
  if (frame && mf_yaml_boolean(&r->yaml, mf_yaml_child(frame, "isCalleeSavedInfoValid")))
    r->f->properties |= MF_SAVES_FOR_CALLER;
}

// A list is one value, of its items with commas between.
static mf_text info_value(mf_arena *arena, mf_yaml *node) {
  if (node->size == 1)
    return mf_yaml_text(arena, node);
  mf_buffer items = {.arena = arena};
  MF_EACH_CHILD (item, node) {
    mf_put(&items, items.count ? ", " : "");
    mf_put_text(&items, mf_yaml_text(arena, item));
  }
  return mf_buffer_text(&items);
}

static mf_text dotted(mf_arena *arena, mf_text outer, mf_text inner) {
  if (!outer.length)
    return inner;
  char *joined = MF_NEW(arena, char, (size_t)outer.length + 1 + inner.length);
  memcpy(joined, outer.start, outer.length);
  joined[outer.length] = '.';
  memcpy(joined + outer.length + 1, inner.start, inner.length);
  return (mf_text){joined, outer.length + 1 + inner.length};
}

// Each value holds the keys above it too, so without a limit a small file could take much memory.
static void add_info(mf_reader *r, mf_yaml *map, mf_text path) {
  enum { LONGEST_KEY = 128 };
  mf_function *f = r->f;
  MF_EACH_CHILD (node, map) {
    if (node->key.length > LONGEST_KEY)
      mf_refuse(r, node->key, "this key is longer than the limit of %d bytes", LONGEST_KEY);
    mf_text key = dotted(f->arena, path, node->key);
    if (mf_yaml_is_map(node))
      add_info(r, node, key);
    else
      MF_PUSH(f->arena, f->info, (mf_attribute){key, info_value(f->arena, node)});
  }
}

static void read_info(mf_reader *r) {
  mf_yaml *info = mf_parse_key(r, MF_KEY_MACHINE_FUNCTION_INFO);
  if (!info)
    return;
  MF_RESERVE(r->f->arena, r->f->info, info->size);
  add_info(r, info, (mf_text){0});
}

// The keys that refer to the body

// Their items name an instruction by its block's place in the layout and its own place in the block.
static void read_call_places(mf_reader *r, mf_key key, mf_ids *calls) {
  mf_function *f = r->f;
  mf_yaml *list = mf_parse_key(r, key);
  if (!list || list->size == 1)
    return;
  mf_ids *lines = MF_NEW(f->arena, mf_ids, f->blocks.count);
  MF_EACH_BLOCK (block, f)
    mf_list_lines(f, block, f->arena, &lines[block - 1]);
  MF_EACH_CHILD (item, list) {
    uint64_t position = mf_yaml_number(&r->yaml, item, "bb");
    uint64_t offset = mf_yaml_number(&r->yaml, item, "offset");
    if (position >= f->blocks.count || offset >= lines[position].count)
      mf_refuse(r, item->key, "the body has no instruction at this block and offset");
    MF_PUSH(f->arena, *calls, lines[position].items[offset]);
  }
}

// Passes leave a block that has its address taken where it is, so these keys stay true.
static void pin_named_blocks(mf_reader *r, mf_key key) {
  const mf_key_entry *entry = r->envelope->entries[key];
  if (!entry || !memchr(entry->start, '%', entry->length))
    return;
  const mf_yaml *root = mf_parse_key(r, key);
  for (const mf_yaml *node = root; node < root + root->size; node++) {
    mf_text text = mf_yaml_text(r->f->arena, node);
    if (mf_text_starts(text, "%bb.") && mf_lies_in(text, node->value)) {
      mf_block_at(r->f, mf_find_block(r, text.start))->is_address_taken = true;
      r->envelope->names_blocks = true;
    }
  }
}

static void infer_properties(mf_function *f) {
  uint32_t unsaid = 0;
  for (mf_key key = MF_KEY_NO_PHIS; key <= MF_KEY_NO_VREGS; key++)
    unsaid |= f->envelope->entries[key] ? 0 : mf_keys[key].property;
  f->properties |= mf_true_properties(f, unsaid);
}

static mf_envelope *new_envelope(mf_function *f, const mf_module *module, const mf_document *document) {
  mf_envelope *envelope = MF_NEW(f->arena, mf_envelope, 1);
  envelope->function = f;
  envelope->module = module;
  envelope->document = document;
  envelope->hints.arena = envelope->spelt_wide.arena = f->arena;
  for (uint32_t index = 0; index < document->entry_count; index++) {
    const mf_key_entry *entry = &module->entries.items[document->first_entry + index];
    if (entry->key != MF_KEY_UNKNOWN)
      envelope->entries[entry->key] = entry;
    else
      envelope->is_older |= mf_text_starts(mf_entry_text(entry), MF_RETIRED_KEY);
  }
  // Nobody types these.
  envelope->is_printed =
      envelope->entries[MF_KEY_HAS_EH_CONT_TARGET] && envelope->entries[MF_KEY_TRACKS_DEBUG_USER_VALUES];
  return envelope;
}

static void read_keys(void *data) {
  mf_reader *r = data;
  mf_envelope *envelope = r->envelope;
  read_info(r);
  read_properties(r);
  mf_read_register_list(r);
  mf_read_arguments(r);
  mf_read_stack(r);
  if (envelope->entries[MF_KEY_BODY])
    mf_read_body(r, envelope->entries[MF_KEY_BODY]);
  mf_finish_registers(r);
  read_frame_state(r);
  read_call_places(r, MF_KEY_CALL_SITES, &envelope->call_sites);
  read_call_places(r, MF_KEY_CALLED_GLOBALS, &envelope->called_globals);
  pin_named_blocks(r, MF_KEY_JUMP_TABLE);
  pin_named_blocks(r, MF_KEY_FRAME_INFO);
}

mf_function *mf_read_function(mf_arena *arena, const mf_module *module, uint32_t index) {
  const mf_document *document = &module->documents.items[index];
  mf_function *f = mf_function_new(arena);
  f->name = document->name;
  f->location = document->location;
  f->envelope = new_envelope(f, module, document);
  read_ir_function(f, &module->ir);
  choose_subtarget(f, module);

  mf_arena *scratch = mf_arena_child(arena);
  const mf_numbered_nodes no_nodes = {.large.arena = scratch, .limit = document->size / sizeof(uint32_t)};
  mf_reader r = {.f = f,
                 .scratch = scratch,
                 .envelope = f->envelope,
                 .respelt.arena = arena,
                 .yaml = {.arena = arena, .source = module->source},
                 .vregs_by_number = no_nodes,
                 .blocks_by_number = no_nodes,
                 .named_vregs.arena = scratch};
  mf_read_or_explain(f->reporter, read_keys, &r);
  mf_arena_free(scratch);
  MF_RELEASE_SPARE(f->blocks);
  MF_RELEASE_SPARE(f->insts);
  MF_RELEASE_SPARE(f->operands);
  MF_RELEASE_SPARE(f->vregs);
  infer_properties(f);
  if (!f->envelope->is_printed)
    mf_number_stack_as_llc(f);
  f->envelope->version = f->version;
  f->envelope->vreg_count = f->vregs.count;
  f->envelope->block_count = f->blocks.count - 1;
  f->envelope->next_block_number = f->next_block_number;
  return f;
}
