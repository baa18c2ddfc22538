#include "target/limits.h"

enum { MAX_WORK_GROUP_SIZE = 1024, TRAP_HANDLER_SGPRS = 16, AGPR_COUNT = 256, AGPR_GRANULE = 4 };

static unsigned lesser(unsigned a, unsigned b) { return a < b ? a : b; }
static unsigned greater(unsigned a, unsigned b) { return a > b ? a : b; }
static unsigned divide_up(unsigned a, unsigned b) { return (a / b) + (a % b != 0); }
static unsigned round_down(unsigned number, unsigned step) { return number / step * step; }

static mf_register_supply vgpr_supply(const mf_subtarget *subtarget, unsigned block) {
  enum { MOST_BLOCKS = 8 };
  mf_register_supply supply = mf_processor_of(subtarget)->vgprs[subtarget->wave_size == 64];
  if (block) {
    supply.granule = block;
    supply.addressable = MOST_BLOCKS * block;
  }
  return supply;
}

static bool shares_vector_file(const mf_subtarget *subtarget) {
  return mf_has_feature(subtarget, MF_FEATURE_gfx90a_insts);
}

// Occupancy

unsigned mf_hidden_sgprs(const mf_subtarget *subtarget) {
  if (subtarget->generation >= 10 || !mf_has_feature(subtarget, MF_FEATURE_flat_address_space))
    return 2;
  return subtarget->generation >= 8 ? 6 : 4;
}

unsigned mf_waves_with_sgprs(const mf_subtarget *subtarget, unsigned sgprs) {
  // The most SGPRs at which ten waves fit, then nine, and so on.
  static const uint8_t before_gfx8[] = {48, 56, 64, 72, 80, 0};
  static const uint8_t before_gfx10[] = {80, 88, 100, 0};
  unsigned most = mf_processor_of(subtarget)->max_waves;
  if (subtarget->generation >= 10)
    return most;
  unsigned waves = 10;
  for (const uint8_t *step = subtarget->generation < 8 ? before_gfx8 : before_gfx10; *step && sgprs > *step;
       step++)
    waves--;
  return lesser(waves, most);
}

unsigned mf_waves_with_vgprs(const mf_subtarget *subtarget, unsigned vgprs, unsigned block) {
  mf_register_supply supply = vgpr_supply(subtarget, block);
  unsigned granules = greater(divide_up(vgprs, supply.granule), 1);
  return lesser(greater(supply.total / supply.granule / granules, 1), mf_processor_of(subtarget)->max_waves);
}

static unsigned sgprs_for_waves(const mf_subtarget *subtarget, unsigned waves) {
  // From gfx8 on, the hidden SGPRs may lie beyond those that have a number.
  enum { GFX8_SGPRS = 112, GFX10_SGPRS = 108 };
  mf_register_supply supply = mf_processor_of(subtarget)->sgprs;
  if (subtarget->generation >= 10)
    return GFX10_SGPRS;
  unsigned share = supply.total / greater(waves, 1);
  if (mf_has_feature(subtarget, MF_FEATURE_trap_handler))
    share -= lesser(share, TRAP_HANDLER_SGPRS);
  return lesser(round_down(share, supply.granule),
                subtarget->generation >= 8 ? GFX8_SGPRS : supply.addressable);
}

unsigned mf_vgprs_for_waves(const mf_subtarget *subtarget, unsigned waves, unsigned block) {
  mf_register_supply supply = vgpr_supply(subtarget, block);
  return lesser(round_down(supply.total / greater(waves, 1), supply.granule), supply.addressable);
}

// From gfx10 on, a work-group runs on a pair of compute units unless it asks for one.
static bool uses_paired_units(const mf_subtarget *subtarget) {
  return subtarget->generation >= 10 && !mf_has_feature(subtarget, MF_FEATURE_cumode);
}

static unsigned simds_per_group(const mf_subtarget *subtarget) {
  bool is_half = subtarget->generation >= 10 && !uses_paired_units(subtarget) &&
                 !mf_has_feature(subtarget, MF_FEATURE_gfx1250_insts);
  return is_half ? 2 : 4;
}

