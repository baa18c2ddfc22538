#include "mir/spell.h"

#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#include "ir/assembly.h"
#include "mir/tokens.h"

const mf_word mf_inst_flag_words[] = {"frame-setup",   "frame-destroy",
                                      "nnan",          "ninf",
                                      "nsz",           "arcp",
                                      "contract",      "afn",
                                      "reassoc",       "nuw",
                                      "nsw",           "exact",
                                      "nofpexcept",    "nomerge",
                                      "unpredictable", "noconvergent",
                                      "nneg",          "disjoint",
                                      "nusw",          "samesign",
                                      "inbounds",      ""};
_Static_assert(MF_COUNT(mf_inst_flag_words) == MF_INST_FLAG_COUNT + 1, "each flag has a word");

int mf_find_word(const mf_word *words, mf_text text) {
  for (int index = 0; *words[index] && text.length && text.length < sizeof *words; index++)
    if (*words[index] == *text.start && !words[index][text.length] &&
        !memcmp(words[index], text.start, text.length))
      return index;
  return -1;
}

// Names and numbers

static bool is_digit(char character) { return character >= '0' && character <= '9'; }

static bool is_name_mark(char character) { return character && strchr("-._$", character); }

bool mf_is_sized_word(mf_text word, const char *letters) {
  for (uint32_t at = 1; at < word.length; at++)
    if (!is_digit(word.start[at]))
      return false;
  return word.length > 1 && strchr(letters, *word.start);
}

bool mf_is_bare_name(mf_text name) {
  for (uint32_t at = 0; at < name.length; at++) {
    int letter = name.start[at] | ' ';
    if (!is_digit(name.start[at]) && (letter < 'a' || letter > 'z') && !is_name_mark(name.start[at]))
      return false;
  }
  return name.length;
}

bool mf_is_plain_word(mf_text name) { return mf_is_bare_name(name) && *name.start >= 'A'; }

void mf_put_ir_name(mf_buffer *out, mf_text plain) {
  if (mf_is_bare_name(plain) && !is_digit(*plain.start) && !memchr(plain.start, '$', plain.length)) {
    mf_put_text(out, plain);
    return;
  }
  mf_put_char(out, '"');
  for (uint32_t at = 0; at < plain.length; at++) {
    unsigned char byte = (unsigned char)plain.start[at];
    if (byte == '\\')
      mf_put(out, "\\\\");
    else if (byte < ' ' || byte > '~' || byte == '"')
      mf_putf(out, "\\%02X", byte);
    else
      mf_put_char(out, (char)byte);
  }
  mf_put_char(out, '"');
}

void mf_put_offset(mf_buffer *out, int64_t offset) {
  if (offset)
    mf_putf(out, " %c %" PRIu64, offset < 0 ? '-' : '+', offset < 0 ? -(uint64_t)offset : (uint64_t)offset);
}

void mf_put_typed_integer(mf_buffer *out, uint64_t width, mf_text decimal) {
  __extension__ typedef unsigned __int128 wide;
  enum { MOST_DIGITS = 39 };
  bool is_negative = *decimal.start == '-';
  wide bits = 0;
  for (uint32_t at = is_negative; at < decimal.length; at++)
    bits = bits * 10 + (unsigned)(decimal.start[at] - '0');
  wide sign = (wide)1 << (width - 1);
  bits = (is_negative ? -bits : bits) & (2 * sign - 1);
  if (width == 1) {
    mf_put(out, bits ? "true" : "false");
    return;
  }
  char digits[MOST_DIGITS];
  char *start = digits + MOST_DIGITS;
  wide rest = bits & sign ? 2 * sign - bits : bits;
  do
    *--start = (char)('0' + rest % 10);
  while (rest /= 10);
  mf_put(out, bits & sign ? "-" : "");
  mf_put_text(out, mf_text_between(start, digits + MOST_DIGITS));
}

// The bits of a 16-bit float with that many bits of fraction. llc takes only numbers that fit exactly.
static unsigned narrow_float(uint64_t bits, int fraction_bits) {
  enum { DOUBLE_FRACTION = 52, DOUBLE_BIAS = 1023, DOUBLE_INFINITY = 2047 };
  int infinity = (1 << (15 - fraction_bits)) - 1;
  int wide_exponent = (int)(bits >> DOUBLE_FRACTION & DOUBLE_INFINITY);
  int exponent = wide_exponent - DOUBLE_BIAS + infinity / 2;
  uint64_t fraction = bits & (((uint64_t)1 << DOUBLE_FRACTION) - 1);
  int shift = DOUBLE_FRACTION - fraction_bits;
  if (exponent >= infinity) {
    exponent = infinity;
    fraction = wide_exponent == DOUBLE_INFINITY ? fraction : 0;
  } else if (exponent <= 0) {
    fraction |= (uint64_t)1 << DOUBLE_FRACTION;
    shift += 1 - exponent;
    exponent = 0;
  }
  return (unsigned)(bits >> 63 << 15 | (uint64_t)exponent << fraction_bits |
                    (shift < 64 ? fraction >> shift : 0));
}

// A program that links the library may have set a locale with a decimal comma. glibc does not allocate the C
// locale, so this cannot fail, and there is nothing to free.
static locale_t c_locale(void) { return newlocale(LC_ALL_MASK, "C", (locale_t)0); }

// In decimal if six digits say it exactly.
static void put_double(mf_buffer *out, double number, uint64_t bits) {
  char decimal[32];
  locale_t hosts_locale = uselocale(c_locale());
  (void)snprintf(decimal, sizeof decimal, "%.5e", number);
  uselocale(hosts_locale);
  const char *exponent = strchr(decimal, 'e');
  if (exponent && strtod_l(decimal, NULL, c_locale()) == number)
    mf_putf(out, "%.*s0%s", (int)(exponent - decimal), decimal, exponent);
  else
    mf_putf(out, "0x%" PRIX64, bits);
}

