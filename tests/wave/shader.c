#include "tests/wave/shader.h"

static void put_line(shader *s, const char *line) {
  mf_put(&s->text, "    ");
  for (; *line; line++) {
    if (*line == '@')
      mf_put_int(&s->text, s->wave_size);
    else if (*line == '~')
      mf_put(&s->text, s->wave_size == 32 ? "_lo" : "");
    else if (*line == '^')
      mf_put(&s->text, s->wave_size == 32 ? "_xm0" : "");
    else
      mf_put_char(&s->text, *line);
  }
  mf_put_char(&s->text, '\n');
}

void emit(shader *s, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  put_line(s, mf_vformat(s->text.arena, format, arguments));
  va_end(arguments);
}

unsigned define(shader *s, const char *class, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  emit(s, "%%%u:%s = %s", s->next_reg, class, mf_vformat(s->text.arena, format, arguments));
  va_end(arguments);
  return s->next_reg++;
}

const char *class_of_variable(unsigned variable) {
  return variable < SCALARS ? VGPR : variable < MASKS ? SGPR : MASK;
}

void assign(shader *s, unsigned variable, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (s->is_ssa)
    s->now.regs[variable] = s->next_reg++;
  emit(s, "%%%u:%s = %s", s->now.regs[variable], class_of_variable(variable),
       mf_vformat(s->text.arena, format, arguments));
  va_end(arguments);
}

unsigned pick(shader *s, unsigned first, unsigned end) {
  return s->now.regs[first + random_below(&s->random, end - first)];
}
