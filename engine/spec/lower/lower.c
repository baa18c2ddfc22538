// Lowers the routines and the declarations, and keeps the tables.
#include "spec/lower/lower.h"

#include "spec/lower/assembler.h"
#include "support/file.h"

static void lower_routine(mf_assembler *as, const mf_tree_routine *routine) {
  mf_routine lowered = {.first_instruction = as->instructions.count,
                        .first_slot = as->slots.count,
                        .parameter_count = routine->parameters.count,
                        .group = routine->group};
  if (routine->body) {
    mf_begin_routine(as);
    as->is_element = routine->is_element;
    MF_EACH_ITEM (parameter, routine->parameters)
      (*parameter)->slot = mf_new_slot(as, mf_storage_of((*parameter)->type));
    mf_label failed = mf_new_label(as);
    mf_slot result = MF_NONE_SLOT;
    if (routine->body->type.base)
      result = mf_lower_value(as, routine->body, failed);
    else
      mf_lower_test(as, routine->body, failed);
    MF_EMIT(as, return, .a = result);
    mf_place_label(as, failed);
    MF_EMIT(as, return, .a = MF_NONE_SLOT);
    mf_end_routine(as, lowered.first_instruction);
  }
  lowered.instruction_count = as->instructions.count - lowered.first_instruction;
  lowered.slot_count = as->slots.count - lowered.first_slot;
  MF_PUSH(as->arena, as->routines, lowered);
}

static uint32_t add_name(mf_assembler *as, const mf_symbol *symbol) {
  return mf_add_text(as, symbol->syntax->name);
}

static void lower_flags_types(mf_assembler *as) {
  static const char *const banks[] = {"sgpr", "vgpr", "agpr"};
  MF_PUSH(as->arena, as->flags_types,
          (mf_flags_type){mf_add_text(as, mf_text_of("Banks")), as->members.count, MF_COUNT(banks)});
  for (size_t n = 0; n < MF_COUNT(banks); n++)
    MF_PUSH(as->arena, as->members, mf_add_text(as, mf_text_of(banks[n])));
  MF_EACH_ITEM (type, as->tree->flags_types) {
    const mf_syntax *members = (*type)->syntax->items;
    MF_PUSH(as->arena, as->flags_types,
            (mf_flags_type){add_name(as, *type), as->members.count, mf_syntax_count(members)});
    for (; members; members = members->next)
      MF_PUSH(as->arena, as->members, mf_add_text(as, members->name));
  }
}

static void lower_fact(mf_assembler *as, const mf_symbol *fact, mf_fact_plan plan) {
  mf_type type = fact->result;
  bool is_small = type.base == MF_TYPE_BOOL ||
                  (type.base == MF_TYPE_FLAGS && as->flags_types.items[type.flags].member_count <= 8);
  MF_PUSH(as->arena, as->facts,
          (mf_fact){add_name(as, fact), mf_add_site(as, fact->syntax->location), fact->subject.base, type,
                    is_small ? MF_AS_BYTE : mf_storage_of(type), plan.waker, plan.anchor_readers});
}

static void lower_state(mf_assembler *as, const mf_symbol *symbol, mf_state state) {
  state.name = add_name(as, symbol);
  state.site = mf_add_site(as, symbol->syntax->location);
  state.key_flags = symbol->key.base ? symbol->key.flags + 1 : 0;
  state.base = symbol->result.base;
  state.flags = symbol->result.flags;
  MF_PUSH(as->arena, as->states, state);
}

static void lower_declarations(mf_assembler *as, const mf_plan *plan) {
  const mf_tree *tree = plan->tree;
  lower_flags_types(as);
  MF_EACH_ITEM (fact, tree->facts)
    lower_fact(as, *fact, plan->facts[(*fact)->number]);
  MF_EACH_ITEM (declared, tree->states)
    lower_state(as, declared->symbol, declared->state);
  MF_EACH_ITEM (rule, tree->rules)
    MF_PUSH(as->arena, as->rules,
            (mf_rule){mf_add_text(as, rule->syntax->name), mf_add_site(as, rule->syntax->location),
                      rule->anchor, rule->routine, plan->rule_bits[as->rules.count]});
  MF_EACH_ITEM (option, tree->options)
    MF_PUSH(as->arena, as->options,
            (mf_spec_option){add_name(as, *option), mf_add_site(as, mf_name_location((*option)->syntax)),
                             (*option)->result.base, (*option)->number, (*option)->routine});
  MF_EACH_ITEM (declared, tree->externs)
    MF_PUSH(
        as->arena, as->externs,
        (mf_declared_extern){add_name(as, *declared), mf_add_site(as, mf_name_location((*declared)->syntax)),
                             mf_add_text(as, mf_text_of((*declared)->signature)),
                             mf_syntax_count((*declared)->syntax->parameters), !(*declared)->result.base});
}

#define COPY_ITEMS(to, from)                                                                                 \
  MF_EACH_ITEM (item, from)                                                                                  \
  MF_PUSH(as.arena, to, *item)

#define KEEP_TABLE(type, table)                                                                              \
  program->table = mf_take_over(arena, as.table.items, as.table.count * sizeof(type));                       \
  program->table##_count = as.table.count;

const mf_program *mf_lower(const mf_plan *plan, mf_arena *arena) {
  const mf_tree *tree = plan->tree;
  mf_assembler as = {.tree = tree, .arena = tree->arena, .constant_numbers.arena = tree->arena};
  MF_EXTEND(as.arena, as.slots, MF_FIRST_SLOT);
  MF_EXTEND(as.arena, as.constants, 1);
  MF_EXTEND(as.arena, as.sites, 1);
  COPY_ITEMS(as.members, plan->members);
  COPY_ITEMS(as.groups, plan->groups);
  COPY_ITEMS(as.loops, plan->loops);
  COPY_ITEMS(as.steps, tree->steps);
  mf_program *program = MF_NEW(arena, mf_program, 1);
  *program = (mf_program){.global_count = tree->global_count,
                          .memo_count = plan->memo_count,
                          .list_count = plan->list_count,
                          .reports = plan->reports};
  program->name = mf_add_text(&as, mf_text_of(tree->name ? tree->name : ""));
  program->summary = mf_add_text(&as, mf_text_of(tree->summary));
  lower_declarations(&as, plan);
  MF_EACH_ITEM (routine, tree->routines)
    lower_routine(&as, routine);
  MF_EACH_ITEM (source, tree->sources)
    MF_PUSH(as.arena, as.sources, *mf_source_of(arena, (*source)->name, (*source)->text));
  MF_PROGRAM_TABLES(KEEP_TABLE)
  return program;
}