// How many work-groups of so many waves run at once.
static unsigned groups_that_fit(const mf_subtarget *subtarget, unsigned lds_bytes, unsigned waves) {
  enum { BARRIERS = 16, LEAST_LDS_BYTES = 32768 };
  const mf_processor_info *processor = mf_processor_of(subtarget);
  unsigned units = uses_paired_units(subtarget) ? 2 : 1;
  unsigned by_slots = processor->max_waves * simds_per_group(subtarget) / waves;
  unsigned by_lds = units * greater(processor->lds_bytes, LEAST_LDS_BYTES) / greater(lds_bytes, 1);
  // A group of one wave needs no barrier.
  return lesser(waves == 1 ? by_slots : lesser(by_slots, units * BARRIERS), by_lds);
}

// llc reports this figure, so it is estimated in the same way: from the two ends of the range of sizes.
unsigned mf_waves_with_lds(const mf_subtarget *subtarget, unsigned lds_bytes, mf_bounds work_group_size) {
  unsigned simds = simds_per_group(subtarget);
  unsigned smallest = divide_up(work_group_size.least, subtarget->wave_size);
  unsigned largest = divide_up(work_group_size.most, subtarget->wave_size);
  unsigned small_groups = groups_that_fit(subtarget, lds_bytes, smallest);
  unsigned waves = largest * groups_that_fit(subtarget, lds_bytes, largest);
  // The small groups may grow into the slots that they leave free.
  if (waves < smallest * small_groups)
    waves = small_groups * lesser(largest, mf_processor_of(subtarget)->max_waves * simds / small_groups);
  return greater(divide_up(waves, simds), 1);
}

// Limits. A request that cannot be met is ignored, as in LLVM.

mf_bounds mf_work_group_size_of(const mf_subtarget *subtarget, const mf_requests *requests) {
  mf_bounds asked = requests->work_group_size;
  if (asked.least && asked.least <= asked.most && asked.most <= MAX_WORK_GROUP_SIZE)
    return asked;
  return (mf_bounds){1, requests->is_graphics_shader ? subtarget->wave_size : MAX_WORK_GROUP_SIZE};
}

static mf_bounds waves_of(const mf_subtarget *subtarget, const mf_requests *requests) {
  mf_bounds size = mf_work_group_size_of(subtarget, requests);
  unsigned slots = mf_processor_of(subtarget)->max_waves;
  unsigned most = mf_waves_with_lds(subtarget, requests->lds_bytes, size);
  unsigned least =
      lesser(divide_up(divide_up(size.most, subtarget->wave_size), simds_per_group(subtarget)), most);
  mf_bounds asked = {requests->waves.least, requests->waves.most ? requests->waves.most : slots};
  if (asked.least < least || asked.least > lesser(most, asked.most) || asked.most > slots)
    return (mf_bounds){least, most};
  return (mf_bounds){asked.least, lesser(asked.most, most)};
}

// A function gets at least the registers that keep out more waves than it wants.
static unsigned sgpr_floor(const mf_subtarget *subtarget, unsigned most_waves) {
  const mf_processor_info *processor = mf_processor_of(subtarget);
  if (subtarget->generation >= 10 || most_waves >= processor->max_waves)
    return 0;
  return lesser(sgprs_for_waves(subtarget, most_waves + 1) + 1, processor->sgprs.addressable);
}

static unsigned vgpr_floor(const mf_subtarget *subtarget, unsigned most_waves, unsigned block) {
  mf_register_supply supply = vgpr_supply(subtarget, block);
  unsigned waves = greater(most_waves, mf_waves_with_vgprs(subtarget, supply.addressable, block));
  unsigned share = round_down(supply.total / waves, supply.granule);
  if (share == mf_vgprs_for_waves(subtarget, mf_processor_of(subtarget)->max_waves, block))
    return 0;
  return 1 + lesser(share - supply.granule, round_down(supply.total / (waves + 1), supply.granule));
}

static unsigned sgpr_limit(const mf_subtarget *subtarget, unsigned asked, mf_bounds waves) {
  unsigned addressable = mf_processor_of(subtarget)->sgprs.addressable;
  unsigned all = sgprs_for_waves(subtarget, waves.least);
  if (mf_has_feature(subtarget, MF_FEATURE_sgpr_init_bug))
    all = addressable;
  else if (asked > mf_hidden_sgprs(subtarget) && asked >= sgpr_floor(subtarget, waves.most) && asked < all)
    all = asked;
  return lesser(all - mf_hidden_sgprs(subtarget), addressable);
}

