// Works out what a function may expect at its start, from its convention, its IR and its machineFunctionInfo.
#include <sys/param.h>

#include "execute/decoder.h"
#include "execute/inputs.h"
#include "execute/signature.h"
#include "ir/limits.h"
#include "target/conventions.h"

enum { MOST_ARGUMENT_BYTES = 1 << 16 };

typedef struct {
  mf_arena *arena;
  const mf_function *f;
  mf_abi *abi;
  uint32_t pointer_count;
} builder;

static mf_role *role_of(const builder *b, mf_reg reg) { return &b->abi->registers[mf_word_of_reg(reg)]; }

static void set_role(mf_role *role, mf_role_kind kind, uint32_t number) {
  *role = (mf_role){.kind = kind, .number = number, .is_defined = true};
}

static void set_address(mf_role *words, uint64_t address) {
  set_role(&words[0], MF_A_CONSTANT, (uint32_t)address);
  set_role(&words[1], MF_A_CONSTANT, address >> 32);
}

static uint32_t new_region(builder *b) {
  return MF_FIRST_BUFFER_REGION + b->pointer_count++ % (MF_FIRST_SYMBOL_REGION - MF_FIRST_BUFFER_REGION);
}

// Returns the number of its words, of which only the first two have roles.
static unsigned describe_part(builder *b, const mf_argument_part *part, mf_role roles[2]) {
  bool is_wide = part->bits > 32;
  if (part->kind == MF_POINTER_PART) {
    set_role(&roles[0],
             part->address_space == MF_SPACE_PRIVATE ? MF_A_PRIVATE_POINTER
             : is_wide                               ? MF_A_POINTER
                                                     : MF_A_LOCAL_POINTER,
             new_region(b));
    set_role(&roles[1], MF_A_POINTERS_HIGH_WORD, roles[0].number);
    roles[0].may_alias = roles[1].may_alias = !part->is_noalias;
  } else if (part->kind == MF_FLOAT_PART) {
    set_role(&roles[0], part->bits == 32 ? MF_A_FLOAT : MF_ANY_VALUE, 0);
    set_role(&roles[1], MF_A_DOUBLE, 0);
  } else {
    set_role(&roles[0], part->bits < 32 ? MF_ANY_VALUE : MF_AN_INTEGER, 0);
    set_role(&roles[1], MF_A_HIGH_WORD, 0);
    roles[0].bits = part->is_extended && part->bits < 32 ? part->bits : 0;
    roles[0].is_signed = part->is_signed;
  }
  return (part->bits + 31) / 32;
}

static void describe_kernel_arguments(builder *b, mf_argument_parts parts) {
  enum { BLOCK_COUNTS = 0, GROUP_SIZES = 3, REMAINDERS = 5, GLOBAL_OFFSETS = 10, IMPLICIT_WORDS = 16 };
  mf_abi *abi = b->abi;
  // Mesa and PAL put 36 bytes before them.
  uint32_t start = b->f->subtarget.is_hsa || mf_info_number(b->f, "explicitKernArgSize", 0) == 0 ? 0 : 36;
  uint32_t size = MIN(mf_info_number(b->f, "explicitKernArgSize", 0), MOST_ARGUMENT_BYTES);
  abi->implicit_start = (start + roundup(size, 8)) / 4;
  MF_EXTEND(b->arena, abi->arguments, abi->implicit_start + IMPLICIT_WORDS);
  MF_EACH_ITEM (part, parts) {
    mf_role roles[2];
    unsigned words = describe_part(b, part, roles);
    if (part->bits >= 32 && part->offset + part->bits / 8 <= size)
      memcpy(&abi->arguments.items[(start + part->offset) / 4], roles, MIN(words, 2) * sizeof *roles);
  }
  mf_role *implicit = &abi->arguments.items[abi->implicit_start];
  for (unsigned word = 0; parts.count && word < IMPLICIT_WORDS; word++)
    if (word < GROUP_SIZES)
      set_role(&implicit[BLOCK_COUNTS + word], MF_A_GROUP_COUNT, word);
    else if (word < REMAINDERS)
      set_role(&implicit[word], MF_GROUP_SIZES, 2 * (word - GROUP_SIZES));
    else if (word == REMAINDERS || word >= GLOBAL_OFFSETS)
      set_role(&implicit[word], MF_A_CONSTANT, 0);
}

