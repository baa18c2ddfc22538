// The page of -html, in a browser.
#include "tests/explain/inputs.h"
#include "tests/harness/browser.h"

TestSuite(page, .init = shell_set_up, .fini = browser_tear_down);

#define INPUT "section:first-child "
#define PASS "section:last-child "
#define SHOWN_ROW "#reasons h2"
#define TIDY "mirflow -mcpu=gfx900 -spec $SOURCE/tests/explain/page.spec $SOURCE/tests/explain/page.mir "

static void open_page_of(const char *command) {
  output_of("%s -html page.html", command);
  browser_open("page.html");
}

static void search(const char *query) {
  browser_click("#search", "");
  browser_evaluate("all('#search')[0].select()");
  browser_type(query);
  browser_press("Enter");
}

static void expect_view(const char *function, const char *row, const char *color) {
  expect_in_page("all('#function')[0].value", function);
  expect_texts(PASS ".selected .text", row);
  expect_in_page("all('" PASS "select')[0].value", color);
}

static void expect_focus_on_row(const char *row) {
  expect_texts(".listing:focus .selected .text", row);
  expect_in_page("getComputedStyle(all('.listing:focus .selected')[0]).outlineStyle", "solid");
}

Test(page, keeps_its_view_in_the_address) {
  open_page_of(TIDY);
  browser_click(PASS ".text", "%70 =");
  browser_choose(PASS "select", "constant");
  browser_choose("#function", "second");
  browser_click(PASS ".text", "%0 =");
  browser_press("ArrowDown");
  expect_in_page("new URLSearchParams(location.hash).get('row') === all('.selected')[0].dataset.key", "true");
  const char *link = browser_evaluate("'page.html' + location.hash");

  browser_evaluate("history.go(-2)");
  expect_view("first", "%70 = S_ADD_I32 %3, %7", "constant");
  browser_evaluate("history.back()");
  expect_view("first", "%70 = S_ADD_I32 %3, %7", "is_input");

  browser_open(link);
  expect_view("second", "%1 = S_MOV_B32 2", "constant");
  browser_reload();
  expect_view("second", "%1 = S_MOV_B32 2", "constant");

  browser_open("page.html#function=none&pass=9&row=x&hide=0,1&color1=none");
  expect_view("first", "", "is_input");
}

Test(page, says_what_happened_to_each_row) {
  open_page_of(TIDY);
  expect_texts(PASS ".heading > :first-child button",
               "+1 added | \u22122 removed | ~1 changed | \u21951 moved");
  browser_click("button.moved", "");
  expect_in_page("all('" PASS ".selected .sign')[0].dataset.sign", "~\u21913");
  expect_texts(PASS ".difference", "128");
  expect_texts(".conclusion > p", "Changed by hoist (page.spec:24) and widen (page.spec:28) | "
                                  "Moved up 3 rows by hoist (page.spec:24) and widen (page.spec:28). It was "
                                  "in bb.1, after %70 = S_ADD_I32 %3, %7");

  browser_click("button", "added");
  expect_texts(".conclusion > p", "Added by self (page.spec:17) and andn2 (page.spec:22), in place of");
  expect_texts(".conclusion li", "%2:sreg_32 = S_NOT_B32 %0, implicit-def dead $scc | "
                                 "%3:sreg_32 = S_AND_B32 %0, %2, implicit-def dead $scc");
  browser_click(".conclusion a", "S_AND_B32");
  expect_texts(".conclusion > p",
               "Removed by andn2 (page.spec:22) and self (page.spec:17), and replaced with");
  expect_texts(".conclusion li", "%3:sreg_32 = S_MOV_B32 0");
  // The conclusion comes first, and the clauses that did not fire last, folded away.
  expect_in_page("all('#reasons > :is(div, details)').map((part) => part.className + Boolean(part.open))",
                 "conclusionfalse,factfalse,stoppedfalse");

  open_page_of("mirflow -run-pass=si-wqm shader.mir");
  browser_click(".added .text", "S_WQM_B32");
  expect_part(browser_evaluate("all('.conclusion')[0].textContent"), "Added by to_wqm (wqm.spec:");

  open_page_of(FOLD FILES "clauses.mir");
  browser_click(PASS ".text", "%5 =");
  expect_texts(".conclusion .refused", "andn2 was refused: $sgpr1 is written again on the way");
}

