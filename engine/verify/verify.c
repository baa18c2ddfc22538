// Walks the function, and checks what it claims of itself.
#include "ir/mutate.h"
#include "verify/verifier.h"

typedef bool inst_check(const mf_verifier *v);

static void turn_to(mf_verifier *v, mf_inst inst) {
  const mf_inst_data *data = mf_inst_at(v->f, inst);
  v->inst = inst;
  v->opcode = data->opcode;
  v->first_operand = data->first_operand;
  v->operand_count = data->operand_count;
  v->explicit_count = mf_explicit_count(v->f, inst);
}

static bool visit(mf_verifier *v, mf_inst leader, inst_check *check) {
  bool is_shaped = true;
  MF_EACH_MEMBER (inst, v->f, leader) {
    turn_to(v, inst);
    is_shaped &= check(v);
  }
  return is_shaped;
}

static bool visit_debug(mf_verifier *v, mf_place place, inst_check *check) {
  bool is_shaped = true;
  MF_EACH_DEBUG (inst, v->f, place)
    is_shaped &= visit(v, inst, check);
  return is_shaped;
}

// True if every instruction has its shape.
static bool visit_all(mf_verifier *v, inst_check *check) {
  bool is_shaped = true;
  MF_EACH_BLOCK (block, v->f) {
    MF_EACH_INST (inst, v->f, block) {
      is_shaped &= visit_debug(v, mf_before(v->f, inst), check);
      if (!mf_is_unedited(v->f, inst) || mf_inst_at(v->f, inst)->next_member)
        is_shaped &= visit(v, inst, check);
    }
    is_shaped &= visit_debug(v, mf_block_end(block), check);
  }
  return is_shaped;
}

static bool check_opcode_and_operands(const mf_verifier *v) {
  if (!mf_check_inst_shape(v))
    return false;
  mf_check_operands(v);
  mf_check_memory_inst(v);
  if (mf_has_trait(v, MF_IS_isPreISelOpcode)) {
    mf_check_generic_inst(v);
  } else {
    mf_check_standard_inst(v);
    mf_check_fields(v);
    mf_check_sources(v);
    mf_check_encoding(v);
  }
  return true;
}

static bool has_faultless_form(const mf_verifier *v) {
  uint8_t *is_faultless = mf_findings_of_form(v->forms, v->f, v->inst);
  if (!*is_faultless) {
    mf_verifier silent = *v;
    silent.collected = &(mf_inst_faults){0};
    check_opcode_and_operands(&silent);
    *is_faultless = !silent.collected->count;
  }
  return *is_faultless;
}

static bool check_inst(const mf_verifier *v) {
  if (!has_faultless_form(v) && !check_opcode_and_operands(v))
    return false;
  mf_check_memory_operands(v);
  return true;
}

static void check_ssa(const mf_verifier *v) {
  const mf_function *f = v->f;
  for (mf_reg vreg = MF_FIRST_VREG; vreg < MF_FIRST_VREG + f->vregs.count; vreg++)
    MF_EACH_DEF (def, f, vreg) {
      mf_inst inst = mf_operand_at(f, def)->inst;
      if (def != mf_vreg_at(f, vreg)->defs.first)
        mf_fault_at(v, MF_ERROR, inst, "%s is defined again, but the function says isSSA",
                    mf_shown_reg(v, vreg));
      else if (mf_value_of(f, def)->subreg)
        mf_fault_at(v, MF_ERROR, inst, "only part of %s is defined, but the function says isSSA",
                    mf_shown_reg(v, vreg));
    }
}

static mf_verifier start(mf_function *f, mf_reporter *reporter) {
  return (mf_verifier){
      .f = f, .subtarget = &f->subtarget, .arena = mf_arena_child(f->arena), .reporter = reporter};
}

// The reader keeps one sample instruction of each shape. These stand for all, if each virtual register has a
// class.
static bool are_samples_shaped(mf_verifier v) {
  mf_reporter unheard = {.escape = v.reporter->escape};
  v.reporter = &unheard;
  bool is_shaped = v.have_all_classes = v.f->was_read_with_classes;
  // The samples lie far apart, so their cache misses are made to overlap.
  MF_EACH_ITEM (sample, v.f->samples) {
    const mf_inst_data *data = mf_inst_at(v.f, *sample);
    __builtin_prefetch(mf_operand_at(v.f, data->first_operand));
    __builtin_prefetch(mf_operand_at(v.f, data->first_operand) + data->operand_count);
    __builtin_prefetch(&mf_operand_descs[mf_opcode_info_of(data->opcode)->first_operand]);
  }
  for (uint32_t n = 0; is_shaped && n < v.f->samples.count; n++) {
    turn_to(&v, v.f->samples.items[n]);
    is_shaped = mf_check_inst_shape(&v);
  }
  mf_reporter_clear(&unheard);
  return is_shaped;
}

void mf_check_shape(mf_function *f) {
  mf_verifier v = start(f, f->reporter);
  if (!are_samples_shaped(v))
    visit_all(&v, mf_check_inst_shape);
  mf_arena_free(v.arena);
}

static void check_whole(const mf_verifier *v) {
  mf_check_control_flow(v);
  mf_check_phis(v);
  mf_check_call_frames(v);
  if (v->f->properties & MF_SSA)
    check_ssa(v);
  if (v->f->properties & MF_TRACKS_LIVENESS) {
    mf_check_physical_liveness(v);
    mf_check_virtual_liveness(v);
  }
}

static void verify(mf_function *f, mf_reporter *reporter, mf_severity mildest) {
  mf_verifier v = start(f, reporter);
  v.mildest = mildest;
  v.forms = &(mf_form_cache){.arena = v.arena};
  // With these a function declares that it is broken, and llc lets it be.
  if (f->properties & (MF_FAILED_ISEL | MF_FAILS_VERIFICATION))
    visit_all(&v, mf_check_inst_shape);
  else if (visit_all(&v, check_inst) && f->first_block)
    check_whole(&v);
  mf_arena_free(v.arena);
}

void mf_verify(mf_function *f) { verify(f, f->reporter, MF_WARNING); }
void mf_verify_again(mf_function *f) { verify(f, f->reporter, MF_ERROR); }

bool mf_is_valid(mf_function *f) {
  mf_reporter faults = {0};
  verify(f, &faults, MF_ERROR);
  bool is_valid = !faults.errors;
  mf_reporter_clear(&faults);
  return is_valid;
}

mf_inst_faults mf_faults_in_inst(mf_function *f, mf_inst inst) {
  mf_inst_faults faults = {0};
  mf_verifier v = {.f = f, .subtarget = &f->subtarget, .arena = f->arena, .collected = &faults};
  turn_to(&v, inst);
  check_opcode_and_operands(&v);
  return faults;
}

const char *mf_fault_in_inst(mf_function *f, mf_form_cache *cache, mf_inst inst) {
  uint8_t *is_faultless = mf_findings_of_form(cache, f, inst);
  mf_inst_faults faults = *is_faultless ? (mf_inst_faults){0} : mf_faults_in_inst(f, inst);
  *is_faultless = !faults.count;
  MF_EACH_ITEM (fault, faults)
    if (fault->severity == MF_ERROR)
      return fault->message;
  return NULL;
}
