// Which target triples mean the GPUs that mirflow knows.
#include "mir/module.h"
#include "support/scan.h"
#include "support/suggest.h"

// llc takes a system that it does not know for none, which changes the ABI without a word.
static const char *hint_at_system(mf_arena *arena, mf_text part) {
  static const char *const systems[] = {"amdhsa", "amdpal", "mesa3d"};
  mf_suggestion suggestion = {.typed = part};
  for (size_t n = 0; n < MF_COUNT(systems); n++) {
    if (mf_text_starts(part, systems[n]))
      return "";
    mf_suggest(&suggestion, mf_text_of(systems[n]));
  }
  return mf_text_is(part, "amd") || mf_text_is(part, "mesa") ? "" : mf_suggestion_hint(&suggestion, arena);
}

void mf_check_triple(mf_arena *arena, mf_text triple, mf_location location) {
  mf_text rest = triple;
  mf_text architecture = mf_take_until(&rest, "-");
  if (triple.length && !mf_text_is(architecture, "amdgcn"))
    mf_fail(mf_arena_reporter(arena), location, "the triple '%.*s' is %s, as in amdgcn-amd-amdhsa",
            MF_TEXT_ARGS(triple),
            mf_text_starts(architecture, "amdgpu")
                ? "in the spelling of an LLVM after 22; LLVM 22 says amdgcn"
                : "for another target; mirflow knows only amdgcn");
  for (mf_text part; mf_take_part(&rest, "-", &part);) {
    const char *hint = hint_at_system(arena, part);
    if (*hint)
      mf_fail(mf_arena_reporter(arena), location, "the triple '%.*s' names an unknown system%s",
              MF_TEXT_ARGS(triple), hint);
  }
}

void mf_check_embedded_triple(mf_arena *arena, const mf_module *module) {
  mf_text triple = module->ir.triple;
  // llc leaves a module's triple unknown when only its own command line names one.
  if (!mf_text_is(mf_text_before(triple, "-"), "unknown"))
    mf_check_triple(
        arena, triple,
        mf_locate(module->source, mf_lies_in(triple, module->ir.text) ? triple : module->ir.text));
}
