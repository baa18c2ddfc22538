#include "explain/html.h"

#include "support/scan.h"

// In JSON a '<' can stand only in a string. There it is escaped, so that no text can end the element.
void mf_put_page_data(mf_buffer *out, const char *class_name, mf_text json) {
  mf_putf(out, "<script type=\"application/json\" class=\"%s\">", class_name);
  mf_put_text(out, mf_take_until(&json, "<"));
  while (json.start) {
    mf_put(out, "\\u003c");
    mf_put_text(out, mf_take_until(&json, "<"));
  }
  mf_put(out, "</script>\n");
}
