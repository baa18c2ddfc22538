// What an opcode and its operands say of the bytes that an instruction touches.
#include "analysis/alias.h"
#include "support/scan.h"
#include "target/families.h"

#define HAS_ANY(name, ...) mf_text_has_any(name, (const char *const[]){__VA_ARGS__, NULL})

enum { CPOL_SCALE_OFFSET = 1 << 11 };

static bool has_operand(mf_opcode opcode, mf_named name) { return mf_opcode_named(opcode, name) >= 0; }

static int64_t number_named(const mf_function *f, mf_inst inst, mf_named name) {
  const mf_value *value = mf_value_of(f, mf_named_operand(f, inst, name));
  return value->kind == MF_VALUE_IMM ? value->imm : 0;
}

static mf_address_space memory_of(const mf_function *f, mf_inst inst) {
  mf_opcode opcode = mf_opcode_of(f, inst);
  if (mf_opcode_is(opcode, MF_IS_DS) || mf_opcode_is(opcode, MF_IS_LDSDIR))
    return number_named(f, inst, MF_NAMED_gds) ? MF_SPACE_REGION : MF_SPACE_LOCAL;
  return mf_opcode_is(opcode, MF_IS_FlatGlobal)    ? MF_SPACE_GLOBAL
         : mf_opcode_is(opcode, MF_IS_FlatScratch) ? MF_SPACE_PRIVATE
                                                   : MF_SPACE_FLAT;
}

static unsigned data_bytes(const mf_function *f, mf_opcode opcode) {
  static const mf_named names[] = {MF_NAMED_vdst, MF_NAMED_vdata, MF_NAMED_data0, MF_NAMED_sdst,
                                   MF_NAMED_sdata};
  for (size_t at = 0; at < MF_COUNT(names); at++) {
    int index = mf_opcode_named(opcode, names[at]);
    if (index >= 0)
      return mf_class_bits(mf_opcode_operand_class(&f->subtarget, opcode, (unsigned)index)) / 8;
  }
  return 0;
}

// Only the name tells of an access that is narrower than its register.
static unsigned bytes_of(const mf_function *f, mf_opcode opcode, mf_text name) {
  bool is_lds = mf_opcode_is(opcode, MF_IS_DS);
  if (!is_lds && !mf_opcode_is(opcode, MF_IS_FLAT) && !mf_opcode_is(opcode, MF_IS_MUBUF) &&
      !mf_opcode_is(opcode, MF_IS_SMRD))
    return 0;
  // These find their bytes by the number of the lane, by other lanes' addresses or by a descriptor's format.
  if (HAS_ANY(name, "_ADDTID", "_TR", "_FORMAT"))
    return 0;
  unsigned bytes = data_bytes(f, opcode);
  if (bytes <= 4 && HAS_ANY(name, "BYTE", "_B8", "_I8", "_U8"))
    return 1;
  if (bytes <= 4 && HAS_ANY(name, "SHORT", "_B16", "_I16", "_U16"))
    return 2;
  return is_lds && !mf_opcode_def_count(opcode) && has_operand(opcode, MF_NAMED_data1) ? 2 * bytes : bytes;
}

// A buffer's `vaddr` is an index, an offset or a pointer, and only the opcode's name says which.
static unsigned buffer_mode(mf_text name) {
  static const char modes[][8] = {"_OFFEN", "_IDXEN", "_BOTHEN", "_ADDR64"};
  unsigned mode = 0;
  while (mode < MF_COUNT(modes) && !mf_text_find(name, modes[mode]))
    mode++;
  return mode;
}

// Two instructions with the same answer make the same address of the same registers.
static unsigned addressing_of(const mf_function *f, const mf_footprint *print, mf_text name) {
  enum { UNKNOWN, PLAIN, BUFFER, SCALED_BY_SIZE = BUFFER + 8 };
  mf_opcode opcode = mf_opcode_of(f, print->inst);
  // GDS adds a base from $m0, the unit of a scalar offset varies, and swizzling scatters the bytes.
  if (!print->bytes || print->memory == MF_SPACE_REGION || mf_opcode_is(opcode, MF_IS_SMRD) ||
      number_named(f, print->inst, MF_NAMED_swz) ||
      mf_value_of(f, mf_named_operand(f, print->inst, MF_NAMED_offset))->kind != MF_VALUE_IMM)
    return UNKNOWN;
  if (mf_opcode_is(opcode, MF_IS_MUBUF))
    return BUFFER + buffer_mode(name);
  return number_named(f, print->inst, MF_NAMED_cpol) & CPOL_SCALE_OFFSET ? SCALED_BY_SIZE + print->bytes
                                                                         : PLAIN;
}

// DS_READ2 and DS_WRITE2 touch two places, which one memory operand can describe only if they are neighbours.
static bool is_one_run(const mf_function *f, mf_inst inst, mf_text name) {
  return !mf_named_operand(f, inst, MF_NAMED_offset1) ||
         (number_named(f, inst, MF_NAMED_offset1) - 1ULL ==
              (uint64_t)number_named(f, inst, MF_NAMED_offset0) &&
          !mf_text_find(name, "ST64"));
}

static bool is_exact(const mf_function *f, const mf_footprint *print, mf_text name) {
  uint64_t described = 0;
  for (uint32_t at = 0; at < print->accesses.count; at++) {
    uint64_t size = print->accesses.items[at].size;
    described += size < print->bytes ? size : print->bytes;
  }
  return print->bytes && described >= print->bytes &&
         (print->accesses.count > 1 || is_one_run(f, print->inst, name));
}

mf_footprint mf_footprint_of(const mf_function *f, mf_inst inst) {
  mf_opcode opcode = mf_opcode_of(f, inst);
  mf_footprint print = {.inst = inst, .writes = mf_opcode_is(opcode, MF_IS_mayStore)};
  print.touches = print.writes || mf_opcode_is(opcode, MF_IS_mayLoad);
  if (!print.touches)
    return print;
  print.is_export = mf_opcode_is(opcode, MF_IS_EXP);
  print.accesses = mf_accesses_of(f, inst);
  print.memory = memory_of(f, inst);
  mf_text name = mf_target_name(MF_NAMES_OPCODE, opcode);
  if (mf_is_lds_transfer(opcode)) {
    print.is_transfer = true;
    print.writes = mf_text_find(name, "STORE");
    return print;
  }
  print.bytes = bytes_of(f, opcode, name);
  print.offset = (uint32_t)number_named(f, inst, MF_NAMED_offset);
  print.addressing = (uint8_t)addressing_of(f, &print, name);
  print.is_exact = is_exact(f, &print, name);
  return print;
}
