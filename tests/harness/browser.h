// Uses a page in Chromium as a person would, with real clicks and keys, through the DevTools protocol. A test
// that opens a page is skipped where there is no `chromium`, and fails at any exception in the page.
//
//   TestSuite(name, .init = shell_set_up, .fini = browser_tear_down);
//
// Selectors are those of CSS. The fixture's arena owns what these functions return.
#ifndef MF_TESTS_BROWSER_H
#define MF_TESTS_BROWSER_H

#include "tests/harness/shell.h"

// A file of the test's folder, with any fragment: "page.html#row=4". Each call loads it anew.
void browser_open(const char *address);
void browser_reload(void);
void browser_resize(int width, int height);
// Closes the browser, and then does what shell_tear_down does.
void browser_tear_down(void);

// Clicks the first element that the selector finds and whose text holds `text`, which may be empty.
void browser_click(const char *selector, const char *text);
// Drags from the left end of one element to the right end of another.
void browser_drag(const char *from, const char *to);
// Picks the option of a <select> that has this value.
void browser_choose(const char *selector, const char *value);
// "Enter", "ArrowDown", "n", "Control+a", "Shift+Enter"
void browser_press(const char *key);
// Types into what has the focus, in place of what is selected there.
void browser_type(const char *text);

// The value of a JavaScript expression, as a string. In it, `all(selector)` gives an array of elements.
const char *browser_evaluate(const char *format, ...) MF_PRINTF(1, 2);
// These wait a while for the page to get there. The second joins the texts of the elements with " | ".
void expect_in_page(const char *expression, const char *value);
void expect_texts(const char *selector, const char *texts);

#endif