Test(page, searches_all_functions) {
  static const struct {
    const char *query, *count, *row;
  } cases[] = {
      {"%7 =", "1 of 2 in 2 functions", "%7 = S_MOV_B32 1082130432"},
      {"s_add_i32", "1 of 2 in 2 functions", "%70 = S_ADD_I32 %3, %7"},
      {"128", "1 of 1", "%5 = S_MUL_I32 %1, 128"},
      {"0x40800000", "1 of 1", "%7 = S_MOV_B32 1082130432"},
      {"4.0", "1 of 1", "%7 = S_MOV_B32 1082130432"},
      {"%3 = S_MOV", "1 of 1", "%3 = S_MOV_B32 0"},
      {"(nowhere", "no matches", "%3 = S_MOV_B32 0"},
      {"24", "1 of 1", "%1 = S_MOV_B32 2"},
      {"%7=", "2 of 2 in 2 functions", "%7 = S_ADD_I32 %0, %1"},
  };
  open_page_of(TIDY);
  for (size_t n = 0; n < MF_COUNT(cases); n++) {
    search(cases[n].query);
    expect_texts("#count", cases[n].count);
    expect_texts(PASS ".selected .text", cases[n].row);
  }
  browser_press("Enter");
  expect_view("first", "%7 = S_MOV_B32 1082130432", "is_input");
  expect_texts(PASS "mark", "%7 =");
}

Test(page, colours_and_explains_facts) {
  open_page_of(TIDY);
  expect_view("first", "", "is_input");
  expect_in_page("all('.row.tinted').map((row) => row.dataset.line)", "7,9,10,13,14");
  expect_texts(PASS ".comment", "What the result of the program is made from.");
  browser_click(PASS ".text", "S_ENDPGM");
  expect_texts(".fact > p", "is_end holdsit ends the program");
  browser_click(PASS ".text", "%7 =");
  expect_texts(".fact a", "%70 on line 14 | the S_ENDPGM on line 16 | the S_MOV_B32 on line 13");

  output_of("{ printf 'name: f\\nbody: |\\n  bb.0:\\n'; for n in $(seq 20); do "
            "echo \"    %%$n:sreg_32 = S_MOV_B32 $n\"; done; } > many.mir");
  write_file("many.spec", "pass p\nsolve { fact reg.number : flat int\nfact inst.itself : flat inst\n"
                          "each: `{r} = S_MOV_B32 {n}` as i => r.reg.number += n.imm, i.itself += i }\n");
  open_page_of("mirflow -mcpu=gfx900 -spec many.spec many.mir");
  browser_resize(600, 800);
  for (const char *const *fact = (const char *const[]){"number", "itself", NULL}; *fact; fact++) {
    browser_choose(PASS "select", *fact);
    expect_in_page("new Set(all('.row.tinted').map((row) => getComputedStyle(row).backgroundColor)).size",
                   "20");
    expect_in_page(
        "all('.legend .tinted').filter((each) => each.getBoundingClientRect().right <= innerWidth).length",
        "20");
  }
}

Test(page, shows_states) {
  open_page_of("mirflow -mcpu=gfx900 -spec " FILES "states.spec " FILES "states.mir");
  browser_click(PASS ".text", "V_ADD");
  expect_part(browser_evaluate("all('.conclusion')[0].textContent"), "write fired: set $vgpr0.age = 0");
  expect_part(browser_evaluate("all('#reasons')[0].textContent"),
              "$sgpr1.age is 0instructions since it was writtenwhich comes from the S_MOV_B64 on line 12");
  browser_click(".fact a", "S_MOV_B64");
  expect_texts(SHOWN_ROW, "$sgpr0_sgpr1 = S_MOV_B64 1");

  write_file("load.mir", "name: f\nmachineFunctionInfo:\n  isEntryFunction: true\nbody: |\n  bb.0:\n"
                         "    $vgpr0 = GLOBAL_LOAD_DWORD $vgpr2_vgpr3, 0, 0, implicit $exec\n"
                         "    $vgpr1 = V_MOV_B32_e32 $vgpr0, implicit $exec\n    S_ENDPGM 0\n");
  open_page_of("mirflow -mcpu=gfx900 -run-pass=si-insert-waitcnts load.mir");
  browser_click(".added .text", "S_WAITCNT");
  expect_texts(".conclusion a", "$vgpr1 = V_MOV_B32_e32 $vgpr0");
}

