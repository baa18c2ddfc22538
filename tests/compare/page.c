// The page of -compare, in a browser.
#include "tests/harness/browser.h"

TestSuite(comparison_page, .init = shell_set_up, .fini = browser_tear_down);

#define MARKUP "</script><img src=x onerror=alert(1)>"
#define NAMES "#functions a"

static void open_report(void) {
  need_plugin();
  write_file("raise.spec", "pass raise\nrewrite { raise: inst i if i.mayStore => before i `S_SETPRIO 2` }\n");
  write_file("<b>.ll", "target triple = \"amdgcn-amd-amdpal\"\n"
                       "define amdgpu_cs void @idle() {\n  ret void\n}\n"
                       "define amdgpu_cs void @\"" MARKUP "\\FF\"(ptr addrspace(1) %p) {\n"
                       "  store i32 1, ptr addrspace(1) %p\n  ret void\n}\n");
  write_file("bad.ll", "target triple = \"amdgcn\"\n<i>");
  cr_assert_eq(
      shell("mirflow -compare -mcpu=gfx900 -before=si-insert-waitcnts -spec raise.spec *.ll -html page.html")
          .status,
      1);
  browser_open("page.html");
}

Test(comparison_page, shows_names_as_text_and_keeps_its_view_in_the_address) {
  open_report();
  expect_texts("#chosen", MARKUP "\xef\xbf\xbd in <b>.ll");
  expect_texts("#diff .added", "+\ts_setprio 2\n");
  expect_in_page("all('img, b, i').length + ' ' + all('#plot circle').length", "0 2");
  expect_in_page("all('#failures pre')[0].textContent.includes('<i>')", "true");
  expect_texts("#clauses td", "raise: raise | 1 | 0");

  browser_click("#metrics a", "code bytes");
  browser_click("#plot .faint", "");
  expect_texts("#chosen", "idle in <b>.ll");
  browser_open(browser_evaluate("'page.html' + location.hash"));
  expect_texts("#metrics [aria-current=true]", "code bytes");
  expect_texts("#diff", "Its code has not changed.");

  browser_click(NAMES, "script");
  expect_texts("#changes span:first-child", "instructions 3 → 4");
  browser_evaluate("history.back()");
  expect_texts("#chosen", "idle in <b>.ll");
  browser_click("#filter", "");
  browser_type("IDL");
  expect_texts(NAMES, "idle<b>.ll");
}
