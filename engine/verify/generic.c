// GlobalISel's generic instructions, and the types of their registers.
#include <stdlib.h>

#include "mir/memory.h"
#include "target/operands.h"
#include "verify/verifier.h"

// s32, p1 or <2 x s16>. All zero for a register that has none.
typedef struct {
  mf_spelling spelling;
  unsigned bits, element_bits, elements; // a scalar has no elements
  unsigned address_space;
  bool is_pointer;
} value_type;

static value_type type_of(const mf_function *f, mf_reg reg) {
  value_type type = {.spelling = mf_is_virtual(reg) ? mf_extras_of(f, reg)->type : 0};
  if (!type.spelling)
    return type;
  const char *text = mf_names_text(&f->spellings, type.spelling).start;
  if (*text == '<')
    type.elements = strtoul(text + 1, NULL, 10);
  text += strcspn(text, "sp");
  type.is_pointer = *text == 'p';
  unsigned number = strtoul(text + 1, NULL, 10);
  type.address_space = type.is_pointer ? number : 0;
  type.element_bits = type.is_pointer ? mf_pointer_bits(number) : number;
  type.bits = type.element_bits * (type.elements ? type.elements : 1);
  return type;
}

unsigned mf_generic_bits(const mf_function *f, mf_reg reg) { return type_of(f, reg).bits; }

static value_type type_at(const mf_verifier *v, unsigned index) { return type_of(v->f, mf_reg_at(v, index)); }

static void require(const mf_verifier *v, bool holds, const char *rule) {
  if (!holds)
    mf_fault(v, "%s must %s", mf_shown_opcode(v->opcode), rule);
}

// Operands that the opcode gives one type variable have one type. False if some register has none.
static bool check_type_variables(const mf_verifier *v) {
  mf_spelling bound[MF_TYPE_VARIABLES] = {0};
  for (unsigned index = 0; index < mf_opcode_operand_count(v->opcode); index++) {
    unsigned variable = mf_operand_type_variable(mf_opcode_operand(v->opcode, index).type);
    if (variable >= MF_TYPE_VARIABLES)
      continue;
    mf_spelling type = type_at(v, index).spelling;
    if (!type) {
      mf_operand_fault(v, index, "must be a virtual register with a type");
      return false;
    }
    if (bound[variable] && bound[variable] != type)
      mf_operand_fault(v, index, "must have the type %.*s",
                       MF_TEXT_ARGS(mf_names_text(&v->f->spellings, bound[variable])));
    else
      bound[variable] = type;
  }
  return true;
}

static bool all_alike(const mf_verifier *v, unsigned first, unsigned end, unsigned step) {
  for (unsigned index = first + step; index < end; index += step)
    if (type_at(v, index).spelling != type_at(v, first).spelling)
      return false;
  return true;
}

static void check_conversion(const mf_verifier *v, value_type to, value_type from) {
  require(v, to.elements == from.elements, "keep the number of elements");
  switch (v->opcode) {
  case MF_OP_G_INTTOPTR: require(v, to.is_pointer && !from.is_pointer, "make a pointer of an integer"); break;
  case MF_OP_G_PTRTOINT: require(v, !to.is_pointer && from.is_pointer, "make an integer of a pointer"); break;
  case MF_OP_G_ADDRSPACE_CAST:
    require(v, to.is_pointer && from.is_pointer && to.address_space != from.address_space,
            "move a pointer to another address space");
    break;
  case MF_OP_G_TRUNC:
  case MF_OP_G_FPTRUNC:
    require(v, !to.is_pointer && !from.is_pointer && to.element_bits < from.element_bits, "narrow a number");
    break;
  default:
    require(v, !to.is_pointer && !from.is_pointer && to.element_bits > from.element_bits, "widen a number");
  }
}

