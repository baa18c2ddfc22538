// A block is walked once. When an instruction does not allow the mode that is in force, a switch goes into
// one of the gaps since the last instruction that cared: where helper lanes run least, and $scc is not live.
#include "passes/wqm/switches.h"

#include "analysis/values.h"
#include "ir/mutate.h"

#define PARAMETERS(X)                                                                                        \
  X(allowed, "def(inst): flags")                                                                             \
  X(allowed_beneath, "def(inst): flags")                                                                     \
  X(later, "def(inst): flags")                                                                               \
  X(starts_in, "def(block): flags")                                                                          \
  X(ends_in, "def(block): flags")                                                                            \
  X(acts_without_lanes, "def(inst): bool")                                                                   \
  X(mask_class, "class")                                                                                     \
  X(to_exact, "action(place, reg)")                                                                          \
  X(to_wqm, "action(place, reg)")                                                                            \
  X(enter_strict, "action(place, flags, reg)")                                                               \
  X(leave_strict, "action(place, flags, reg)")                                                               \
  X(shelter_scc, "action(place)")                                                                            \
  X(runs_in, "action(inst, flags, reg)")

// A gap is a place where a switch may go. They are numbered along the block, and these are the ones from
// `first` to `last`, both included.
typedef struct {
  uint32_t first, last;
} window;

// A set of the spec's modes.
typedef mf_datum modes;

typedef struct {
  mf_run *run;
  mf_function *f;
  MF_ARGUMENTS(PARAMETERS) spec;
  modes exact, wqm, strict_wqm, strict;

  mf_block block;
  mf_ids gaps;             // the instruction after each; none at the block's end
  modes base;              // exact or wqm, whether or not a strict mode lies over it
  modes overlay;           // that strict mode, or none
  mf_reg base_mask;        // under a strict mode, the mask to go back to
  mf_reg wqm_mask;         // in an exact stretch, the mask to go back to, if it cannot be computed again
  uint32_t last_switch;    // the instructions before this gap have been told their mode
  uint32_t base_free_from; // from this gap on, no instruction has cared about the base
  uint32_t all_free_from;  // nor about a strict mode
} placer;

static modes current_mode(const placer *p) { return p->overlay ? p->overlay : p->base; }

// Only the entry block runs with all lanes on, so that a mask of whole quads can be computed from $exec.
static bool can_recompute_wqm(const placer *p) { return p->block == p->f->first_block; }

static mf_reg new_mask(const placer *p) { return mf_new_vreg(p->f, (mf_class)p->spec.mask_class); }

// Gaps

static void collect_gaps(placer *p) {
  const mf_function *f = p->f;
  mf_arena *arena = mf_run_arena(p->run);
  p->gaps.count = 0;
  for (mf_inst inst = mf_after_phis(f, p->block).before; inst; inst = mf_inst_at(f, inst)->next)
    MF_PUSH(arena, p->gaps, inst);
  MF_PUSH(arena, p->gaps, 0);
}

static mf_place place_of(const placer *p, uint32_t gap) { return (mf_place){p->block, p->gaps.items[gap]}; }

static bool scc_is_live(const placer *p, uint32_t gap) {
  return mf_is_live(p->f, mf_use(MF_REG_SCC), place_of(p, gap));
}

// Of the instruction after the gap.
static bool next_writes(const placer *p, uint32_t gap, mf_reg reg) {
  mf_value asked = mf_use(reg);
  MF_EACH_MEMBER (member, p->f, p->gaps.items[gap])
    MF_EACH_OPERAND (operand, p->f, member)
      if (mf_has_flag(p->f, operand, MF_DEF) && mf_values_overlap(p->f, mf_value_of(p->f, operand), &asked) &&
          !mf_is_pin(p->f, operand))
        return true;
  return false;
}

// Steps back over one value of $scc after another. If the window has no free gap, as far as that goes.
static uint32_t latest_free_gap(const placer *p, window w) {
  uint32_t best = w.last;
  bool is_taken = scc_is_live(p, best);
  for (uint32_t index = w.last; index > w.first && is_taken; index--)
    if (next_writes(p, index - 1, MF_REG_SCC)) {
      best = index - 1;
      is_taken = scc_is_live(p, best);
    }
  return best;
}

// The same forwards, but never to the block's end, which may lie behind its branches.
static uint32_t earliest_free_gap(const placer *p, window w) {
  uint32_t best = w.first;
  bool is_taken = scc_is_live(p, best);
  for (uint32_t index = w.first + 1; index <= w.last && p->gaps.items[index] && is_taken; index++) {
    is_taken = scc_is_live(p, index);
    if (!is_taken || next_writes(p, index - 1, MF_REG_SCC))
      best = index;
  }
  return best;
}

static bool any_acts_without_lanes(const placer *p, window w) {
  for (uint32_t index = w.first; index < w.last; index++)
    if (MF_CALL(p->run, p->spec.acts_without_lanes, p->gaps.items[index]))
      return true;
  return false;
}

