// Sub-register indices, registers and register masks.
#include <inttypes.h>

#include "gen/target/generator.h"

struct register_facts {
  MF_VECTOR(mf_subreg_info) subregs;
  MF_VECTOR(mf_reg_info) regs;
  MF_VECTOR(uint64_t) masks;
  mf_buffer irregular_parts;
  uint32_t subreg_at[MF_MAX_REG_UNITS][MF_MAX_REG_UNITS + 1];
  uint32_t unit_count;
};

void start_registers(generator *self) {
  struct register_facts *facts = self->registers = MF_NEW(self->arena, struct register_facts, 1);
  facts->irregular_parts = new_buffer(self);
  MF_PUSH(self->arena, facts->subregs, (mf_subreg_info){.lanes = UINT64_MAX});
  MF_EXTEND(self->arena, facts->regs, 1);
}

static void read_subreg(generator *self) {
  struct register_facts *facts = self->registers;
  uint32_t id = define_name(self, MF_NAMES_SUBREG, word_at(self, 1));
  put_name_macro(self, MF_NAMES_SUBREG, word_at(self, 1), id);
  mf_subreg_info added = {field(self, "lanes"), field(self, "offset"), field(self, "bits"), 0};
  if (added.offset + added.bits > MF_MAX_REG_UNITS * MF_UNIT_BITS)
    refuse(self, word_at(self, 1), "lies beyond the widest register");
  facts->subreg_at[added.offset / MF_UNIT_BITS][added.bits / MF_UNIT_BITS] = id;
  // Ranking by the last bit keeps the rows of narrow classes short.
  for (uint32_t other = 1; other < id; other++) {
    mf_subreg_info *known = &facts->subregs.items[other];
    if (known->offset + known->bits > added.offset + added.bits)
      known->rank++;
    else
      added.rank++;
  }
  MF_PUSH(self->arena, facts->subregs, added);
}

uint32_t subreg_rank(generator *self, unsigned offset, unsigned bits) {
  struct register_facts *facts = self->registers;
  if (offset + bits > MF_MAX_REG_UNITS * MF_UNIT_BITS ||
      !facts->subreg_at[offset / MF_UNIT_BITS][bits / MF_UNIT_BITS])
    refuse(self, word_at(self, 1), "has a part with no index");
  return facts->subregs.items[facts->subreg_at[offset / MF_UNIT_BITS][bits / MF_UNIT_BITS]].rank;
}

// From vgpr[4:5] to vgpr4_vgpr5, after adding `shift` to the numbers.
static mf_text spell_out(generator *self, mf_text brief, uint32_t shift) {
  mf_text prefix = mf_take_until(&brief, "[");
  if (!brief.length)
    return prefix;
  mf_text numbers = mf_take_until(&brief, "]");
  uint64_t first = number_of(self, mf_take_until(&numbers, ":"));
  uint64_t last = numbers.length ? number_of(self, numbers) : first;
  mf_buffer name = new_buffer(self);
  for (uint64_t number = first; number <= last; number++) {
    mf_put(&name, number > first ? "_" : "");
    mf_put_text(&name, prefix);
    mf_put_int(&name, (int64_t)(number + shift));
  }
  mf_put_text(&name, brief);
  return mf_buffer_text(&name);
}

static mf_reg find_reg(generator *self, mf_text brief) {
  return find_name(self, MF_NAMES_REG, spell_out(self, brief, 0));
}

// Of the numbered registers, only the low ones of 32 bits get an enumerator.
static void read_register(generator *self) {
  struct register_facts *facts = self->registers;
  mf_text brief = word_at(self, 1);
  bool numbered = memchr(brief.start, '[', brief.length);
  uint32_t count = field(self, "repeat") ? field(self, "repeat") : 1;
  for (uint32_t at = 0; at < count; at++) {
    uint32_t shift = at * field(self, "step");
    mf_reg_info reg = {.first_unit = field(self, "unit") + (2 * (uint64_t)shift),
                       .index = field(self, "index") + shift,
                       .unit_count = field(self, "units"),
                       .is_constant = field(self, "constant")};
    mf_text name = spell_out(self, brief, shift);
    uint32_t id = define_name(self, MF_NAMES_REG, name);
    if (!numbered || (reg.unit_count == 2 && shift < 128))
      put_name_macro(self, MF_NAMES_REG, name, id);
    if (facts->unit_count < (uint32_t)reg.first_unit + reg.unit_count)
      facts->unit_count = reg.first_unit + reg.unit_count;
    MF_PUSH(self->arena, facts->regs, reg);
  }
}