static void check_merge(const mf_verifier *v, value_type whole, value_type part) {
  unsigned parts = v->explicit_count - 1;
  require(v, all_alike(v, 1, v->explicit_count, 1), "have sources of one type");
  if (v->opcode == MF_OP_G_BUILD_VECTOR_TRUNC)
    require(v, whole.elements && !part.elements && part.bits > whole.element_bits,
            "make a vector of wider scalars");
  else
    require(v, parts * part.bits == whole.bits, "have sources that just fill its result");
  if (v->opcode == MF_OP_G_MERGE_VALUES)
    require(v, !whole.elements && !part.elements, "join scalars into a scalar");
  else if (v->opcode == MF_OP_G_CONCAT_VECTORS)
    require(v, parts > 1 && part.elements && whole.elements == parts * part.elements,
            "join vectors into a vector");
  else if (v->opcode == MF_OP_G_BUILD_VECTOR)
    require(v, !part.elements && whole.elements == parts && whole.is_pointer == part.is_pointer,
            "have a source for each element");
}

static void check_unmerge(const mf_verifier *v, value_type part) {
  unsigned parts = v->explicit_count - 1;
  require(v, all_alike(v, 0, parts, 1), "have results of one type");
  require(v, parts * part.bits == type_at(v, parts).bits, "have results that just fill its source");
}

static void check_access(const mf_verifier *v, value_type value, value_type pointer) {
  mf_accesses accesses = mf_accesses_of(v->f, v->inst);
  require(v, pointer.is_pointer && !pointer.elements, "have a pointer as its address");
  require(v, accesses.count == 1, "have one memory operand");
  if (accesses.count != 1)
    return;
  const mf_access *access = accesses.items;
  require(v, access->size == MF_UNKNOWN_SIZE || access->size <= (value.bits + 7) / 8,
          "access no more than its value holds");
  if (v->opcode == MF_OP_G_STORE)
    require(v, access->ordering != MF_ACQUIRE && access->ordering != MF_ACQ_REL, "not acquire");
  else
    require(v, access->ordering != MF_RELEASE && access->ordering != MF_ACQ_REL, "not release");
}

// The operand is the offset of `part` in `whole`.
static void check_field(const mf_verifier *v, unsigned index, value_type part, value_type whole) {
  int64_t offset = mf_number_at(v, index);
  require(v,
          mf_value_at(v, index)->kind == MF_VALUE_IMM && part.bits < whole.bits && offset >= 0 &&
              offset <= whole.bits - part.bits,
          "name a smaller part within the whole");
}

// The operand reads "i32 7" or "float 1.0".
static void check_constant(const mf_verifier *v, value_type result) {
  static const struct {
    const char *prefix;
    unsigned bits;
  } floats[] = {{"half ", 16}, {"bfloat ", 16}, {"float ", 32}, {"double ", 64}, {"fp128 ", 128}};
  const mf_value *value = mf_value_at(v, 1);
  mf_text text =
      value->kind == MF_VALUE_OTHER ? mf_names_text(&v->f->spellings, value->spelling) : mf_text_of("");
  unsigned bits =
      v->opcode == MF_OP_G_CONSTANT && mf_text_starts(text, "i") ? strtoul(text.start + 1, NULL, 10) : 0;
  for (size_t at = 0; at < MF_COUNT(floats); at++)
    if (v->opcode == MF_OP_G_FCONSTANT && mf_text_starts(text, floats[at].prefix))
      bits = floats[at].bits;
  require(v, !result.elements && bits == result.bits, "have a typed constant as wide as its scalar result");
}

static void check_intrinsic(const mf_verifier *v) {
  unsigned index = 0;
  while (mf_value_at(v, index)->flags & MF_DEF)
    index++;
  const mf_value *value = mf_value_at(v, index);
  require(v,
          value->kind == MF_VALUE_OTHER &&
              mf_text_starts(mf_names_text(&v->f->spellings, value->spelling), "intrinsic"),
          "name its intrinsic first");
}

