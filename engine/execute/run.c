// The loop that runs operations, and the flow of control.
#include "execute/wave.h"

enum { DEEPEST_CALL = 64, FORCED_TIMES = 4 };

// Aligned, so that no vector straddles two cache lines.
static mf_lane_row *new_rows(mf_arena *arena, size_t count) {
  enum { CACHE_LINE = 64 };
  char *memory = mf_reallocate(arena, NULL, 0, count * sizeof(mf_lane_row) + CACHE_LINE);
  return (void *)(memory + -(uintptr_t)memory % CACHE_LINE);
}

mf_wave *mf_new_wave(mf_arena *arena, const mf_executable *x, const mf_abi *abi) {
  mf_wave *w = MF_NEW(arena, mf_wave, 1);
  *w = (mf_wave){.arena = arena,
                 .x = x,
                 .abi = abi,
                 .size = x->wave_size,
                 .all_lanes = mf_low_bits(x->wave_size),
                 .is_ready = MF_NEW(arena, uint8_t, x->words.count),
                 .is_constant = MF_NEW(arena, uint8_t, x->words.count),
                 .exec_word = mf_word_of_reg(MF_REG_EXEC),
                 .scc_word = mf_word_of_reg(MF_REG_SCC),
                 .mode_word = mf_word_of_reg(MF_REG_MODE),
                 .has_avx2 = MF_HAS_AVX2,
                 .spread = *new_rows(arena, 1),
                 .rubbish = *new_rows(arena, 1)};
  mf_spread_over(w->spread, w->spread_lanes, w->size);
  MF_EACH_ITEM (uop, x->uops)
    w->loops[uop->meaning] = mf_loop_of(uop->meaning, w->has_avx2);
  return w;
}

void mf_stop(mf_wave *w, mf_ending ending, const char *reason) {
  if (w->is_stopped)
    return;
  w->is_stopped = true;
  w->trace->ending = ending;
  w->trace->reason = reason;
}

void mf_stop_as_undefined(mf_wave *w, const char *reason) {
  if (w->is_careful && !w->launch.input->forced.count)
    mf_stop(w, MF_WAS_UNDEFINED, reason);
}

// Control

typedef struct {
  const mf_uop *returns[DEEPEST_CALL];
  const mf_procedure *procedures[DEEPEST_CALL];
  unsigned depth;
} call_stack;

static const mf_uop *branch(mf_wave *w, const mf_uop *jump) {
  mf_scalar condition = mf_read_scalar(w, jump->sources[0]);
  if (condition.undefined && !(condition.bits & ~condition.undefined))
    mf_stop_as_undefined(w, "a branch rests on an undefined value");
  bool is_taken = !condition.bits == (jump->kind == MF_UOP_JUMP_IF_ZERO);
  w->trace->path = mf_hash_pair(w->trace->path + w->exec, is_taken ? jump->offset + 1 : 0);
  return is_taken ? &w->x->uops.items[jump->number] : jump + 1;
}

static const mf_uop *call(mf_wave *w, const mf_uop *uop, call_stack *stack) {
  mf_scalar address = mf_read_scalar(w, uop->sources[0]);
  const mf_procedure *callee = NULL;
  MF_EACH_ITEM (procedure, w->x->procedures)
    if (procedure->address == address.bits)
      callee = procedure;
  if (!callee || !callee->f->first_block) {
    mf_stop(w, MF_MET_UNKNOWN, "it calls a function whose code is not at hand");
    return uop;
  }
  stack->depth += uop->kind == MF_UOP_CALL;
  bool is_active = stack->depth == DEEPEST_CALL;
  for (unsigned n = 0; !is_active && callee->has_own_words && n < stack->depth; n++)
    is_active = stack->procedures[n] == callee;
  if (is_active) {
    mf_stop(w, MF_RAN_TOO_LONG, "it calls itself, too deeply or before its frame is laid out");
    return uop;
  }
  if (uop->kind == MF_UOP_CALL)
    stack->returns[stack->depth] = uop + 1;
  stack->procedures[stack->depth] = callee;
  return &w->x->uops.items[callee->first_uop];
}

