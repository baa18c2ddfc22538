// Loads, stores and image instructions, and their memory operands.
#include "mir/memory.h"
#include "ir/assembly.h"
#include "support/scan.h"
#include "verify/verifier.h"

static unsigned dwords_at(const mf_verifier *v, unsigned index) {
  return mf_class_bits(mf_opcode_operand_class(v->subtarget, v->opcode, index)) / 32;
}

// Taking memory operands apart costs more than all other checks, so the text is searched first.
static void check_accesses(const mf_verifier *v, mf_trait trait, unsigned flag, const char *word) {
  mf_text text = mf_names_text(&v->f->spellings, mf_inst_at(v->f, v->inst)->accesses);
  if (mf_has_trait(v, trait) || !mf_text_find(text, word))
    return;
  mf_accesses accesses = mf_accesses_of(v->f, v->inst);
  for (uint32_t at = 0; at < accesses.count; at++)
    if (accesses.items[at].flags & flag)
      mf_fault(v, "%s does not %sas its memory operand says", mf_shown_opcode(v->opcode), word);
}

static void check_image_result(const mf_verifier *v) {
  unsigned result = mf_index_named(v, MF_NAMED_vdata);
  if (mf_has_trait(v, MF_IS_mayStore) || result == MF_NO_INDEX ||
      mf_index_named(v, MF_NAMED_dmask) == MF_NO_INDEX)
    return;
  unsigned dwords =
      mf_has_trait(v, MF_IS_Gather4) ? 4 : __builtin_popcountll(mf_number_named(v, MF_NAMED_dmask));
  if (mf_number_named(v, MF_NAMED_d16) && !mf_processor_has(v, MF_FEATURE_unpacked_d16_vmem))
    dwords = (dwords + 1) / 2;
  dwords += mf_number_named(v, MF_NAMED_tfe) || mf_number_named(v, MF_NAMED_lwe);
  if (dwords > dwords_at(v, result))
    mf_operand_fault(v, result, "is too small for the %u dwords that the instruction returns", dwords);
}

static unsigned address_dwords(const mf_verifier *v, mf_image_dimension dimension) {
  bool is_16_bit = mf_processor_has(v, MF_FEATURE_r128_a16)
                       ? mf_number_named(v, MF_NAMED_r128)
                       : mf_processor_has(v, MF_FEATURE_a16) && mf_number_named(v, MF_NAMED_a16);
  unsigned components = (mf_has_trait(v, MF_IS_ImageCoordinates) ? dimension.coordinates : 0) +
                        mf_has_trait(v, MF_IS_ImageLodOrClampOrMip);
  unsigned gradients = mf_has_trait(v, MF_IS_ImageGradients) ? dimension.gradients : 0;
  // Packed, the horizontal and the vertical gradients each start a dword.
  if (mf_has_trait(v, MF_IS_ImageG16) || (is_16_bit && !mf_processor_has(v, MF_FEATURE_g16)))
    gradients = 2 * ((gradients / 2 + 1) / 2);
  return mf_opcode_image(v->opcode).extra_arguments + (is_16_bit ? (components + 1) / 2 : components) +
         gradients;
}

static void check_image_address(const mf_verifier *v) {
  enum { WIDEST_EXACT_TUPLE = 12, NEXT_TUPLE = 16 };
  unsigned dim = mf_index_named(v, MF_NAMED_dim);
  if (dim == MF_NO_INDEX)
    return;
  if ((uint64_t)mf_number_at(v, dim) >= MF_IMAGE_DIMENSION_COUNT) {
    mf_operand_fault(v, dim, "is no dimension");
    return;
  }
  unsigned first = mf_index_named(v, MF_NAMED_vaddr0);
  unsigned end = mf_index_named(v, mf_has_trait(v, MF_IS_MIMG) ? MF_NAMED_srsrc : MF_NAMED_rsrc);
  unsigned given = end - first - 1 + dwords_at(v, end - 1);
  unsigned needed = address_dwords(v, mf_image_dimensions[mf_number_at(v, dim)]);
  if (end - first == 1 && needed > WIDEST_EXACT_TUPLE)
    needed = NEXT_TUPLE;
  if (given != needed)
    mf_fault(v, "the address of %s has %u dwords, and this dimension needs %u", mf_shown_opcode(v->opcode),
             given, needed);
}