// In order, from the first registers that the convention leaves free. Two halves of a vector share a word.
static void describe_register_arguments(builder *b, mf_argument_parts parts,
                                        const mf_convention *convention) {
  enum { ARGUMENT_REGISTERS = 32 };
  bool has_caller = mf_has_caller(convention);
  uint32_t next[2] = {0, !has_caller ? 0 : convention->purpose == MF_FOR_COMPUTE ? 16 : 4};
  for (uint32_t n = 0; n < parts.count; n++) {
    const mf_argument_part *part = &parts.items[n];
    mf_role *first = role_of(b, part->is_in_sgpr ? MF_REG_SGPR0 : MF_REG_VGPR0);
    uint32_t *index = &next[part->is_in_sgpr];
    while (*index < ARGUMENT_REGISTERS && first[*index].kind)
      ++*index;
    mf_role roles[2];
    unsigned words = describe_part(b, part, roles);
    // A pixel shader gets only the inputs that it uses, which are floats but for a few.
    if (!part->is_in_sgpr && b->abi->is_pixel_shader &&
        mf_info_number(b->f, "psInputAddr", 0) + 1 != 1U << MIN(parts.count, 16))
      continue;
    if (*index + words <= ARGUMENT_REGISTERS)
      memcpy(&first[*index], roles, MIN(words, 2) * sizeof *roles);
    *index += words;
    n += part->bits == 16 && part->is_element && n + 1 < parts.count && part[1].offset % 4;
  }
}

static mf_role *special_register(const builder *b, const char *name) {
  mf_reg reg = mf_info_reg(b->f, mf_format(b->arena, "argumentInfo.%s.reg", name));
  return reg ? role_of(b, reg) : NULL;
}

static void describe_special_registers(builder *b) {
  static const struct {
    char name[sizeof "kernargSegmentPtr"];
    uint8_t region;
  } pointers[] = {{"kernargSegmentPtr", MF_REGION_KERNARG},
                  {"dispatchPtr", MF_REGION_DISPATCH},
                  {"queuePtr", MF_REGION_QUEUE},
                  {"implicitArgPtr", MF_REGION_IMPLICIT_ARGS},
                  {"implicitBufferPtr", MF_REGION_QUEUE}};
  mf_role *role = NULL;
  for (unsigned n = 0; n < MF_COUNT(pointers); n++)
    if ((role = special_register(b, pointers[n].name)))
      set_address(role, mf_region_start(pointers[n].region));
  mf_role *first_ids = special_register(b, "workItemIDX");
  for (unsigned axis = 0; axis < 3; axis++) {
    if ((role = special_register(b, mf_format(b->arena, "workGroupID%c", 'X' + axis))))
      set_role(role, MF_A_GROUP_ID, axis);
    if ((role = special_register(b, mf_format(b->arena, "workItemID%c", 'X' + axis)))) {
      set_role(role, MF_LANE_IDS, axis && role == first_ids ? 3 : axis);
      b->abi->has_second_axis |= axis;
    }
  }
  if (mf_has_feature(&b->f->subtarget, MF_FEATURE_architected_sgprs)) {
    set_role(role_of(b, MF_REG_TTMP9), MF_A_GROUP_ID, 0);
    set_role(role_of(b, MF_REG_TTMP7), MF_A_GROUP_ID, 1);
  }
  role = special_register(b, "firstKernArgPreloadReg");
  for (unsigned n = 0; role && n < MIN(mf_info_number(b->f, "numKernargPreloadSGPRs", 0), 32); n++)
    set_role(&role[n], MF_A_PRELOADED_ARGUMENT, n);
}