// Physical results are where the reference has them: a branch to the end of a shader lists none.
__attribute__((noinline)) static void finish(mf_wave *w, const mf_uop *exit) {
  const mf_executable *x = w->x;
  const mf_trace *reference = w->options.reference;
  if (reference && reference->last && reference->last->kind == MF_UOP_RETURN && exit->kind == MF_UOP_RETURN) {
    bool is_physical = true;
    for (uint32_t n = 0; n < reference->last->number; n++)
      is_physical &= reference->x->returned.items[reference->last->offset + n].word < MF_PHYSICAL_WORDS;
    x = is_physical ? reference->x : x;
    exit = is_physical ? reference->last : exit;
  }
  uint64_t lanes = w->x->implies_helpers ? w->exec & mf_live_lanes(w) : w->exec;
  uint32_t position = 0;
  for (uint32_t n = 0; n < exit->number; n++) {
    mf_slot slot = x->returned.items[exit->offset + n];
    for (unsigned index = 0; index < slot.count; index++, position += 4) {
      mf_lane_row spare[2];
      const uint32_t *values = mf_read_word(w, slot, index, MF_VALUES, spare[0]);
      const uint32_t *undefined = w->is_careful ? mf_read_word(w, slot, index, MF_UNDEFINED, spare[1]) : NULL;
      MF_EACH_WORD_BIT (lane, lanes)
        mf_store_bytes(w, mf_lane_spot(MF_IN_RESULT, lane, position), 4, lane,
                       (mf_scalar){values[lane], undefined ? undefined[lane] : 0});
    }
  }
  mf_stop(w, MF_FINISHED, NULL);
}

static void send_message(mf_wave *w, const mf_uop *uop) {
  mf_add_event(w, 0, mf_spot_at(MF_IN_EXPORT, mf_pair(MF_MAX_LANES, uop->number)),
               mf_read_scalar(w, uop->sources[0]));
}

static void record_move(mf_wave *w, const mf_uop *uop) {
  if (w->options.records_tape)
    mf_record_move(w, uop);
}

// Returns the next operation.
static inline const mf_uop *step(mf_wave *w, const mf_uop *uop, call_stack *stack) {
  switch ((mf_uop_kind)uop->kind) {
  case MF_UOP_COMPUTE: mf_run_compute(w, uop); break;
  case MF_UOP_UNDEFINE: mf_undefine(w, uop->results[0], mf_lanes_chosen(w, uop)); break;
  case MF_UOP_COPY:
    record_move(w, uop);
    mf_copy_words(w, uop->results[0], uop->sources[0], mf_lanes_chosen(w, uop));
    break;
  case MF_UOP_READ_INDEXED:
  case MF_UOP_WRITE_INDEXED: mf_run_indexed(w, uop); break;
  case MF_UOP_SHUFFLE:
    record_move(w, uop);
    mf_run_shuffle(w, uop);
    break;
  case MF_UOP_READ_LANE: record_move(w, uop); // fall through
  case MF_UOP_WRITE_LANE: mf_run_lane_move(w, uop); break;
  case MF_UOP_LOAD:
  case MF_UOP_STORE:
  case MF_UOP_ATOMIC: mf_run_access(w, uop); break;
  case MF_UOP_UNINTERPRETED: mf_run_uninterpreted(w, uop); break;
  case MF_UOP_BARRIER: w->trace->barriers++; // fall through
  case MF_UOP_FENCE: w->syncs++; break;
  case MF_UOP_MESSAGE: send_message(w, uop); break;
  case MF_UOP_JUMP: return &w->x->uops.items[uop->number];
  case MF_UOP_JUMP_IF_ZERO:
  case MF_UOP_JUMP_UNLESS_ZERO: return branch(w, uop);
  case MF_UOP_CALL:
  case MF_UOP_TAIL_CALL: return call(w, uop, stack);
  case MF_UOP_RETURN:
    if (stack->depth)
      return stack->returns[stack->depth--];
    // fall through
  case MF_UOP_END: finish(w, uop); break;
  case MF_UOP_UNREACHABLE: mf_stop(w, MF_WAS_UNDEFINED, "it traps, or runs off the end of a block"); break;
  case MF_UOP_UNKNOWN: mf_stop(w, MF_MET_UNKNOWN, NULL); break;
  }
  return uop + 1;
}

static void force_compares(mf_wave *w, const mf_input *input) {
  const mf_executable *x = w->x;
  w->forced = input->forced.count ? MF_NEW(w->run_arena, uint8_t, x->uops.count) : NULL;
  MF_EACH_ITEM (forced, input->forced)
    for (uint32_t n = 0; n < x->uops.count; n++)
      if (x->uops.items[n].origin < x->inst_count && mf_origin_of(x, &x->uops.items[n])->inst == forced->inst)
        w->forced[n] = 2 * FORCED_TIMES + forced->outcome;
}