static unsigned vector_limit(const mf_subtarget *subtarget, unsigned asked, mf_bounds waves, unsigned block) {
  unsigned all = mf_vgprs_for_waves(subtarget, waves.least, block);
  if (!asked)
    return all;
  unsigned wanted = lesser(asked, all) * (shares_vector_file(subtarget) ? 2 : 1);
  return lesser(greater(wanted, vgpr_floor(subtarget, waves.most, block)), all);
}

static void share_vector_file(mf_limits *limits, const mf_requests *requests) {
  unsigned all = limits->vgprs;
  mf_bounds agprs = {all / 2, all / 2};
  if (requests->allots_agprs) {
    agprs.least = divide_up(lesser(requests->agprs.least, AGPR_COUNT), AGPR_GRANULE) * AGPR_GRANULE;
    agprs.most = greater(agprs.least, requests->agprs.most);
  }
  limits->vgprs = lesser(all - lesser(agprs.least, all), AGPR_COUNT);
  limits->agprs = lesser(lesser(all - limits->vgprs, agprs.most), AGPR_COUNT);
}

mf_limits mf_limits_of(const mf_subtarget *subtarget, const mf_requests *requests) {
  mf_limits limits = {.waves = waves_of(subtarget, requests)};
  if (!shares_vector_file(subtarget) && (requests->vgpr_block == 16 || requests->vgpr_block == 32))
    limits.vgpr_block = requests->vgpr_block;
  limits.sgprs = sgpr_limit(subtarget, requests->sgprs, limits.waves);
  limits.vgprs = vector_limit(subtarget, requests->vgprs, limits.waves, limits.vgpr_block);
  if (shares_vector_file(subtarget))
    share_vector_file(&limits, requests);
  else if (mf_has_feature(subtarget, MF_FEATURE_mai_insts))
    limits.agprs = limits.vgprs;
  return limits;
}

// Reserved registers

static void add_units(uint64_t *units, unsigned first, unsigned end) {
  for (unsigned count; first < end; first += count) {
    count = lesser(end - first, 64 - (first % 64));
    units[first / 64] |= UINT64_MAX >> (64 - count) << first % 64;
  }
}

void mf_add_reg_units(uint64_t *units, mf_reg reg) {
  add_units(units, mf_reg_infos[reg].first_unit, mf_reg_infos[reg].first_unit + mf_reg_infos[reg].unit_count);
}

// The registers of a file after the first `kept`.
static void add_rest_of_file(uint64_t *units, mf_class file, unsigned kept) {
  mf_reg_run run = mf_class_runs[mf_class_infos[file].first_run];
  add_units(units, mf_reg_infos[run.first].first_unit + (2 * kept), mf_reg_infos[run.last].first_unit + 2);
}

void mf_add_reserved_units(uint64_t *units, const mf_limits *limits) {
  static const uint16_t special[] = {MF_REG_MODE,
                                     MF_REG_EXEC,
                                     MF_REG_FLAT_SCR,
                                     MF_REG_M0,
                                     MF_REG_SRC_VCCZ,
                                     MF_REG_SRC_EXECZ,
                                     MF_REG_SRC_SCC,
                                     MF_REG_SRC_SHARED_BASE,
                                     MF_REG_SRC_SHARED_LIMIT,
                                     MF_REG_SRC_PRIVATE_BASE,
                                     MF_REG_SRC_PRIVATE_LIMIT,
                                     MF_REG_SRC_FLAT_SCRATCH_BASE,
                                     MF_REG_ASYNCCNT,
                                     MF_REG_TENSORCNT,
                                     MF_REG_SRC_POPS_EXITING_WAVE_ID,
                                     MF_REG_XNACK_MASK,
                                     MF_REG_LDS_DIRECT,
                                     MF_REG_TBA,
                                     MF_REG_TMA,
                                     MF_REG_SGPR_NULL64};
  for (size_t at = 0; at < MF_COUNT(special); at++)
    mf_add_reg_units(units, special[at]);
  add_rest_of_file(units, MF_CLASS_TTMP_32, 0);
  add_rest_of_file(units, MF_CLASS_SGPR_32, limits->sgprs);
  add_rest_of_file(units, MF_CLASS_VGPR_32, limits->vgprs);
  add_rest_of_file(units, MF_CLASS_AGPR_32, limits->agprs);
}