static void check_image(const mf_verifier *v) {
  check_image_result(v);
  check_image_address(v);
}

static void check_data_banks(const mf_verifier *v) {
  static const mf_named names[] = {MF_NAMED_vdst, MF_NAMED_vdata, MF_NAMED_data0, MF_NAMED_data1};
  unsigned count = 0;
  unsigned agprs = 0;
  for (size_t at = 0; at < MF_COUNT(names); at++) {
    unsigned banks = mf_banks_at(v, mf_index_named(v, names[at]));
    count += banks != 0;
    agprs += banks == MF_BANK_AGPR;
  }
  if (agprs && !mf_processor_has(v, MF_FEATURE_gfx90a_insts))
    mf_fault(v, "AGPRs can be loaded and stored only from gfx90a on");
  else if (agprs && agprs < count)
    mf_fault(v, "the data and the result of %s must be all VGPRs or all AGPRs", mf_shown_opcode(v->opcode));
}

// Even a single register must be able to start an aligned pair.
static void check_even(const mf_verifier *v, unsigned index) {
  const mf_value *value = mf_value_at(v, index);
  if (!mf_reg_at(v, index) || !mf_processor_has(v, MF_FEATURE_vgpr_align2))
    return;
  mf_class class = mf_class_of(v->f, value->reg);
  if (mf_is_physical(value->reg) ? mf_reg_index(value->reg) % 2
                                 : mf_class_bits(class) <= 32 || !mf_class_is_aligned(v->subtarget, class) ||
                                       mf_subreg_offset(value->subreg) % 64)
    mf_operand_fault(v, index, "must start at an even register on this processor");
}

static void check_scalar_store(const mf_verifier *v) {
  if (mf_has_trait(v, MF_IS_SMRD) && mf_has_trait(v, MF_IS_mayStore) && v->subtarget->generation == 8) {
    unsigned offset = mf_index_named(v, MF_NAMED_soffset);
    if (offset != MF_NO_INDEX && mf_reg_at(v, offset) != MF_REG_M0)
      mf_operand_fault(v, offset, "must be $m0 on gfx8");
  }
}

// These do what their text or their members do.
static bool is_container(const mf_verifier *v) { return mf_is_asm(v->opcode) || v->opcode == MF_OP_BUNDLE; }

void mf_check_memory_operands(const mf_verifier *v) {
  if (is_container(v))
    return;
  if (mf_inst_at(v->f, v->inst)->accesses) {
    check_accesses(v, MF_IS_mayLoad, MF_ACCESS_LOAD, "load ");
    check_accesses(v, MF_IS_mayStore, MF_ACCESS_STORE, "store ");
  } else if (mf_opcode_info_of(v->opcode)->image &&
             (mf_has_trait(v, MF_IS_mayLoad) || mf_has_trait(v, MF_IS_mayStore))) {
    mf_fault(v, "an image instruction needs a memory operand");
  }
}

void mf_check_memory_inst(const mf_verifier *v) {
  if (is_container(v))
    return;
  if (mf_opcode_info_of(v->opcode)->image)
    check_image(v);
  if ((!mf_has_trait(v, MF_IS_mayLoad) && !mf_has_trait(v, MF_IS_mayStore)) || mf_has_trait(v, MF_IS_Spill))
    return;
  check_scalar_store(v);
  check_data_banks(v);
  if (mf_has_trait(v, MF_IS_MIMG))
    check_even(v, mf_index_named(v, MF_NAMED_vaddr));
  else if (mf_has_trait(v, MF_IS_GWS))
    check_even(v, mf_index_named(v, MF_NAMED_data0));
}