Test(page, keeps_the_focus_and_lets_code_be_selected) {
  open_page_of(TIDY);
  browser_drag(INPUT ".row:nth-child(2) .text", INPUT ".row:nth-child(3) .text");
  expect_in_page("getSelection()", "%0 = COPY $sgpr0\n  %1 = COPY $sgpr1");

  browser_press("/");
  browser_type("s_mov_b32 1082130432");
  browser_press("Enter");
  expect_in_page("document.activeElement.id", "search");
  browser_press("ArrowDown");
  expect_focus_on_row("%70 = S_ADD_I32 %3, %7");
  browser_click(PASS ".text", "%7 =");
  browser_click(".fact a", "S_ENDPGM");
  expect_focus_on_row("S_ENDPGM 0, implicit %70");
  browser_press("n");
  expect_focus_on_row("%2 = S_NOT_B32 %0");
}

Test(page, hides_columns_in_a_narrow_window) {
  open_page_of(TIDY);
  browser_resize(400, 800);
  const char *widths =
      "all('.listing').map((each) => each.offsetWidth) + ' ' + document.documentElement.scrollWidth";
  expect_in_page(widths, "400,400 400");
  browser_click("#columns label", "input");
  expect_in_page(widths, "0,400 400");
  expect_in_page("all('#columns input').map((box) => box.disabled)", "false,true");
  // Only the hidden column has this.
  search("%1, 64");
  expect_texts(INPUT ".selected .text", "%5 = S_MUL_I32 %1, 64");
  expect_in_page("all('.listing')[0].getBoundingClientRect().right", "400");
}

Test(page, is_written_when_a_pass_fails) {
  write_file("must.spec", "pass p\nrewrite { bump: `_ = S_MOV_B32 {n}` if n.imm == 1 => set n = 3\n"
                          "must go: `_ = S_MOV_B32 {n}` if n.imm == 2 => erase }\n");
  expect_refusal("mirflow -mcpu=gfx900 -spec must.spec $SOURCE/tests/explain/page.mir -html page.html",
                 "must apply");
  browser_open("page.html");
  expect_texts("#function option", "first | second \u2013 failed");
  expect_texts(PASS ".changed .text", "%0 = S_MOV_B32 3");
  expect_texts("#messages p", "p failed. Its column shows the code as it left it. | "
                              "line 24: error: 'go' must apply here, and cannot: %1 still has a reader | "
                              "must.spec:3: note: it is this one");
  browser_click("#messages a", "");
  expect_texts(".conclusion .refused", "go was refused: %1 still has a reader");

  write_file("bad.mir", "name: f\nbody: |\n  bb.0:\n    S_ENDPGM\n");
  expect_refusal("mirflow -mcpu=gfx900 -run-pass=si-wqm bad.mir -html page.html", "error");
  browser_open("page.html");
  expect_texts("#messages p:first-child", "The input was refused.");
  expect_texts(".has-message .text", "S_ENDPGM");

  need_plugin();
  write_file("stop.spec", "pass stop\nreport error `S_ENDPGM _`: \"no way\"\n");
  expect_refusal("mirflow -compile $SOURCE/examples/shader.ll -after=si-wqm -spec stop.spec -html page.html",
                 "no way");
  browser_open("page.html");
  expect_texts(PASS ".has-message .text", "S_ENDPGM 0");
}

Test(page, shows_text_as_text) {
  write_hostile("<img>.mir");
  open_page_of(HELPERS "'<img>.mir'");
  search("<img>");
  expect_view(HOSTILE_NAME, "INLINEASM &\"</td></script><img>\", 1 /* sideeffect attdialect */", "-");
  expect_in_page("all('img').length", "0");
}

Test(page, is_linear_and_draws_only_what_is_in_sight) {
  write_chain("short.mir", 2000);
  write_chain("long.mir", 20000);
  output_of(HELPERS "-html short.html short.mir");
  open_page_of(HELPERS "long.mir");
  cr_assert_lt(strlen(contents_of("page.html")), 12 * strlen(contents_of("short.html")));
  search("4");
  expect_part(browser_evaluate("all('#reasons')[0].textContent"), "and so on for 19989 steps");

  // The other column scrolls along.
  browser_evaluate("all('.listing')[1].scrollTop = 200000");
  expect_in_page("all('.listing')[0].scrollTop", "200000");
  expect_in_page("all('" INPUT "[data-line=\"10003\"]').length", "1");
  expect_in_page("all('.row').length < 1000", "true");
}
