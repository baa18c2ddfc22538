// Copies, memory, the pseudos and the branches.
#include "mir/mir.h"
#include "tests/harness/random.h"
#include "tests/wave/wave.h"

enum { MOST_STEPS = 200000 };

// A scalar takes the value of the first lane that is on.
static void copy(wave *w, mf_value to, mf_value from) {
  datum value = read_value(w, from);
  uint64_t exec = read_exec(w);
  if (is_vector(w, &from) && !is_vector(w, &to))
    value = uniform(value.lanes[exec ? __builtin_ctzll(exec) : 0]);
  if (to.reg == MF_REG_SCC)
    value = uniform(value.lanes[0] != 0);
  write_value(w, to, &value, exec);
}

static void join_parts(wave *w, mf_inst inst) {
  mf_value part = operand_of(w, inst, 0);
  for (unsigned index = 1; index < mf_explicit_count(w->f, inst); index += 2) {
    part.subreg = (mf_subreg)operand_of(w, inst, index + 1).imm;
    copy(w, part, operand_of(w, inst, index));
  }
}

// It reads the whole quad, whichever lanes are on. A lane that is off has no coordinate of its own.
static void sample(wave *w, mf_inst inst) {
  datum coordinates = read_value(w, operand_of(w, inst, 1));
  uint64_t exec = read_exec(w);
  datum result = {.defined = ~whole_quads(~(coordinates.defined & (w->implies_helpers ? exec : UINT64_MAX)))};
  for (unsigned lane = 0; lane < w->size; lane++)
    for (unsigned other = 0; other < 4; other++)
      result.lanes[lane] = (uint32_t)mf_mix(result.lanes[lane] + coordinates.lanes[lane ^ other]);
  write_value(w, operand_of(w, inst, 0), &result, exec);
}

static uint8_t slot_of(const wave *w, mf_inst inst) {
  return (uint8_t)(mf_value_of(w->f, mf_named_operand(w->f, inst, MF_NAMED_offset))->imm / 4 % SLOT_COUNT);
}

static void load(wave *w, mf_inst inst) {
  const word *slot = &w->memory[slot_of(w, inst)];
  // A helper lane sees no stores, so what it loads is of no use to a sample.
  datum result = {.defined = slot->defined & w->live};
  for (unsigned lane = 0; lane < w->size; lane++)
    result.lanes[lane] = slot->lanes[lane];
  write_value(w, operand_of(w, inst, 0), &result, read_exec(w));
}

static void store_lanes(wave *w, mf_inst inst) {
  datum value = read_value(w, operand_of(w, inst, 0));
  uint64_t lanes = read_exec(w) & (w->implies_helpers ? w->live : UINT64_MAX);
  word *slot = &w->memory[slot_of(w, inst)];
  slot->defined = (slot->defined & ~lanes) | (value.defined & lanes);
  for (unsigned lane = 0; lane < w->size; lane++)
    if (lanes & lane_bit(lane)) {
      slot->lanes[lane] = (uint32_t)value.lanes[lane];
      MF_PUSH(w->arena, w->trace->stores[lane],
              (store){slot->lanes[lane], value.defined & lane_bit(lane), slot_of(w, inst)});
    }
}

static void kill(wave *w, uint64_t victims, bool leaves_helpers) {
  uint64_t exec = read_exec(w);
  w->live &= ~(victims & exec);
  write_exec(w, exec & (leaves_helpers ? whole_quads(w->live) : ~victims));
}

static void kill_by_mask(wave *w, mf_inst inst) {
  uint64_t condition = read_scalar(w, operand_of(w, inst, 0));
  kill(w, operand_of(w, inst, 1).imm ? condition : ~condition,
       mf_opcode_of(w->f, inst) == MF_OP_SI_DEMOTE_I1);
}

static void kill_by_compare(wave *w, mf_inst inst) {
  datum value = read_value(w, operand_of(w, inst, 0));
  uint64_t victims = 0;
  for (unsigned lane = 0; lane < w->size; lane++)
    if (!(compare_floats(value.lanes[lane], (uint64_t)operand_of(w, inst, 1).imm) &
          operand_of(w, inst, 2).imm))
      victims |= lane_bit(lane);
  kill(w, victims, false);
}

static void enter_strict(wave *w, mf_inst inst, uint64_t lanes) {
  write_scalar(w, operand_of(w, inst, 0), read_exec(w));
  write_exec(w, lanes);
  write_scalar(w, mf_use(MF_REG_SCC), lanes != 0);
}

