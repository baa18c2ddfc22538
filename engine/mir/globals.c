#include "mir/globals.h"

#include <inttypes.h>

#include "mir/envelope.h"
#include "mir/spell.h"

mf_value mf_address_named(mf_function *f, mf_value_kind kind, mf_text name) {
  mf_buffer text = {.arena = f->arena};
  mf_put_char(&text, kind == MF_VALUE_GLOBAL ? '@' : '&');
  mf_put_ir_name(&text, name);
  return (mf_value){.kind = kind,
                    .spelling = mf_names_add(&f->spellings, mf_text_of(mf_buffer_string(&text)))};
}

static bool is_in_ir(const mf_function *f, mf_text name) {
  return mf_find_definition(&mf_whole_ir(f->envelope->module)->globals, name).length;
}

bool mf_has_global(const mf_function *f, mf_text name) {
  return mf_names_find(&f->new_globals.names, name) || is_in_ir(f, name);
}

void mf_collect_global(mf_arena *arena, mf_new_globals *list, mf_new_global global) {
  uint32_t known = mf_names_find(&list->names, mf_text_of(global.name));
  if (known && list->items[known - 1].bytes != global.bytes)
    mf_fail(mf_arena_reporter(arena), MF_NOWHERE,
            "the new global '%s' is asked for with %u bytes, and with %u", global.name,
            list->items[known - 1].bytes, global.bytes);
  if (known)
    return;
  global.name = mf_copy_text(arena, mf_text_of(global.name));
  list->names.arena = arena;
  mf_names_add(&list->names, mf_text_of(global.name));
  MF_PUSH(arena, *list, global);
}

// LLVM gives a meaning of its own to names that start with "llvm.".
void mf_add_global(mf_function *f, mf_text name, int64_t bytes) {
  if (!name.length || mf_text_starts(name, "llvm."))
    mf_fail(f->reporter, f->location, "a new global cannot be called '%.*s'", MF_TEXT_ARGS(name));
  if (bytes < 1 || bytes > MF_MAX_GLOBAL_BYTES)
    mf_fail(f->reporter, f->location, "a new global has from 1 to %d bytes, and '%.*s' would have %" PRId64,
            MF_MAX_GLOBAL_BYTES, MF_TEXT_ARGS(name), bytes);
  if (!is_in_ir(f, name))
    mf_collect_global(f->arena, &f->new_globals,
                      (mf_new_global){mf_copy_text(f->arena, name), (uint32_t)bytes});
}

// A weak one is shared by the objects of a program, and a protected one can be reached relative to the PC.
void mf_put_new_globals(const mf_module *module, const mf_new_globals *list, mf_buffer *out) {
  int margin = 2;
  for (mf_text rest = module->ir.text, line; rest.length && mf_take_part(&rest, "\n", &line);)
    if (mf_text_unindented(line).length && *mf_text_unindented(line).start != '#') {
      margin = (int)(mf_text_unindented(line).start - line.start);
      break;
    }
  MF_EACH_ITEM (global, *list) {
    mf_putf(out, "%*s@", margin, "");
    mf_put_ir_name(out, mf_text_of(global->name));
    mf_putf(out, " = weak protected addrspace(1) global [%u x i8] zeroinitializer, align %d\n", global->bytes,
            MF_GLOBAL_ALIGNMENT);
  }
  for (uint32_t n = 0; !module->ir.text.length && n < module->documents.count; n++) {
    mf_put(out, "  define void @");
    mf_put_ir_name(out, module->documents.items[n].name);
    mf_put(out, "() { unreachable }\n");
  }
}