static void read_irregular(generator *self) {
  mf_reg reg = find_reg(self, word_at(self, 1));
  self->registers->regs.items[reg].is_irregular = true;
  for (uint32_t at = 2; at < self->words.count; at += 2)
    mf_putf(&self->registers->irregular_parts, "{%u, %u, %u},\n", reg,
            find_name(self, MF_NAMES_SUBREG, word_at(self, at)), find_reg(self, word_at(self, at + 1)));
}

mf_reg_run read_run(generator *self, mf_text word) {
  mf_reg first = find_reg(self, mf_take_until(&word, ".."));
  mf_reg last = word.length ? find_reg(self, mf_take_until(&word, "/")) : first;
  return (mf_reg_run){first, last, word.length ? number_of(self, word) : 1};
}

void set_base_class(generator *self, mf_reg reg, mf_class class) {
  self->registers->regs.items[reg].base_class = class;
}

static uint32_t mask_words(const generator *self) { return (self->registers->regs.count + 63) / 64; }

static void read_mask(generator *self) {
  uint32_t id = define_name(self, MF_NAMES_MASK, word_at(self, 1));
  put_name_macro(self, MF_NAMES_MASK, word_at(self, 1), id);
  MF_EXTEND(self->arena, self->registers->masks, (size_t)(id + 1) * mask_words(self));
}

static void read_preserves(generator *self) {
  uint64_t *mask = self->registers->masks.items + self->registers->masks.count - mask_words(self);
  for (uint32_t at = 1; at < self->words.count; at++) {
    mf_reg_run run = read_run(self, word_at(self, at));
    for (mf_reg reg = run.first; reg <= run.last; reg += run.step)
      mf_bit_set(mask, reg);
  }
}

const statement_reader register_readers[] = {{"subreg", read_subreg},       {"register", read_register},
                                             {"irregular", read_irregular}, {"mask", read_mask},
                                             {"preserves", read_preserves}, {0}};

// Lists the registers that start at each unit, the narrowest first.
static void write_units(generator *self) {
  const struct register_facts *facts = self->registers;
  mf_ids *starting = MF_NEW(self->arena, mf_ids, facts->unit_count + 1);
  for (unsigned width = 1; width <= MF_MAX_REG_UNITS; width++)
    for (mf_reg reg = 1; reg < facts->regs.count; reg++)
      if (facts->regs.items[reg].unit_count == width)
        MF_PUSH(self->arena, starting[facts->regs.items[reg].first_unit], reg);
  mf_ids numbers = {0};
  mf_ids starts = {0};
  mf_ids regs = {0};
  for (uint32_t unit = 0; unit <= facts->unit_count; unit++) {
    MF_PUSH(self->arena, numbers, unit);
    MF_PUSH(self->arena, starts, regs.count);
    MF_EACH_ITEM (reg, starting[unit]) {
      MF_PUSH(self->arena, regs, *reg);
    }
  }
  mf_putf(&self->header, "#define MF_UNIT_COUNT %u\n", facts->unit_count);
  write_numbers(self, "uint16_t mf_unit_numbers", numbers.items, numbers.count);
  write_numbers(self, "uint16_t mf_unit_reg_starts", starts.items, starts.count);
  write_numbers(self, "uint16_t mf_unit_regs", regs.items, regs.count);
}

void write_registers(generator *self) {
  struct register_facts *facts = self->registers;
  mf_buffer subregs = new_buffer(self);
  MF_EACH_ITEM (subreg, facts->subregs) {
    mf_putf(&subregs, "{%#" PRIx64 ", %u, %u, %u},\n", subreg->lanes, subreg->offset, subreg->bits,
            subreg->rank);
  }
  write_array(self, "mf_subreg_info mf_subreg_infos", &subregs);
  mf_ids by_place = {0};
  for (unsigned offset = 0; offset < MF_MAX_REG_UNITS; offset++)
    for (unsigned width = 0; width <= MF_MAX_REG_UNITS; width++)
      MF_PUSH(self->arena, by_place, facts->subreg_at[offset][width]);
  write_numbers(self, "mf_subreg mf_subregs_by_place", by_place.items, by_place.count);

  mf_buffer regs = new_buffer(self);
  MF_EACH_ITEM (reg, facts->regs) {
    mf_putf(&regs, "{%u,%u,%u,%u,%d,%d},\n", reg->first_unit, reg->base_class, reg->index, reg->unit_count,
            reg->is_constant, reg->is_irregular);
  }
  write_array(self, "mf_reg_info mf_reg_infos", &regs);
  mf_put(&facts->irregular_parts, "{0},\n");
  write_array(self, "mf_irregular_part mf_irregular_parts", &facts->irregular_parts);
  write_units(self);
  write_bits(self, "uint64_t mf_mask_words", facts->masks.items, facts->masks.count);
}
