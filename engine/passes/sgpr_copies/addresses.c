// Addresses and descriptors that belong in SGPRs, and have moved to VGPRs.
#include "passes/sgpr_copies/repair.h"
#include "target/conventions.h"

// Whether the instruction has a form whose whole address is in VGPRs, and adds no offset from them now.
static mf_opcode vector_address_form(mf_repair *r, mf_inst inst) {
  mf_opcode opcode = mf_opcode_of(r->f, inst);
  mf_opcode form = mf_opcode_map(MF_MAP_getGlobalVaddrOp, opcode);
  if (!form)
    form = mf_opcode_map(MF_MAP_getFlatScratchInstSVfromSS, opcode);
  mf_operand offset = mf_named_operand(r->f, inst, MF_NAMED_vaddr);
  if (!form || mf_opcode_named(form, MF_NAMED_vaddr) < 0 ||
      (offset && MF_CALL(r->run, r->spec.constant, mf_reg_of(r->f, offset)) != mf_from_int(0)))
    return 0;
  return form;
}

void mf_legalize_flat_address(mf_repair *r, mf_inst inst) {
  mf_function *f = r->f;
  mf_operand base = mf_named_operand(f, inst, MF_NAMED_saddr);
  mf_opcode form = mf_in_vector_regs(f, base) ? vector_address_form(r, inst) : 0;
  if (!form)
    return;
  mf_operand offset = mf_named_operand(f, inst, MF_NAMED_vaddr);
  mf_reg zero = mf_reg_of(f, offset);
  if (offset) {
    // Of the two operands, the earlier is where the new form has its address.
    if (offset < base)
      mf_reread(f, offset, mf_read_of(f, base));
    mf_remove_operand(f, inst, mf_index_of(f, offset < base ? base : offset));
  }
  mf_set_opcode(f, inst, form);
  if (zero && !mf_vreg_at(f, zero)->uses.count)
    mf_erase(f, mf_owner_of(f, mf_only_def(f, zero)));
}

// Up to gfx7 a buffer instruction can add a 64-bit address from VGPRs to the base in its descriptor. So the
// base can go there instead, and leave a descriptor that is the same for every lane.

enum {
  DEFAULT_DATA_FORMAT = 0xf000, // in the descriptor's last word
  TRANSLATED_ADDRESS = 1 << 24,
};

static mf_value scalar_constant(mf_function *f, mf_inst inst, mf_class class, int64_t constant) {
  mf_reg reg = mf_new_vreg(f, class);
  MF_BUILD_BEFORE(f, inst, mf_class_bits(class) == 64 ? MF_OP_S_MOV_B64 : MF_OP_S_MOV_B32, mf_def(reg),
                  mf_imm(constant));
  return mf_use(reg);
}

static mf_value take_base(mf_function *f, mf_inst inst, mf_operand descriptor) {
  mf_value base =
      mf_copy_to(f, inst, MF_CLASS_VReg_64, mf_part_of(mf_read_of(f, descriptor), MF_SUBREG_sub0_sub1));
  mf_value no_base = scalar_constant(f, inst, MF_CLASS_SReg_64, 0);
  mf_value no_size = scalar_constant(f, inst, MF_CLASS_SGPR_32, 0);
  mf_value format = scalar_constant(f, inst, MF_CLASS_SGPR_32,
                                    DEFAULT_DATA_FORMAT | (f->subtarget.is_hsa ? TRANSLATED_ADDRESS : 0));
  mf_reg uniform = mf_new_vreg(f, MF_CLASS_SGPR_128);
  MF_BUILD_BEFORE(f, inst, MF_OP_REG_SEQUENCE, mf_def(uniform), no_base, mf_index_value(MF_SUBREG_sub0_sub1),
                  no_size, mf_index_value(MF_SUBREG_sub2), format, mf_index_value(MF_SUBREG_sub3));
  mf_reread(f, descriptor, mf_use(uniform));
  return base;
}

