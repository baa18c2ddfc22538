// The values that llc takes for a key that is missing, and so leaves out under -simplify-mir.
#include "mir/printer.h"
#include "mir/spell.h"

static const struct {
  mf_word key, value;
} unusual_defaults[] = {
    {"maxCallFrameSize", "4294967295"},
    {"type", "default"},
    {"stack-id", "default"},
    {"callee-saved-restored", "true"},
    {"dynLDSAlign", "1"},
    {"scratchRSrcReg", "'$private_rsrc_reg'"},
    {"frameOffsetReg", "'$fp_reg'"},
    {"stackPtrOffsetReg", "'$sp_reg'"},
    {"returnsVoid", "true"},
    {"maxMemoryClusterDWords", "8"},
    {"ieee", "true"},
    {"dx10-clamp", "true"},
    {"fp32-input-denormals", "true"},
    {"fp32-output-denormals", "true"},
    {"fp64-fp16-input-denormals", "true"},
    {"fp64-fp16-output-denormals", "true"},
};

// To leave out one of these is an error, or means something else than any value.
static const mf_word kept_keys[] = {
    "name", "id", "size", "local-offset", "hasFakeUses", "calleeSavedRegisters", "machineFunctionInfo", ""};
static const mf_word kept_whole[] = {"callSites", "calledGlobals", "debugValueSubstitutions", "argumentInfo",
                                     ""};

static bool is_default(const mf_yaml *node) {
  for (unsigned index = 0; index < MF_COUNT(unusual_defaults); index++)
    if (mf_text_is(node->key, unusual_defaults[index].key))
      return mf_text_is(node->value, unusual_defaults[index].value);
  return mf_text_is(node->value, "false") || mf_text_is(node->value, "0");
}

void mf_drop_defaults(mf_yaml *node) {
  if (node->size > 1 && mf_find_word(kept_whole, node->key) >= 0)
    return;
  bool is_empty = true;
  MF_EACH_CHILD (child, node) {
    mf_drop_defaults(child);
    is_empty &= child->is_dropped;
  }
  bool may_go = node->key.length && mf_find_word(kept_keys, node->key) < 0;
  node->is_dropped |= node->style == MF_YAML_SCALAR
                          ? mf_text_is(node->value, "''") || (may_go && is_default(node))
                          : may_go && is_empty;
}
