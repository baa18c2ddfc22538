// What the files of this folder know of a module: its documents, cut into their top-level keys.
#ifndef MF_MIR_MODULE_H
#define MF_MIR_MODULE_H

#include "mir/embedded.h"
#include "mir/mir.h"

// In the order that llc prints them.
typedef enum {
  MF_KEY_NAME,
  MF_KEY_ALIGNMENT,
  MF_KEY_EXPOSES_RETURNS_TWICE,
  MF_KEY_LEGALIZED,
  MF_KEY_REG_BANK_SELECTED,
  MF_KEY_SELECTED,
  MF_KEY_FAILED_ISEL,
  MF_KEY_TRACKS_REG_LIVENESS,
  MF_KEY_HAS_WIN_CFI,
  MF_KEY_NO_PHIS,
  MF_KEY_IS_SSA,
  MF_KEY_NO_VREGS,
  MF_KEY_HAS_FAKE_USES,
  MF_KEY_CALLS_EH_RETURN,
  MF_KEY_CALLS_UNWIND_INIT,
  MF_KEY_HAS_EH_CONT_TARGET,
  MF_KEY_HAS_EH_SCOPES,
  MF_KEY_HAS_EH_FUNCLETS,
  MF_KEY_IS_OUTLINED,
  MF_KEY_DEBUG_INSTR_REF,
  MF_KEY_FAILS_VERIFICATION,
  MF_KEY_TRACKS_DEBUG_USER_VALUES,
  MF_KEY_REGISTERS,
  MF_KEY_LIVEINS,
  MF_KEY_CALLEE_SAVED_REGISTERS,
  MF_KEY_FRAME_INFO,
  MF_KEY_FIXED_STACK,
  MF_KEY_STACK,
  MF_KEY_ENTRY_VALUES,
  MF_KEY_CALL_SITES,
  MF_KEY_DEBUG_VALUE_SUBSTITUTIONS,
  MF_KEY_CONSTANTS,
  MF_KEY_MACHINE_FUNCTION_INFO,
  MF_KEY_JUMP_TABLE,
  MF_KEY_MACHINE_METADATA_NODES,
  MF_KEY_CALLED_GLOBALS,
  MF_KEY_BODY,
  MF_KEY_UNKNOWN,
} mf_key;

typedef struct {
  char name[sizeof "debugValueSubstitutions"];
  uint32_t property; // the bit of a function's properties that it holds, if any
} mf_key_desc;

extern const mf_key_desc mf_keys[MF_KEY_UNKNOWN];

// LLVM 21 renamed this key, so it dates a file.
#define MF_RETIRED_KEY "hasEHCatchret"

// What llc prints on the distance of a long branch, and cannot read.
#define MF_UNKNOWN_TARGET_FLAG "target-flags(<unknown target flag>)"

// A top-level key with its value, as whole lines.
typedef struct {
  const char *start;
  uint32_t length;
  uint8_t key;
  bool is_untidy; // it is indented, or has comments or blank lines inside
} mf_key_entry;

static inline mf_text mf_entry_text(const mf_key_entry *entry) {
  return (mf_text){entry->start, entry->length};
}

typedef struct {
  mf_text name;
  mf_location location; // of its name
  uint32_t first_entry, entry_count;
  uint32_t size;
} mf_document;

struct mf_module {
  const mf_source *source;
  mf_target_options target;
  mf_embedded ir;
  MF_VECTOR(mf_document) documents;
  MF_VECTOR(mf_key_entry) entries;
  mf_text appendix;      // what Triton puts after the MIR
  bool may_omit_classes; // of virtual registers, as the tests inside a spec do
  // If set, `ir` has only the signatures of the functions, and this brings the rest when someone needs it.
  const mf_embedded *(*load_ir)(void *data);
  // If set, each function is a module of its own, and this finds another one's. NULL if it is not at hand.
  const mf_module *(*find_sibling)(void *data, mf_text name);
  void *loader_data;
};

static inline const mf_embedded *mf_whole_ir(const mf_module *module) {
  return module->load_ir ? module->load_ir(module->loader_data) : &module->ir;
}

// Text that was unescaped or respelt lies outside the source.
static inline bool mf_lies_in(mf_text part, mf_text whole) {
  return (uintptr_t)part.start - (uintptr_t)whole.start <= whole.length;
}

// Fails, with advice, if the source is something that people mistake for AMDGPU MIR.
void mf_refuse_foreign(mf_reporter *reporter, const mf_source *source);
// Likewise for the line of a mistake: text that was pasted with the MIR, or syntax of a later LLVM.
void mf_refuse_foreign_line(mf_reporter *reporter, mf_location place);
void mf_check_embedded_triple(mf_arena *arena, const mf_module *module);

#endif