// Helper lanes cost time, so they come on late and go off early. But between two stretches of whole quad mode
// there may be no live lane at all, and what would act all the same is kept out of there.
static bool prefers_late(const placer *p, window w, modes allowed, bool returns_to_wqm) {
  if (p->base == p->exact && allowed == p->wqm)
    return !any_acts_without_lanes(p, w);
  if (p->base == p->wqm && allowed == p->exact)
    return returns_to_wqm && any_acts_without_lanes(p, w);
  return allowed == p->wqm;
}

static bool may_write_scc(const placer *p, modes allowed) {
  return allowed & p->strict || current_mode(p) == p->wqm || (allowed & p->wqm && can_recompute_wqm(p));
}

// Switches

static void announce_modes(placer *p, uint32_t up_to) {
  for (; p->last_switch < up_to; p->last_switch++)
    MF_CALL(p->run, p->spec.runs_in, p->gaps.items[p->last_switch], current_mode(p), p->base_mask);
}

// Chooses a gap, and makes it fit to hold a switch.
static mf_place open_gap(placer *p, window w, bool late, bool writes_scc) {
  uint32_t index = late ? w.last : w.first;
  if (writes_scc) {
    index = late ? latest_free_gap(p, w) : earliest_free_gap(p, w);
    // A write of $exec would undo the switch.
    while (index < w.last && next_writes(p, index, MF_REG_EXEC))
      index++;
  }
  announce_modes(p, index);

  mf_place place = place_of(p, index);
  if (!writes_scc || !scc_is_live(p, index))
    return place;
  MF_CALL(p->run, p->spec.shelter_scc, mf_from_place(place));
  return mf_before(p->f, mf_inst_before(p->f, place));
}

static void insert_switch(placer *p, mf_place place, modes allowed, bool returns_to_wqm) {
  mf_datum here = mf_from_place(place);
  if (p->overlay)
    MF_CALL(p->run, p->spec.leave_strict, here, p->overlay, p->base_mask);
  p->overlay = allowed & p->strict;
  p->base_mask = p->overlay ? new_mask(p) : 0;

  if (p->overlay) {
    MF_CALL(p->run, p->spec.enter_strict, here, p->overlay, p->base_mask);
  } else if (allowed == p->exact && p->base == p->wqm) {
    p->wqm_mask = returns_to_wqm && !can_recompute_wqm(p) ? new_mask(p) : 0;
    MF_CALL(p->run, p->spec.to_exact, here, p->wqm_mask);
    p->base = p->exact;
  } else if (allowed == p->wqm && p->base == p->exact) {
    MF_CALL(p->run, p->spec.to_wqm, here, p->wqm_mask);
    p->base = p->wqm;
  }
}

// Sees to it that one of the allowed modes is in force at the gap.
static void require(placer *p, uint32_t index, modes allowed) {
  if (allowed & current_mode(p))
    return;
  uint32_t first = (allowed | p->overlay) & p->strict ? p->all_free_from : p->base_free_from;
  window w = {first > p->last_switch ? first : p->last_switch, index};
  mf_inst inst = p->gaps.items[index];
  bool returns_to_wqm = inst && MF_CALL(p->run, p->spec.later, inst) & p->wqm;
  bool late = prefers_late(p, w, allowed, returns_to_wqm);
  insert_switch(p, open_gap(p, w, late, may_write_scc(p, allowed)), allowed, returns_to_wqm);
}

static void place_in_block(placer *p, mf_block block) {
  p->block = block;
  p->base = MF_CALL(p->run, p->spec.starts_in, block);
  p->wqm_mask = p->last_switch = p->base_free_from = p->all_free_from = 0;
  collect_gaps(p);

  uint32_t end = p->gaps.count - 1;
  modes either_base = p->exact | p->wqm;
  for (uint32_t index = 0; index < end; index++) {
    modes allowed = MF_CALL(p->run, p->spec.allowed, p->gaps.items[index]);
    if (allowed == p->strict_wqm &&
        !(MF_CALL(p->run, p->spec.allowed_beneath, p->gaps.items[index]) & p->base))
      require(p, index, p->wqm);
    require(p, index, allowed);
    if ((allowed & either_base) != either_base)
      p->base_free_from = index + 1;
    if (allowed != (either_base | p->strict))
      p->all_free_from = index + 1;
  }
  require(p, end, MF_CALL(p->run, p->spec.ends_in, block));
  announce_modes(p, end);
}

static mf_datum place_switches(mf_run *run, const mf_datum *arguments) {
  placer p = {
      .run = run,
      .f = mf_run_function(run),
      .exact = mf_run_flag(run, "exact"),
      .wqm = mf_run_flag(run, "wqm"),
      .strict_wqm = mf_run_flag(run, "strict_wqm"),
      .strict = mf_run_flag(run, "strict_wqm") | mf_run_flag(run, "strict_wwm"),
  };
  memcpy(&p.spec, arguments, sizeof p.spec);
  MF_EACH_BLOCK (block, p.f)
    place_in_block(&p, block);
  return 0;
}

const mf_extern mf_wqm_externs[] = {
    {"place_switches", MF_SIGNATURE(PARAMETERS), place_switches},
    {0},
};
