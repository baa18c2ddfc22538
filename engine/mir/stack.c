// Stack objects: their two lists, references to them, and llc's way of numbering them.
#include "mir/printer.h"
#include "mir/reader.h"
#include "mir/spell.h"

static void read_list(mf_reader *r, mf_key key) {
  mf_stack *stack = &r->envelope->stack;
  mf_arena *arena = r->f->arena;
  mf_yaml *list = mf_parse_key(r, key);
  if (!list)
    return;
  MF_EACH_CHILD (item, list) {
    mf_text name = mf_yaml_text(arena, mf_yaml_child(item, "name"));
    mf_stack_object object = {.name = mf_is_bare_name(name) && key == MF_KEY_STACK ? name : (mf_text){0},
                              .ir_name = name,
                              .id = mf_checked_number(r, item->key, mf_yaml_number(&r->yaml, item, "id")),
                              .is_fixed = key == MF_KEY_FIXED_STACK,
                              .is_spill_slot =
                                  mf_text_is(mf_yaml_text(arena, mf_yaml_child(item, "type")), "spill-slot"),
                              .is_immutable = mf_yaml_boolean(&r->yaml, mf_yaml_child(item, "isImmutable"))};
    object.is_aliased = !object.is_spill_slot &&
                        (!object.is_fixed || mf_yaml_boolean(&r->yaml, mf_yaml_child(item, "isAliased")));
    uint64_t *slot = mf_map_slot(&stack->by_id, mf_pair(object.is_fixed, object.id));
    if (*slot)
      mf_refuse(r, item->key, "the stack object %u is listed twice", object.id);
    if (mf_yaml_text(arena, mf_yaml_child(item, "callee-saved-register")).length)
      r->f->properties |= MF_SAVES_FOR_CALLER;
    MF_PUSH(arena, stack->objects, object);
    *slot = stack->objects.count;
  }
}

void mf_read_stack(mf_reader *r) {
  mf_stack *stack = &r->envelope->stack;
  stack->by_id.arena = r->f->arena;
  read_list(r, MF_KEY_FIXED_STACK);
  stack->fixed_count = stack->objects.count;
  read_list(r, MF_KEY_STACK);
}

// NULL if the token names none.
static const mf_stack_object *find_object(const mf_stack *stack, const mf_map *ids, const mf_token *token) {
  if ((token->kind != MF_TOKEN_STACK && token->kind != MF_TOKEN_FIXED_STACK) || token->number > MF_MAX_NUMBER)
    return NULL;
  uint64_t slot = mf_map_get(ids, mf_pair(token->kind == MF_TOKEN_FIXED_STACK, (uint32_t)token->number));
  return slot ? &stack->objects.items[slot - 1] : NULL;
}

// llc prints a name such as "a b" without quotes, so only the list tells where it ends.
static void pass_odd_name(mf_reader *r, mf_text name) {
  const char *at = r->token.text.start + strlen("%stack.");
  at += strspn(at, "0123456789");
  if (*at == '.' && !strncmp(at + 1, name.start, name.length) && at + 1 + name.length > r->token.next)
    r->token.next = at + 1 + name.length;
}

const mf_stack_object *mf_read_stack_object(mf_reader *r) {
  const mf_stack_object *object = find_object(&r->envelope->stack, &r->envelope->stack.by_id, &r->token);
  if (!object)
    mf_refuse(r, r->token.text, "'%s' lists no object %u",
              r->token.kind == MF_TOKEN_STACK ? "stack" : "fixedStack",
              mf_checked_number(r, r->token.text, r->token.number));
  if (object->ir_name.length > object->name.length && !object->is_fixed)
    pass_odd_name(r, object->ir_name);
  mf_advance(r);
  return object;
}

void mf_put_stack_object(mf_buffer *out, const mf_stack_object *object) {
  mf_put(out, object->is_fixed ? "%fixed-stack." : "%stack.");
  mf_put_int(out, object->id);
  mf_put(out, object->name.length ? "." : "");
  mf_put_text(out, object->name);
}

// Numbering

// llc numbers objects by their place in the list, and the fixed ones from its end.
static uint32_t id_from_place(const mf_stack *stack, uint32_t index) {
  return index < stack->fixed_count ? stack->fixed_count - 1 - index : index - stack->fixed_count;
}

// The text, which uses the file's numbers, with the new ones.
static mf_text with_new_ids(const mf_function *f, mf_text text) {
  const mf_stack *stack = &f->envelope->stack;
  mf_buffer out = {.arena = f->arena};
  const char *rest = mf_copy_text(f->arena, text);
  mf_token token = {.next = rest};
  for (mf_scan_body(&token); token.kind != MF_TOKEN_END; mf_scan_body(&token)) {
    const mf_stack_object *object = find_object(stack, &stack->by_first_id, &token);
    if (object) {
      mf_put_text(&out, mf_text_between(rest, token.text.start));
      mf_put_stack_object(&out, object);
      rest = token.next;
    }
  }
  mf_put(&out, rest);
  return mf_text_of(mf_buffer_string(&out));
}

static void respell(mf_function *f, mf_spelling *spelling) {
  if (*spelling)
    *spelling = mf_names_add(&f->spellings, with_new_ids(f, mf_spelt(f, *spelling)));
}

void mf_number_stack_as_llc(mf_function *f) {
  mf_stack *stack = &f->envelope->stack;
  uint32_t index = 0;
  while (index < stack->objects.count && stack->objects.items[index].id == id_from_place(stack, index))
    index++;
  if (index == stack->objects.count)
    return;
  stack->by_first_id = stack->by_id;
  stack->by_id = (mf_map){.arena = f->arena};
  for (index = 0; index < stack->objects.count; index++) {
    mf_stack_object *object = &stack->objects.items[index];
    object->id = id_from_place(stack, index);
    *mf_map_slot(&stack->by_id, mf_pair(object->is_fixed, object->id)) = index + 1;
  }
  MF_EACH_ITEM (operand, f->operands)
    if (operand->value.kind == MF_VALUE_FRAME_INDEX)
      respell(f, &operand->value.spelling);
  MF_EACH_ITEM (inst, f->insts)
    respell(f, &inst->accesses);
  f->envelope->memory = NULL;
}

void mf_follow_stack_ids(const mf_function *f, mf_key key, mf_yaml *root) {
  const mf_stack *stack = &f->envelope->stack;
  if (key == MF_KEY_FIXED_STACK || key == MF_KEY_STACK) {
    uint32_t index = key == MF_KEY_STACK ? stack->fixed_count : 0;
    MF_EACH_CHILD (item, root)
      mf_yaml_child(item, "id")->value =
          mf_text_of(mf_format(f->arena, "%u", stack->objects.items[index++].id));
  } else if (key == MF_KEY_FRAME_INFO || key == MF_KEY_MACHINE_FUNCTION_INFO) {
    MF_EACH_CHILD (child, root) {
      mf_text text = mf_yaml_text(f->arena, child);
      mf_token token = {.next = mf_copy_text(f->arena, text)};
      mf_scan_body(&token);
      if (find_object(stack, &stack->by_first_id, &token))
        child->value = mf_text_of(mf_format(f->arena, "'%s'", with_new_ids(f, token.text).start));
    }
  }
}