static void check_types(const mf_verifier *v, value_type result, value_type first, value_type second) {
  switch (v->opcode) {
  case MF_OP_G_CONSTANT:
  case MF_OP_G_FCONSTANT: check_constant(v, result); break;
  case MF_OP_G_LOAD:
  case MF_OP_G_STORE:
  case MF_OP_G_SEXTLOAD:
  case MF_OP_G_ZEXTLOAD: check_access(v, result, first); break;
  case MF_OP_G_INTTOPTR:
  case MF_OP_G_PTRTOINT:
  case MF_OP_G_ADDRSPACE_CAST:
  case MF_OP_G_SEXT:
  case MF_OP_G_ZEXT:
  case MF_OP_G_ANYEXT:
  case MF_OP_G_FPEXT:
  case MF_OP_G_TRUNC:
  case MF_OP_G_FPTRUNC: check_conversion(v, result, first); break;
  case MF_OP_G_MERGE_VALUES:
  case MF_OP_G_BUILD_VECTOR:
  case MF_OP_G_BUILD_VECTOR_TRUNC:
  case MF_OP_G_CONCAT_VECTORS: check_merge(v, result, first); break;
  case MF_OP_G_UNMERGE_VALUES: check_unmerge(v, result); break;
  case MF_OP_G_EXTRACT: check_field(v, 2, result, first); break;
  case MF_OP_G_INSERT: check_field(v, 3, second, result); break;
  case MF_OP_G_INTRINSIC:
  case MF_OP_G_INTRINSIC_W_SIDE_EFFECTS:
  case MF_OP_G_INTRINSIC_CONVERGENT:
  case MF_OP_G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS: check_intrinsic(v); break;
  case MF_OP_G_PHI:
    require(v,
            v->explicit_count == 1 ||
                (first.spelling == result.spelling && all_alike(v, 1, v->explicit_count, 2)),
            "have inputs of its result's type");
    break;
  case MF_OP_G_BITCAST:
    require(v,
            result.bits == first.bits && result.spelling != first.spelling &&
                (result.is_pointer && !result.elements) == (first.is_pointer && !first.elements),
            "give another type of the same size, and keep pointers apart");
    break;
  case MF_OP_G_PTR_ADD:
  case MF_OP_G_PTRMASK:
    require(v, result.is_pointer && !second.is_pointer, "take a pointer and an integer");
    break;
  case MF_OP_G_SELECT:
    require(v, !first.elements || first.elements == result.elements,
            "have one condition, or one for each element");
    break;
  case MF_OP_G_ICMP:
  case MF_OP_G_FCMP: require(v, result.elements == second.elements, "keep the number of elements"); break;
  case MF_OP_G_SHL:
  case MF_OP_G_LSHR:
  case MF_OP_G_ASHR:
  case MF_OP_G_ROTL:
  case MF_OP_G_ROTR:
    require(v, !first.elements == !second.elements, "take two scalars or two vectors");
    break;
  case MF_OP_G_SBFX:
  case MF_OP_G_UBFX: require(v, !result.elements, "take a scalar"); break;
  case MF_OP_G_BSWAP: require(v, result.element_bits % 16 == 0, "take a multiple of 16 bits"); break;
  case MF_OP_G_SEXT_INREG:
  case MF_OP_G_ASSERT_SEXT:
  case MF_OP_G_ASSERT_ZEXT:
    require(v, mf_number_at(v, 2) > 0 && mf_number_at(v, 2) < first.element_bits,
            "name a width below that of its source");
    break;
  case MF_OP_G_EXTRACT_VECTOR_ELT:
    require(v, first.elements && !result.elements, "take a scalar from a vector");
    break;
  case MF_OP_G_INSERT_VECTOR_ELT:
    require(v, result.elements && !second.elements, "put a scalar into a vector");
    break;
  case MF_OP_G_SHUFFLE_VECTOR:
    require(v, first.spelling == second.spelling && result.element_bits == first.element_bits,
            "keep the type of the elements");
    break;
  default: break;
  }
}

void mf_check_generic_inst(const mf_verifier *v) {
  if (v->f->properties & MF_SELECTED)
    mf_fault(v, "%s is generic, but the function says that it is selected", mf_shown_opcode(v->opcode));
  // AMDGPU's own keep to none of these rules.
  if (mf_text_starts(mf_target_name(MF_NAMES_OPCODE, v->opcode), "G_AMDGPU_") || v->opcode == MF_OP_G_SI_CALL)
    return;
  for (unsigned index = mf_opcode_operand_count(v->opcode); index < v->explicit_count; index++)
    if (mf_is_physical(mf_reg_at(v, index)))
      mf_operand_fault(v, index, "must be a virtual register");
  if (check_type_variables(v))
    check_types(v, type_at(v, 0), type_at(v, 1), type_at(v, 2));
}