// False if it is not known.
static bool perform(wave *w, mf_inst inst) {
  mf_value first = operand_of(w, inst, 0);
  mf_value second = operand_of(w, inst, 1);
  if (mf_inst_is(w->f, inst, MF_IS_MIMG)) {
    sample(w, inst);
    return true;
  }
  switch (mf_opcode_of(w->f, inst)) {
  case MF_OP_IMPLICIT_DEF: copy(w, first, mf_with_flags(first, MF_UNDEF)); break;
  case MF_OP_COPY:
  case MF_OP_WQM:
  case MF_OP_SOFT_WQM:
  case MF_OP_STRICT_WWM:
  case MF_OP_STRICT_WQM:
  case MF_OP_EXIT_STRICT_WWM:
  case MF_OP_EXIT_STRICT_WQM:
  case MF_OP_V_READFIRSTLANE_B32: copy(w, first, second); break;
  case MF_OP_REG_SEQUENCE: join_parts(w, inst); break;
  case MF_OP_BUFFER_LOAD_DWORD_OFFSET: load(w, inst); break;
  case MF_OP_BUFFER_STORE_DWORD_OFFSET_exact: store_lanes(w, inst); break;
  case MF_OP_SI_KILL_I1_PSEUDO:
  case MF_OP_SI_KILL_I1_TERMINATOR:
  case MF_OP_SI_DEMOTE_I1: kill_by_mask(w, inst); break;
  case MF_OP_SI_KILL_F32_COND_IMM_PSEUDO:
  case MF_OP_SI_KILL_F32_COND_IMM_TERMINATOR: kill_by_compare(w, inst); break;
  case MF_OP_SI_LIVE_MASK: write_scalar(w, first, w->live); break;
  case MF_OP_ENTER_STRICT_WWM: enter_strict(w, inst, w->all_lanes); break;
  case MF_OP_ENTER_STRICT_WQM: enter_strict(w, inst, whole_quads(read_exec(w))); break;
  case MF_OP_SI_IF_BREAK:
    write_scalar(w, first, (read_scalar(w, second) & read_exec(w)) | read_scalar(w, operand_of(w, inst, 2)));
    break;
  case MF_OP_SI_END_CF: write_exec(w, read_exec(w) | read_scalar(w, first)); break;
  case MF_OP_EXP_DONE: break;
  default: return compute(w, inst);
  }
  return true;
}

// Sets some lanes aside in the instruction's result. True if no others are left.
static bool part_lanes(wave *w, mf_inst inst, uint64_t going_on) {
  uint64_t exec = read_exec(w);
  write_scalar(w, operand_of(w, inst, 0), exec & ~going_on);
  write_exec(w, exec & going_on);
  return !(exec & going_on);
}

static bool is_taken(wave *w, mf_inst branch) {
  switch (mf_opcode_of(w->f, branch)) {
  case MF_OP_S_CBRANCH_SCC0: return !read_scalar(w, mf_use(MF_REG_SCC));
  case MF_OP_S_CBRANCH_SCC1: return read_scalar(w, mf_use(MF_REG_SCC));
  case MF_OP_S_CBRANCH_VCCZ: return !read_scalar(w, vcc_of(w));
  case MF_OP_S_CBRANCH_VCCNZ: return read_scalar(w, vcc_of(w));
  case MF_OP_S_CBRANCH_EXECZ: return !read_exec(w);
  case MF_OP_S_CBRANCH_EXECNZ: return read_exec(w);
  case MF_OP_SI_IF:
  case MF_OP_SI_ELSE: return part_lanes(w, branch, read_scalar(w, operand_of(w, branch, 1)));
  case MF_OP_SI_LOOP:
    write_exec(w, read_exec(w) & ~read_scalar(w, operand_of(w, branch, 0)));
    return read_exec(w);
  default: return true;
  }
}

// None for an instruction that is no branch.
static mf_block target_of(const wave *w, mf_inst inst) {
  MF_EACH_OPERAND (operand, w->f, inst)
    if (mf_value_of(w->f, operand)->kind == MF_VALUE_BLOCK)
      return mf_value_of(w->f, operand)->block;
  return 0;
}

static mf_block stop_at(wave *w, mf_inst inst, const char *trouble) {
  mf_buffer text = {.arena = w->arena};
  mf_putf(&text, "%s: ", trouble);
  mf_print_inst(w->f, inst, &text);
  w->trace->trouble = mf_buffer_string(&text);
  return 0;
}

