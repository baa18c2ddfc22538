// Data for a page. A page is a fixed viewer, which the build makes from page/frame.* and files of its own,
// followed by data in JSON. The viewer turns strings only into text nodes, so no HTML is ever escaped.
#ifndef MF_EXPLAIN_HTML_H
#define MF_EXPLAIN_HTML_H

#include "support/buffer.h"

// Appends a script element of that class, which holds the JSON. readData of page/frame.js reads it back.
void mf_put_page_data(mf_buffer *out, const char *class_name, mf_text json);

#endif