void mf_put_typed_float(mf_buffer *out, mf_text type, mf_text number) {
  bool is_hex = number.length > 2 && (number.start[1] | ' ') == 'x';
  if (is_hex && mf_hex_digit(number.start[2]) < 0) {
    mf_putf(out, "0x%c%04llX", number.start[2], strtoull(number.start + 3, NULL, 16));
    return;
  }
  union {
    double number;
    uint64_t bits;
  } value;
  if (is_hex)
    value.bits = strtoull(number.start, NULL, 16);
  else
    value.number = strtod_l(number.start, NULL, c_locale());
  if (mf_text_is(type, "half"))
    mf_putf(out, "0xH%04X", narrow_float(value.bits, 10));
  else if (mf_text_is(type, "bfloat"))
    mf_putf(out, "0xR%04X", narrow_float(value.bits, 7));
  else
    put_double(out, value.number, value.bits);
}

// S_DELAY_ALU

static const mf_word dependences[] = {"NONE",
                                      "VALU_DEP_1",
                                      "VALU_DEP_2",
                                      "VALU_DEP_3",
                                      "VALU_DEP_4",
                                      "TRANS32_DEP_1",
                                      "TRANS32_DEP_2",
                                      "TRANS32_DEP_3",
                                      "SALU_CYCLE_0",
                                      "SALU_CYCLE_1",
                                      "SALU_CYCLE_2",
                                      "SALU_CYCLE_3",
                                      "SALU_CYCLE_4",
                                      "SALU_CYCLE_5",
                                      "SALU_CYCLE_6",
                                      "SALU_CYCLE_7",
                                      ""};
static const mf_word skips[] = {"SAME",   "NEXT",   "SKIP_1", "SKIP_2", "SKIP_3",
                                "SKIP_4", "SKIP_5", "SKIP_6", ""};
enum { SKIP_SHIFT = 4, SECOND_SHIFT = 7, DELAY_BITS = 11 };

void mf_put_delay(mf_buffer *out, int64_t imm) {
  if ((uint64_t)imm >> DELAY_BITS) {
    mf_put_int(out, imm);
    return;
  }
  mf_put(out, ".id0_");
  mf_put(out, dependences[imm & 0xf]);
  if (imm >> SKIP_SHIFT)
    mf_putf(out, "_skip_%s_id1_%s", skips[imm >> SKIP_SHIFT & 7], dependences[imm >> SECOND_SHIFT]);
}

// Takes the field's name and one of its words from the front of the text. Its index, or -1.
static int take_field(mf_text *text, const char *name, const mf_word *words) {
  if (!mf_text_starts(*text, name))
    return -1;
  *text = mf_text_from(*text, (uint32_t)strlen(name));
  for (int index = 0; *words[index]; index++)
    if (mf_text_starts(*text, words[index])) {
      *text = mf_text_from(*text, (uint32_t)strlen(words[index]));
      return index;
    }
  return -1;
}

int64_t mf_read_delay(mf_text text) {
  int first = take_field(&text, ".id0_", dependences);
  if (first < 0 || !text.length)
    return first;
  int skip = take_field(&text, "_skip_", skips);
  int second = take_field(&text, "_id1_", dependences);
  return skip < 0 || second < 0 || text.length ? -1 : first | skip << SKIP_SHIFT | second << SECOND_SHIFT;
}

// Inline assembly

void mf_put_asm_effects(mf_buffer *out, int64_t bits) {
  static const struct {
    unsigned bit;
    mf_word word;
  } effects[] = {{MF_ASM_SIDE_EFFECTS, "sideeffect "}, {MF_ASM_MAY_LOAD, "mayload "},
                 {MF_ASM_MAY_STORE, "maystore "},      {MF_ASM_CONVERGENT, "isconvergent "},
                 {MF_ASM_ALIGNS_STACK, "alignstack "}, {MF_ASM_UNWINDS, "unwind "}};
  mf_put(out, " /* ");
  for (unsigned index = 0; index < MF_COUNT(effects); index++)
    if (bits & effects[index].bit)
      mf_put(out, effects[index].word);
  mf_put(out, bits & MF_ASM_INTEL_DIALECT ? "inteldialect */" : "attdialect */");
}

void mf_put_asm_group(mf_buffer *out, int64_t bits) {
  enum { USE = 1, EARLY_DEF = 3, IMM = 5, MEMORY, FOLDABLE_BIT = 30, TIED_BIT = 31 };
  static const mf_word kinds[] = {"?", "reguse", "regdef", "regdef-ec", "clobber", "imm", "mem", "mem"};
  static const mf_word constraints[] = {"?", "es", "i", "k", "m", "o", "v", "A", "Q", "R", "S", "T"};
  unsigned kind = bits & 7;
  unsigned detail = (uint32_t)bits >> 16 & 0x7fff;
  mf_class class = detail & 0x3fff;
  mf_put(out, " /* ");
  mf_put(out, kinds[kind]);
  if (bits >> TIED_BIT & 1) {
    mf_putf(out, " tiedto:$%u", detail);
  } else if (kind == MEMORY) {
    mf_putf(out, ":%s", constraints[detail < MF_COUNT(constraints) ? detail : 0]);
  } else if (kind != IMM && class && class < MF_CLASS_COUNT) {
    mf_put_char(out, ':');
    mf_put_text(out, mf_target_name(MF_NAMES_CLASS_LLVM, class));
  }
  mf_put(out, kind >= USE && kind <= EARLY_DEF && bits >> FOLDABLE_BIT & 1 ? " foldable */" : " */");
}