static mf_block go_on(wave *w, mf_inst inst, mf_block from, mf_block to) {
  return mf_find_edge(w->f, from, to) ? to : stop_at(w, inst, "control leaves by no edge after");
}

// Returns the next block, or none when the wave has ended.
static mf_block run_block(wave *w, mf_block block, uint32_t *steps) {
  const mf_function *f = w->f;
  // The block between the two sides of an `if` belongs to the lanes of both.
  MF_EACH_INST (inst, f, block)
    if (mf_opcode_of(f, inst) == MF_OP_SI_ELSE)
      write_exec(w, read_exec(w) | read_scalar(w, operand_of(w, inst, 1)));
  MF_EACH_INST (inst, f, block) {
    mf_opcode opcode = mf_opcode_of(f, inst);
    if (++*steps > MOST_STEPS)
      return stop_at(w, inst, "the wave never ends");
    if (opcode == MF_OP_S_ENDPGM ||
        (opcode == MF_OP_SI_EARLY_TERMINATE_SCC0 && !read_scalar(w, mf_use(MF_REG_SCC))))
      return 0;
    if (target_of(w, inst)) {
      if (is_taken(w, inst))
        return go_on(w, inst, block, target_of(w, inst));
    } else if (opcode != MF_OP_SI_EARLY_TERMINATE_SCC0 && !perform(w, inst)) {
      return stop_at(w, inst, "the interpreter does not know");
    }
  }
  return go_on(w, mf_block_at(f, block)->last, block, mf_block_at(f, block)->next);
}

static void set_arguments(wave *w, uint64_t seed) {
  MF_EACH_ITEM (argument, mf_block_at(w->f, w->f->first_block)->live_ins) {
    mf_value reg = mf_use(argument->reg);
    random_source random = {seed + reg.reg};
    datum value = uniform(random_bits(&random));
    for (unsigned lane = 1; is_vector(w, &reg) && lane < w->size; lane++)
      value.lanes[lane] = reg.reg == MF_REG_VGPR1 && lane % 4 ? value.lanes[lane - 1] : random_bits(&random);
    write_value(w, reg, &value, UINT64_MAX);
  }
}

const trace *run_wave(mf_arena *arena, const mf_function *f, launch start) {
  wave w = {.arena = arena,
            .f = f,
            .size = f->subtarget.wave_size,
            .all_lanes = UINT64_MAX >> (MOST_LANES - f->subtarget.wave_size),
            .implies_helpers = start.implies_helpers,
            .word_numbers.arena = arena,
            .trace = MF_NEW(arena, trace, 1)};
  w.live = start.pixels & w.all_lanes;
  for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
    w.memory[slot].defined = UINT64_MAX;
  set_arguments(&w, start.seed);
  write_exec(&w, start.implies_helpers ? whole_quads(w.live) : w.live);
  uint32_t steps = 0;
  for (mf_block block = f->first_block; block;)
    block = run_block(&w, block, &steps);
  return w.trace;
}

// Moves on to the lane's next store to the slot, and returns it or NULL.
static const store *next_store(const trace *t, unsigned lane, unsigned slot, uint32_t *index) {
  while (*index < t->stores[lane].count)
    if (t->stores[lane].items[(*index)++].slot == slot)
      return &t->stores[lane].items[*index - 1];
  return NULL;
}

static const char *compare_slot(mf_arena *arena, const trace *expected, const trace *found, unsigned lane,
                                unsigned slot) {
  uint32_t expected_index = 0;
  uint32_t found_index = 0;
  for (;;) {
    const store *wanted = next_store(expected, lane, slot, &expected_index);
    const store *made = next_store(found, lane, slot, &found_index);
    if (!wanted && !made)
      return NULL;
    if (!wanted || !made)
      return mf_format(arena, "lane %u stores too %s to slot %u", lane, made ? "often" : "seldom", slot);
    if (wanted->is_defined && wanted->value != made->value)
      return mf_format(arena, "lane %u stores a wrong value to slot %u, in its store %u", lane, slot,
                       expected_index);
  }
}

const char *find_difference(mf_arena *arena, const trace *expected, const trace *found) {
  const char *difference = expected->trouble ? expected->trouble : found->trouble;
  for (unsigned lane = 0; lane < MOST_LANES; lane++)
    for (unsigned slot = 0; !difference && slot < SLOT_COUNT; slot++)
      difference = compare_slot(arena, expected, found, lane, slot);
  return difference;
}
