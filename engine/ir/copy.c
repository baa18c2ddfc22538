#include "ir/copy.h"

#include "ir/links.h"

static void *copy_of(mf_arena *arena, const void *items, size_t size) {
  return size ? memcpy(mf_reallocate(arena, NULL, 0, size), items, size) : NULL;
}

#define UNSHARE(arena, vector)                                                                               \
  ((vector).capacity = (vector).count,                                                                       \
   (vector).items = copy_of(arena, (vector).items, (vector).count * sizeof *(vector).items))

static void unshare_names(mf_arena *arena, mf_names *names) {
  names->arena = arena;
  UNSHARE(arena, names->texts);
  names->slots = copy_of(arena, names->slots, names->capacity * sizeof *names->slots);
}

mf_function *mf_copy_function(mf_arena *arena, const mf_function *f) {
  mf_function *copy = copy_of(arena, f, sizeof *f);
  copy->arena = arena;
  copy->unit_sets = mf_new_unit_sets(arena);
  copy->analyses = NULL;
  copy->change = NULL;
  copy->observer = NULL;
  UNSHARE(arena, copy->arguments);
  UNSHARE(arena, copy->blocks);
  UNSHARE(arena, copy->insts);
  UNSHARE(arena, copy->operands);
  UNSHARE(arena, copy->vregs);
  UNSHARE(arena, copy->vreg_extras);
  UNSHARE(arena, copy->previous_operands);
  UNSHARE(arena, copy->joins_previous);
  UNSHARE(arena, copy->is_unedited);
  UNSHARE(arena, copy->new_globals);
  unshare_names(arena, &copy->new_globals.names);
  unshare_names(arena, &copy->spellings);
  MF_EACH_ITEM (block, copy->blocks) {
    UNSHARE(arena, block->succs);
    UNSHARE(arena, block->preds);
    UNSHARE(arena, block->live_ins);
  }
  return copy;
}