static mf_value join_pair(mf_function *f, mf_inst inst, mf_value low, mf_value high) {
  mf_reg pair = mf_new_vreg(f, MF_CLASS_VReg_64);
  mf_join_words(f, inst, pair, (const mf_value[]){low, high}, 2);
  return mf_use(pair);
}

static void add_base_to_address(mf_function *f, mf_inst inst, mf_operand descriptor, mf_operand address) {
  mf_value base = take_base(f, inst, descriptor);
  mf_value offset = mf_read_of(f, address);
  mf_reg low = mf_new_vreg(f, MF_CLASS_VGPR_32);
  mf_reg high = mf_new_vreg(f, MF_CLASS_VGPR_32);
  mf_reg carry = mf_new_vreg(f, mf_lane_mask_class(f));
  mf_value unused_carry = mf_with_flags(mf_def(mf_new_vreg(f, mf_lane_mask_class(f))), MF_DEAD);
  MF_BUILD_BEFORE(f, inst, MF_OP_V_ADD_CO_U32_e64, mf_def(low), mf_def(carry),
                  mf_part_of(base, MF_SUBREG_sub0), mf_part_of(offset, MF_SUBREG_sub0), mf_imm(0));
  MF_BUILD_BEFORE(f, inst, MF_OP_V_ADDC_U32_e64, mf_def(high), unused_carry, mf_part_of(base, MF_SUBREG_sub1),
                  mf_part_of(offset, MF_SUBREG_sub1), mf_last_use(carry), mf_imm(0));
  mf_reread(f, address, join_pair(f, inst, mf_use(low), mf_use(high)));
}

static void use_base_as_address(mf_function *f, mf_inst inst, mf_operand descriptor, mf_opcode form) {
  mf_value base = take_base(f, inst, descriptor);
  mf_value address = join_pair(f, inst, mf_part_of(base, MF_SUBREG_sub0), mf_part_of(base, MF_SUBREG_sub1));
  mf_insert_operand(f, inst, mf_index_of(f, descriptor), address);
  mf_set_opcode(f, inst, form);
}

// The buffers of a shader have bounds and strides, which only their own descriptors hold.
static bool is_graphics(const mf_function *f) {
  return mf_convention_named(f->calling_convention)->purpose != MF_FOR_COMPUTE;
}

static void move_base_to_address(mf_function *f, mf_inst inst) {
  mf_operand descriptor = mf_named_operand(f, inst, MF_NAMED_srsrc);
  if (!mf_in_vector_regs(f, descriptor) || f->subtarget.generation >= 8 || is_graphics(f))
    return;
  mf_opcode opcode = mf_opcode_of(f, inst);
  mf_operand address = mf_named_operand(f, inst, MF_NAMED_vaddr);
  if (address && mf_opcode_map(MF_MAP_getIfAddr64Inst, opcode))
    add_base_to_address(f, inst, descriptor, address);
  else if (!address && mf_opcode_map(MF_MAP_getAddr64Inst, opcode))
    use_base_as_address(f, inst, descriptor, mf_opcode_map(MF_MAP_getAddr64Inst, opcode));
}

static void loop_over(mf_repair *r, mf_inst inst, const mf_named *names, unsigned count) {
  mf_operand varying[3];
  unsigned found = 0;
  for (unsigned index = 0; index < count; index++) {
    mf_operand operand = mf_named_operand(r->f, inst, names[index]);
    if (mf_in_vector_regs(r->f, operand))
      varying[found++] = operand;
  }
  if (found)
    mf_add_waterfall(r, inst, inst, varying, found);
}

// A descriptor may really differ from lane to lane. A sampler gets a loop inside that of its image.
void mf_legalize_descriptors(mf_repair *r, mf_inst inst) {
  if (mf_named_operand(r->f, inst, MF_NAMED_soffset))
    move_base_to_address(r->f, inst);
  loop_over(r, inst, (const mf_named[]){MF_NAMED_srsrc, MF_NAMED_rsrc, MF_NAMED_soffset}, 3);
  loop_over(r, inst, (const mf_named[]){MF_NAMED_ssamp, MF_NAMED_samp}, 2);
}
