// Features, processors and scheduling models.
#include "gen/target/generator.h"

struct processor_facts {
  MF_VECTOR(mf_processor_info) processors;
  // A set of features for each feature, and then one for each processor.
  MF_VECTOR(uint64_t) feature_sets;
  mf_names families, models;
  MF_VECTOR(mf_timing) timings;
  uint32_t class_count;
};

void start_processors(generator *self) {
  struct processor_facts *facts = self->processors = MF_NEW(self->arena, struct processor_facts, 1);
  facts->families.arena = facts->models.arena = self->arena;
  MF_EXTEND(self->arena, facts->processors, 1);
}

static uint32_t feature_count(const generator *self) {
  return self->spaces[MF_NAMES_FEATURE].texts.count + 1;
}

static uint64_t *feature_set(generator *self, uint32_t index) {
  size_t words = (feature_count(self) + 63) / 64;
  MF_EXTEND(self->arena, self->processors->feature_sets, (index + 1) * words);
  return self->processors->feature_sets.items + (index * words);
}

static void read_feature_set(generator *self, uint32_t index, uint32_t first_word) {
  for (uint32_t at = first_word; at < self->words.count; at++)
    mf_bit_set(feature_set(self, index), find_name(self, MF_NAMES_FEATURE, word_at(self, at)));
}

static void read_implies(generator *self) {
  read_feature_set(self, find_name(self, MF_NAMES_FEATURE, word_at(self, 1)), 2);
}

static void read_features(generator *self) {
  read_feature_set(self, feature_count(self) + self->processors->processors.count - 1, 1);
}

uint32_t find_family(generator *self, mf_text processor) {
  uint32_t family = mf_names_add(&self->processors->families, processor) - 1;
  if (family >= MF_MAX_FAMILIES)
    refuse(self, processor, "is a family too many");
  return family;
}

static void read_processor(generator *self) {
  struct processor_facts *facts = self->processors;
  put_name_macro(self, MF_NAMES_PROCESSOR, word_at(self, 1),
                 define_name(self, MF_NAMES_PROCESSOR, word_at(self, 1)));
  MF_PUSH(
      self->arena, facts->processors,
      (mf_processor_info){.lds_bytes = field(self, "lds"),
                          .first_timing = (mf_names_add(&facts->models, text_field(self, "model")) - 1) *
                                          facts->class_count * MF_TIMING_VARIANT_COUNT,
                          .sgprs = {field(self, "sgprs"), field(self, "granule"), field(self, "addressable")},
                          .family = find_family(self, text_field(self, "family")),
                          .max_waves = field(self, "waves")});
}

static void read_wave(generator *self) {
  mf_processor_info *processor = &MF_LAST(self->processors->processors);
  bool is_wave64 = field(self, "size") == 64;
  processor->modes[is_wave64] = field(self, "mode");
  processor->vgprs[is_wave64] =
      (mf_register_supply){field(self, "vgprs"), field(self, "granule"), field(self, "addressable")};
}

static void read_model(generator *self) {
  struct processor_facts *facts = self->processors;
  facts->class_count = field(self, "classes");
  size_t models = mf_names_add(&facts->models, word_at(self, 1));
  MF_EXTEND(self->arena, facts->timings, models * facts->class_count * MF_TIMING_VARIANT_COUNT);
}

// A timing holds for the later variants too, until they get their own.
static void read_timing(generator *self) {
  static const char *const variants[MF_TIMING_VARIANT_COUNT] = {"plain", "vector", "wide"};
  struct processor_facts *facts = self->processors;
  const mf_names *resources = &self->spaces[MF_NAMES_RESOURCE];
  uint64_t class = number_of(self, word_at(self, 1));
  if (class >= facts->class_count || resources->texts.count >= MF_MAX_RESOURCES)
    refuse(self, word_at(self, 1), "does not fit the model");
  mf_timing timing = {.latency = field(self, "latency"),
                      .result_latency = field(self, "result-latency"),
                      .micro_ops = field(self, "micro-ops"),
                      .read_delay = field(self, "read-delay")};
  for (uint32_t resource = 1; resource <= resources->texts.count; resource++)
    timing.busy[resource] = field(self, mf_copy_text(self->arena, mf_names_text(resources, resource)));
  mf_timing *row =
      facts->timings.items + facts->timings.count - ((facts->class_count - class) * MF_TIMING_VARIANT_COUNT);
  bool holds = false;
  for (unsigned variant = 0; variant < MF_TIMING_VARIANT_COUNT; variant++) {
    holds |= mf_text_is(word_at(self, 2), variants[variant]);
    if (holds)
      row[variant] = timing;
  }
}

const statement_reader processor_readers[] = {{"implies", read_implies},
                                              {"features", read_features},
                                              {"processor", read_processor},
                                              {"wave", read_wave},
                                              {"model", read_model},
                                              {"timing", read_timing},
                                              {0}};

// Gives each feature itself, and every set all that its members imply.
static void close_feature_sets(generator *self) {
  uint32_t features = feature_count(self);
  uint32_t sets = features + self->processors->processors.count;
  for (uint32_t feature = 1; feature < features; feature++) {
    mf_bit_set(feature_set(self, feature), feature);
    for (uint32_t set = 0; set < sets; set++)
      if (mf_bit(feature_set(self, set), feature))
        for (uint32_t word = 0; word < (features + 63) / 64; word++)
          feature_set(self, set)[word] |= feature_set(self, feature)[word];
  }
}

static void put_file(mf_buffer *out, mf_register_supply file) {
  mf_putf(out, "{%u, %u, %u}, ", file.total, file.granule, file.addressable);
}

void write_processors(generator *self) {
  const struct processor_facts *facts = self->processors;
  mf_buffer processors = new_buffer(self);
  MF_EACH_ITEM (processor, facts->processors) {
    mf_putf(&processors, "{%u, %u, ", processor->lds_bytes, processor->first_timing);
    put_file(&processors, processor->sgprs);
    mf_put(&processors, "{");
    put_file(&processors, processor->vgprs[0]);
    put_file(&processors, processor->vgprs[1]);
    mf_putf(&processors, "}, {%u, %u}, %u, %u},\n", processor->modes[0], processor->modes[1],
            processor->family, processor->max_waves);
  }
  mf_buffer timings = new_buffer(self);
  MF_EACH_ITEM (timing, facts->timings) {
    mf_putf(&timings, "{%u, %u, %u, %u, {", timing->latency, timing->result_latency, timing->micro_ops,
            timing->read_delay);
    for (unsigned resource = 0; resource < MF_MAX_RESOURCES; resource++)
      mf_putf(&timings, "%u,", timing->busy[resource]);
    mf_put(&timings, "}},\n");
  }
  close_feature_sets(self);
  write_array(self, "mf_processor_info mf_processor_infos", &processors);
  write_bits(self, "uint64_t mf_feature_sets", facts->feature_sets.items, facts->feature_sets.count);
  write_array(self, "mf_timing mf_timings", &timings);
}