static uint32_t initial_mode(const mf_function *f, const mf_convention *convention) {
  bool is_ieee = convention->purpose == MF_FOR_COMPUTE;
  return mf_info_number(f, "mode.ieee", is_ieee) << MF_MODE_IEEE |
         mf_info_number(f, "mode.dx10-clamp", 1) << MF_MODE_DX10_CLAMP |
         mf_info_number(f, "mode.fp32-input-denormals", 1) << MF_MODE_DENORMALS_F32 |
         mf_info_number(f, "mode.fp32-output-denormals", 1) << (MF_MODE_DENORMALS_F32 + 1) |
         mf_info_number(f, "mode.fp64-fp16-input-denormals", 1) << MF_MODE_DENORMALS_F64 |
         mf_info_number(f, "mode.fp64-fp16-output-denormals", 1) << (MF_MODE_DENORMALS_F64 + 1);
}

// With no IR, a pair of registers is often a pointer.
static void describe_live_ins(builder *b, bool has_ir) {
  const mf_function *f = b->f;
  for (uint32_t word = 0; !(f->properties & MF_TRACKS_LIVENESS) && word < MF_PHYSICAL_WORDS; word++)
    b->abi->registers[word].is_defined = true;
  for (uint32_t n = 0; f->first_block && n < mf_block_at(f, f->first_block)->live_ins.count; n++) {
    mf_reg reg = mf_block_at(f, f->first_block)->live_ins.items[n].reg;
    mf_role *role = role_of(b, reg);
    unsigned words = (mf_reg_units(reg).count + 1) / 2;
    if (words == 2 && !has_ir && !role->kind && reg != MF_REG_VCC) {
      role[0] = role[1] =
          (mf_role){MF_A_POINTER, .is_guess = true, .may_alias = true, .number = new_region(b)};
      role[1].kind = MF_A_POINTERS_HIGH_WORD;
    }
    while (words--)
      role[words].is_defined = true;
  }
}

const mf_abi *mf_abi_of(mf_arena *arena, const mf_function *f) {
  mf_abi *abi = MF_NEW(arena, mf_abi, 1);
  builder b = {.arena = arena, .f = f, .abi = abi};
  const mf_convention *convention = mf_convention_named(f->calling_convention);
  mf_requests requests = mf_requests_of(f);
  abi->has_caller = mf_has_caller(convention);
  abi->is_kernel = !abi->has_caller && convention->purpose == MF_FOR_COMPUTE;
  abi->is_pixel_shader = mf_text_is(f->calling_convention, "amdgpu_ps");
  abi->largest_group = mf_work_group_size_of(&f->subtarget, &requests).most;
  if (!mf_find_group_size(f, abi->group_size))
    memset(abi->group_size, 0, sizeof abi->group_size);
  abi->lds_size = abi->is_kernel && !mf_may_have_dynamic_lds(f) ? requests.lds_bytes : 0;
  mf_argument_parts parts = mf_argument_parts_of(arena, f);
  MF_EACH_ITEM (part, parts)
    if (part->kind == MF_POINTER_PART && part->address_space == MF_SPACE_LOCAL)
      abi->lds_size = 0;
  // Without IR, machineFunctionInfo names special registers that a test may well use for its own arguments.
  if (parts.count || !abi->has_caller)
    describe_special_registers(&b);
  describe_kernel_arguments(&b, abi->is_kernel ? parts : (mf_argument_parts){0});
  if (!abi->is_kernel)
    describe_register_arguments(&b, parts, convention);
  describe_live_ins(&b, parts.count);
  set_role(role_of(&b, MF_REG_MODE), MF_A_CONSTANT, initial_mode(f, convention));
  if (abi->has_caller) {
    mf_reg stack_pointer = mf_info_reg(f, "stackPtrOffsetReg");
    set_role(role_of(&b, stack_pointer ? stack_pointer : MF_REG_SGPR32), MF_A_CONSTANT,
             MF_CALLERS_STACK << mf_scratch_scale(&f->subtarget));
    abi->own_stack = MF_CALLERS_STACK + mf_info_number(f, "bytesInStackArgArea", 0);
  }
  return abi;
}
