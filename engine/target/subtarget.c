// A processor with its features switched on and off.
#include "support/scan.h"
#include "target/suggest.h"
#include "target/target.h"

static const uint64_t *implied_by(uint32_t feature) {
  return mf_feature_sets + ((size_t)feature * MF_FEATURE_WORDS);
}

static void enable(mf_subtarget *subtarget, uint32_t feature) {
  for (unsigned word = 0; word < MF_FEATURE_WORDS; word++)
    subtarget->features[word] |= implied_by(feature)[word];
}

// Whatever implies the feature goes with it.
static void disable(mf_subtarget *subtarget, uint32_t feature) {
  for (uint32_t other = 1; other < MF_FEATURE_COUNT; other++)
    if (mf_bit(implied_by(other), feature))
      mf_bit_clear(subtarget->features, other);
}

static uint8_t generation_of(const mf_subtarget *subtarget) {
  static const uint16_t generations[] = {MF_FEATURE_southern_islands,
                                         MF_FEATURE_sea_islands,
                                         MF_FEATURE_volcanic_islands,
                                         MF_FEATURE_gfx9,
                                         MF_FEATURE_gfx10,
                                         MF_FEATURE_gfx11,
                                         MF_FEATURE_gfx12};
  for (unsigned at = MF_COUNT(generations); at--;)
    if (mf_has_feature(subtarget, generations[at]))
      return 6 + at;
  return subtarget->is_hsa ? 7 : 6;
}

static uint16_t find_processor(mf_text cpu, mf_reporter *reporter, mf_location location) {
  uint16_t processor = mf_target_find(MF_NAMES_PROCESSOR, cpu);
  if (processor)
    return processor;
  mf_suggestion suggestion = {.typed = cpu};
  mf_suggest_target_names(&suggestion, MF_NAMES_PROCESSOR);
  if (suggestion.best.length)
    mf_fail(reporter, location, "unknown processor '%.*s'; did you mean '%.*s'?", MF_TEXT_ARGS(cpu),
            MF_TEXT_ARGS(suggestion.best));
  mf_fail(reporter, location, "unknown processor '%.*s'", MF_TEXT_ARGS(cpu));
}

static void set_wave_size(mf_subtarget *subtarget, uint8_t size) {
  subtarget->wave_size = size;
  mf_bit_clear(subtarget->features, size == 32 ? MF_FEATURE_wavefrontsize64 : MF_FEATURE_wavefrontsize32);
  mf_bit_set(subtarget->features, size == 32 ? MF_FEATURE_wavefrontsize32 : MF_FEATURE_wavefrontsize64);
}

// One of "+xnack", "xnack" and "-xnack". The last word on the wave size wins.
static void apply(mf_subtarget *subtarget, mf_text setting, mf_reporter *reporter) {
  bool is_off = setting.start[0] == '-';
  bool has_sign = is_off || setting.start[0] == '+';
  mf_text name = {setting.start + has_sign, setting.length - has_sign};
  uint32_t feature = mf_target_find(MF_NAMES_FEATURE, name);
  if (feature == MF_FEATURE_xnack)
    subtarget->may_replay = !is_off && mf_has_feature(subtarget, MF_FEATURE_xnack_support);
  if (!feature)
    mf_report(reporter, MF_WARNING, MF_NOWHERE, "ignoring unknown feature '%.*s'", MF_TEXT_ARGS(name));
  else if (is_off)
    disable(subtarget, feature);
  else if (feature == MF_FEATURE_wavefrontsize32 || feature == MF_FEATURE_wavefrontsize64)
    set_wave_size(subtarget, feature == MF_FEATURE_wavefrontsize32 ? 32 : 64);
  else
    enable(subtarget, feature);
}

static void enable_defaults(mf_subtarget *subtarget) {
  enable(subtarget, MF_FEATURE_COUNT + subtarget->processor);
  enable(subtarget, MF_FEATURE_promote_alloca);
  enable(subtarget, MF_FEATURE_load_store_opt);
  enable(subtarget, MF_FEATURE_enable_ds128);
  enable(subtarget, MF_FEATURE_enable_prt_strict_null);
  subtarget->generation = generation_of(subtarget);
  subtarget->may_replay = mf_has_feature(subtarget, MF_FEATURE_xnack_support);
  if (subtarget->is_hsa) {
    enable(subtarget, MF_FEATURE_unaligned_access_mode);
    enable(subtarget, MF_FEATURE_trap_handler);
  }
  if ((subtarget->is_hsa || subtarget->generation >= 8) &&
      mf_has_feature(subtarget, MF_FEATURE_flat_address_space))
    enable(subtarget, MF_FEATURE_flat_for_global);
}

// llc picks an encoding by these features, whatever the processor is called (pseudoToMCOpcode).
static bool encodes_like(const mf_subtarget *subtarget, uint32_t processor) {
  static const uint16_t deciding[] = {
      MF_FEATURE_gcn3_encoding, MF_FEATURE_unpacked_d16_vmem, MF_FEATURE_gfx9_insts,
      MF_FEATURE_gfx90a_insts,  MF_FEATURE_gfx940_insts,      MF_FEATURE_gfx10_insts,
      MF_FEATURE_gfx11_insts,   MF_FEATURE_gfx12_insts,       MF_FEATURE_gfx1250_insts};
  for (size_t at = 0; at < MF_COUNT(deciding); at++)
    if (mf_has_feature(subtarget, deciding[at]) != mf_bit(mf_features_of(processor), deciding[at]))
      return false;
  return true;
}

static uint8_t family_of(const mf_subtarget *subtarget) {
  if (!encodes_like(subtarget, subtarget->processor))
    for (uint32_t other = 1; other < mf_target_count(MF_NAMES_PROCESSOR); other++)
      if (encodes_like(subtarget, other))
        return mf_processor_infos[other].family;
  return mf_processor_of(subtarget)->family;
}

mf_subtarget mf_subtarget_make(mf_text triple, mf_text cpu, mf_text features, mf_reporter *reporter,
                               mf_location location) {
  mf_subtarget subtarget = {.is_hsa = mf_text_find(triple, "-amdhsa")};
  // As in a triple, "unknown" means none in particular.
  if (cpu.length && !mf_text_is(cpu, "unknown"))
    subtarget.processor = find_processor(cpu, reporter, location);
  else
    subtarget.processor = subtarget.is_hsa ? MF_PROCESSOR_generic_hsa : MF_PROCESSOR_generic;
  enable_defaults(&subtarget);
  for (mf_text setting; mf_take_part(&features, ",", &setting);)
    if (setting.length)
      apply(&subtarget, setting, reporter);
  if (generation_of(&subtarget) > subtarget.generation)
    subtarget.generation = generation_of(&subtarget);
  bool is_wave64 = mf_has_feature(&subtarget, MF_FEATURE_wavefrontsize64) ||
                   (subtarget.generation < 10 && !mf_has_feature(&subtarget, MF_FEATURE_wavefrontsize32));
  set_wave_size(&subtarget, is_wave64 ? 64 : 32);
  subtarget.mode = mf_processor_of(&subtarget)->modes[is_wave64];
  subtarget.family = family_of(&subtarget);
  return subtarget;
}
