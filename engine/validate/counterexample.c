// Shrinks an input on which the sides differ, and puts the difference into words.
#include <inttypes.h>

#include "execute/floats.h"
#include "validate/trial.h"

enum { MOST_SHOWN = 8, MOST_SHRINKING = 24 };

static void put_spot(mf_buffer *out, mf_spot spot) {
  uint64_t address = mf_spot_at(MF_IN_GLOBAL, spot);
  uint64_t region = address >> MF_REGION_SHIFT;
  uint32_t low = (uint32_t)spot;
  switch (mf_space_of(spot)) {
  case MF_IN_LDS: mf_putf(out, "lds[0x%x]", low); break;
  case MF_IN_GDS: mf_putf(out, "gds[0x%x]", low); break;
  case MF_IN_IMAGE: mf_putf(out, "channel %u of a texel", low / 4 % 4); break;
  case MF_IN_SCRATCH: mf_putf(out, spot == MF_OWN_STACK ? "its stack" : "scratch[0x%x]", low); break;
  case MF_IN_RESULT: mf_putf(out, "word %u of the result", low / 4); break;
  case MF_IN_FUNCTION: mf_put(out, "a sample or the like"); break;
  case MF_IN_HISTORY: mf_put(out, "a store that was overwritten"); break;
  case MF_IN_REGISTER:
    for (uint32_t n = 0; n < mf_regs_starting_at(low / 2).count; n++)
      if (mf_reg_units(mf_regs_starting_at(low / 2).items[n]).count == 2) {
        mf_putf(out, "$%s", mf_target_string(MF_NAMES_REG, mf_regs_starting_at(low / 2).items[n]));
        return;
      }
    mf_put(out, "$scc");
    break;
  case MF_IN_EXPORT:
    if (address >> 32 == MF_MAX_LANES)
      mf_putf(out, "message %u", low);
    else
      mf_putf(out, "channel %u of export %u", low / 4 % 4, low / 16);
    break;
  default:
    if (region == MF_REGION_KERNARG)
      mf_putf(out, "kernarg[%u]", low);
    else
      mf_putf(out, "global[0x%" PRIx64 "]", address);
  }
}

// With the float or the negative number that it may stand for.
static void put_value(mf_buffer *out, uint32_t value) {
  float number = mf_float_value(value);
  mf_putf(out, value < 10 ? "%u" : "0x%x", value);
  if (value >= -4096U)
    mf_putf(out, " (%d)", (int32_t)value);
  else if (value == 1U << 31 || !isfinite(number) || (fabsf(number) > 1e-9F && fabsf(number) < 1e12F))
    mf_putf(out, " (%#.7g)", number);
}

static void put_event(mf_buffer *out, const mf_mismatch *m, unsigned side) {
  if (!m->uops[side]) {
    mf_put(out, "nothing");
    return;
  }
  bool has_value = m->uops[side]->kind == MF_UOP_STORE || m->uops[side]->kind == MF_UOP_MESSAGE;
  if (has_value)
    put_value(out, m->values[side]);
  mf_put(out, has_value ? " to " : "a read of ");
  put_spot(out, m->spots[side]);
}

static void put_mismatch(mf_buffer *out, const mf_mismatch *m, const mf_trace *after) {
  if (m->kind == MF_OTHER_ENDING) {
    mf_putf(out, "it ended before, and now %s", after->reason);
  } else if (m->kind == MF_OTHER_BARRIERS) {
    mf_putf(out, "the wave passed %u barriers before, and passes %u after", m->values[MF_BEFORE],
            m->values[MF_AFTER]);
  } else if (m->kind == MF_OTHER_EVENT) {
    mf_putf(out, "in lane %u, the next volatile access or message was ", m->lane);
    put_event(out, m, MF_BEFORE);
    mf_put(out, " before, and is ");
    put_event(out, m, MF_AFTER);
    mf_put(out, " after");
  } else {
    mf_putf(out, "in lane %u, ", m->lane);
    put_spot(out, m->spots[MF_BEFORE]);
    if (m->kind == MF_PASSED_BARRIER) {
      mf_put(out, " is written on the other side of a barrier");
      return;
    }
    for (unsigned side = MF_BEFORE; side <= MF_AFTER; side++) {
      mf_put(out, side == MF_BEFORE ? " gets " : " before, and ");
      if (m->kind == (side == MF_BEFORE ? MF_EXTRA_WRITE : MF_LOST_WRITE))
        mf_put(out, "nothing");
      else
        put_value(out, m->values[side]);
    }
    mf_put(out, " after");
  }
}

// What the watched lane read, in order, and each once. Values that the ABI fixes say nothing.
static mf_givens inputs_read(mf_arena *arena, const mf_pairing *pair, const mf_trace *before) {
  mf_givens reads = {0};
  mf_map seen = {.arena = arena};
  MF_EACH_ITEM (entry, before->tape) {
    mf_spot spot = entry->spot;
    bool is_fixed =
        mf_space_of(spot) == MF_IN_REGISTER && pair->abi->registers[(uint32_t)spot / 4].kind == MF_A_CONSTANT;
    if (spot && !is_fixed && !(*mf_map_slot(&seen, spot))++)
      MF_PUSH(arena, reads, (mf_given){spot, entry->results[MF_LOW_RESULT]});
  }
  return reads;
}