static void start(mf_wave *w, const mf_input *input, const mf_run_options *options, mf_arena *arena) {
  const mf_executable *x = w->x;
  w->trace = MF_NEW(arena, mf_trace, 1);
  *w->trace = (mf_trace){.x = x,
                         .cell_numbers.arena = arena,
                         .races.arena = arena,
                         .coverage = MF_NEW(arena, mf_coverage, x->uops.count),
                         .had_choices = x->has_loose_frame};
  w->run_arena = arena;
  w->options = *options;
  w->is_careful = options->is_careful;
  w->is_stopped = false;
  w->random = options->variant;
  w->exec = w->written_regions = w->syncs = 0;
  w->uop = x->uops.items;
  w->touches = (mf_map){.arena = arena};
  for (mf_plane plane = MF_VALUES; plane <= (w->is_careful ? MF_UNDEFINED : MF_VALUES); plane++)
    if (!w->planes[plane])
      w->planes[plane] = new_rows(w->arena, x->words.count);
  if (w->is_careful)
    memset(w->is_constant, 0, x->words.count);
  memcpy(w->is_ready, w->is_constant, x->words.count);
  force_compares(w, input);
  w->launch = mf_launch_wave(arena, w->abi, input, w->size);
  uint64_t lanes = w->trace->lanes = w->launch.lanes;
  w->watched_lane = input->watched_lane & (w->size - 1);
  w->watched_lane = w->trace->watched_lane = mf_witness_among(w, lanes) - 1;
  for (unsigned lane = 0; lane < w->size; lane++)
    w->rubbish[lane] = (uint32_t)input->seed + lane * 0x9e3779b9U;
  if (options->records_tape)
    mf_start_tape(w);
  mf_prepare_word(w, w->mode_word);
  uint32_t skew =
      options->variant && x->has_loose_frame ? mf_hash_pair(options->variant, 0) % 32 * MF_CALLERS_STACK : 0;
  mf_write_scalar(w, (mf_slot){.word = MF_WORD_STACK_SKEW, .count = 1}, (mf_scalar){skew, 0});
  mf_write_scalar(w, (mf_slot){.word = MF_WORD_LIVE, .count = 2}, (mf_scalar){lanes, 0});
  mf_write_scalar(w, (mf_slot){.word = w->exec_word, .count = 2},
                  (mf_scalar){x->implies_helpers ? mf_whole_quads(lanes) : lanes, 0});
}

// What `step` does too, for most operations of a plain run, and in half the time.
static inline void run_simple(mf_wave *w, const mf_uop *uop) {
  mf_slot result = uop->results[0];
  uint64_t lanes = mf_lanes_chosen(w, uop);
  if (uop->kind == MF_UOP_COPY) {
    for (unsigned index = 0; index < result.count; index++)
      mf_write_whole_word(w, result.word + index, mf_is_vector(result),
                          mf_row_of_word(w, uop->sources[0].word + index, MF_VALUES), lanes);
    return;
  }
  mf_sources sources;
  mf_results out;
  mf_fetch_plain_sources(w, uop, MF_VALUES, &sources);
  w->loops[uop->meaning](&sources, *w->planes[MF_VALUES][w->mode_word],
                         uop->lanes == MF_ON_SCALARS ? MF_LANE_GROUP : w->size, &out);
  mf_write_whole_word(w, result.word, mf_is_vector(result), out.low, lanes);
}

static void run_to_end(mf_wave *w) {
  mf_trace *trace = w->trace;
  call_stack stack = {.procedures = {w->x->procedures.items}};
  const mf_uop *first = w->x->uops.items;
  for (const mf_uop *uop = first; !w->is_stopped;) {
    uint8_t witness = w->witness;
    mf_coverage *coverage = &trace->coverage[uop - first];
    if (uop->is_simple && witness && !w->is_careful && !w->options.records_tape && mf_rounds_to_nearest(w)) {
      const mf_uop *start = uop;
      uint64_t instructions = 0;
      for (; uop->is_simple; uop++, coverage++) {
        run_simple(w, uop);
        instructions += uop->is_first;
        (*coverage)[MF_RAN] = witness;
      }
      trace->steps += uop - start;
      trace->instructions += instructions;
    }
    if (++trace->steps > w->options.step_limit)
      mf_stop(w, MF_RAN_TOO_LONG, "it does not end within the limit of steps");
    w->uop = uop;
    trace->instructions += uop->is_first;
    uop = step(w, uop, &stack);
    if (witness || (witness = w->witness))
      (*coverage)[MF_RAN] = witness;
  }
}

MF_VECTORIZED(void, mf_run_to_end, run_to_end, w->has_avx2, (mf_wave * w), (w))

mf_trace *mf_execute(mf_wave *w, const mf_input *input, const mf_run_options *options, mf_arena *arena) {
  start(w, input, options, arena);
  mf_run_to_end(w);
  w->trace->mode = *w->planes[MF_VALUES][w->mode_word];
  w->trace->last = w->uop;
  return w->trace;
}