// The first and the last: the arguments, and what is nearest to the difference.
static void put_inputs(mf_buffer *out, const mf_pairing *pair, const mf_input *input,
                       const mf_trace *before) {
  mf_givens reads = inputs_read(out->arena, pair, before);
  mf_putf(out, "$exec = 0x%" PRIx64, before->lanes);
  for (uint32_t n = 0; n < reads.count; n++) {
    if (n == MOST_SHOWN && reads.count > 2 * MOST_SHOWN) {
      mf_putf(out, ", %u more", reads.count - 2 * MOST_SHOWN);
      n = reads.count - MOST_SHOWN;
    }
    mf_put(out, ", ");
    put_spot(out, reads.items[n].spot);
    mf_put(out, " = ");
    put_value(out, reads.items[n].value);
  }
  MF_EACH_ITEM (forced, input->forced) {
    mf_put(out, "; taking '");
    mf_print_inst(mf_function_of(before->x), forced->inst, out);
    mf_putf(out, "' to be %s", forced->outcome ? "true" : "false");
  }
}

static mf_uop_origin origin_of(const mf_executable *x, const mf_uop *uop) {
  return uop && x->origins.count ? *mf_origin_of(x, uop) : (mf_uop_origin){0};
}

void mf_describe_difference(mf_pairing *pair, const mf_input *input, mf_judgement *judgement) {
  mf_arena *scratch = mf_arena_child(pair->arena);
  mf_attempted_input tried = mf_try_input(pair, input, scratch);
  mf_input watched = *input;
  watched.watched_lane = tried.mismatch.lane;
  mf_buffer reason = {.arena = pair->arena};
  mf_buffer inputs = {.arena = pair->arena};
  put_mismatch(&reason, &tried.mismatch, tried.traces[MF_AFTER]);
  put_inputs(&inputs, pair, input, mf_record_before(pair, &watched, scratch));
  judgement->reason = mf_buffer_string(&reason);
  judgement->inputs = mf_buffer_string(&inputs);
  judgement->counterexample = *input;
  for (unsigned side = MF_BEFORE; side <= MF_AFTER; side++)
    judgement->places[side] = origin_of(pair->sides[side], tried.mismatch.uops[side]);
  mf_arena_free(scratch);
}

// The smaller input replaces the other if the sides still differ on it.
static mf_attempted_input try_smaller(mf_pairing *pair, mf_input *input, mf_input smaller,
                                      mf_arena *scratch) {
  mf_attempted_input tried = mf_try_input(pair, &smaller, scratch);
  if (tried.result == MF_DISAGREED)
    *input = smaller;
  return tried;
}

// One lane if that will do, or else one quad; then zeros for what it reads, while that is cheap.
void mf_explain_difference(mf_pairing *pair, mf_input input, mf_judgement *judgement) {
  mf_arena *scratch = mf_arena_child(pair->arena);
  const mf_executable *before = pair->sides[MF_BEFORE];
  pair->records_tapes = false;
  uint64_t work_limit = pair->work + 4000000;
  input.watched_lane = try_smaller(pair, &input, input, scratch).mismatch.lane;
  mf_input smaller = input;
  smaller.lanes &= mf_whole_quads(mf_lane_bit(input.watched_lane));
  try_smaller(pair, &input, smaller, scratch);
  smaller.lanes =
      before->implies_helpers && before->sees_lanes ? smaller.lanes : mf_lane_bit(input.watched_lane);
  try_smaller(pair, &input, smaller, scratch);
  mf_givens reads = inputs_read(scratch, pair, mf_record_before(pair, &input, scratch));
  for (uint32_t n = 0; n < reads.count && n < MOST_SHRINKING && pair->work < work_limit; n++) {
    MF_RESERVE(pair->arena, input.given, input.given.count + 1);
    for (uint32_t value = 0; value < 2 && value < reads.items[n].value; value++) {
      smaller = input;
      MF_PUSH(pair->arena, smaller.given, (mf_given){reads.items[n].spot, value});
      if (try_smaller(pair, &input, smaller, scratch).result == MF_DISAGREED)
        break;
    }
  }
  mf_arena_free(scratch);
  mf_describe_difference(pair, &input, judgement);
}

void mf_explain_ending(mf_arena *arena, const mf_trace *trace, unsigned side, mf_judgement *judgement) {
  mf_uop_origin origin = origin_of(trace->x, trace->last);
  mf_opcode opcode = origin.f ? mf_opcode_of(origin.f, origin.inst) : 0;
  judgement->places[side] = origin;
  judgement->places[!side] = (mf_uop_origin){0};
  judgement->reason = trace->reason ? trace->reason
                      : opcode == MF_OP_INLINEASM || opcode == MF_OP_INLINEASM_BR
                          ? "it has inline assembly"
                          : mf_format(arena, "%s has no meaning yet, in this form",
                                      mf_target_string(MF_NAMES_OPCODE, opcode));
}
