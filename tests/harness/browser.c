#include "tests/harness/browser.h"

#include <fcntl.h>
#include <jansson.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

// Chromium reads commands from the first of these descriptors, and answers on the second.
enum { COMMAND_DESCRIPTOR = 3, ANSWER_DESCRIPTOR, SPARE_DESCRIPTOR };
enum { POLLS = 500, MICROSECONDS_BETWEEN_POLLS = 20000 };

#define HELPERS "const all = (selector) => [...document.querySelectorAll(selector)];"

static struct {
  pid_t process;
  FILE *commands, *answers;
  const char *session;
  int last_id;
  bool has_loaded;
} browser;

// The protocol

static const char *kept(const char *text) {
  return mf_copy_text(fixture_arena(), mf_text_of(text ? text : ""));
}

// Takes over the value.
static const char *dumped(json_t *value) {
  char *text = json_dumps(value, JSON_ENCODE_ANY);
  const char *copy = kept(text);
  free(text);
  json_decref(value);
  return copy;
}

static const char *quoted(const char *text) { return dumped(json_string(text)); }

static json_t *receive(void) {
  char *text = NULL;
  size_t size = 0;
  cr_assert_gt(getdelim(&text, &size, '\0', browser.answers), 0, "Chromium has ended:\n%s",
               contents_of("chromium.log"));
  json_t *message = json_loads(text, 0, NULL);
  const char *event = kept(json_string_value(json_object_get(message, "method")));
  cr_assert(strcmp(event, "Runtime.exceptionThrown") != 0 && !json_object_get(message, "error"), "%s", text);
  browser.has_loaded |= strcmp(event, "Page.loadEventFired") == 0;
  free(text);
  return message;
}

// Takes over the parameters, and gives the result.
static json_t *ask(const char *method, json_t *parameters) {
  const char *command = dumped(json_pack("{si ss so* ss*}", "id", ++browser.last_id, "method", method,
                                         "params", parameters, "sessionId", browser.session));
  cr_assert(fwrite(command, strlen(command) + 1, 1, browser.commands) && !fflush(browser.commands));
  json_t *result = NULL;
  while (!result) {
    json_t *message = receive();
    if (json_integer_value(json_object_get(message, "id")) == browser.last_id)
      result = json_incref(json_object_get(message, "result"));
    json_decref(message);
  }
  return result;
}

static void tell(const char *method, json_t *parameters) { json_decref(ask(method, parameters)); }

static const char *ask_for(const char *field, const char *method, json_t *parameters) {
  json_t *result = ask(method, parameters);
  const char *text = kept(json_string_value(json_object_get(result, field)));
  json_decref(result);
  return text;
}

// The process

// The end that the child gets lies above the descriptors that it is to have.
static FILE *connect_pipe(posix_spawn_file_actions_t *actions, int descriptor, int *child_end) {
  const bool child_writes = descriptor == ANSWER_DESCRIPTOR;
  int ends[2];
  cr_assert(!pipe2(ends, O_CLOEXEC));
  *child_end = fcntl(ends[child_writes], F_DUPFD_CLOEXEC, SPARE_DESCRIPTOR);
  close(ends[child_writes]);
  posix_spawn_file_actions_adddup2(actions, *child_end, descriptor);
  return fdopen(ends[!child_writes], child_writes ? "r" : "w");
}

static void start_browser(void) {
  need_program("chromium");
  // Chromium refuses to run as root with its sandbox. It resolves no name, so it reaches no host.
  const char *command = mf_format(
      fixture_arena(),
      "exec timeout 120 chromium --headless --remote-debugging-pipe --disable-gpu --disable-quic "
      "--no-first-run "
      "--disable-background-networking --disable-component-update --disable-sync --disable-extensions "
      "--host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile %s about:blank > chromium.log 2>&1",
      geteuid() ? "" : "--no-sandbox");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int child_ends[2];
  browser.commands = connect_pipe(&actions, COMMAND_DESCRIPTOR, &child_ends[0]);
  browser.answers = connect_pipe(&actions, ANSWER_DESCRIPTOR, &child_ends[1]);
  cr_assert(!posix_spawnp(&browser.process, "sh", &actions, NULL,
                          (char **)(const char *[]){"sh", "-c", command, NULL}, environ));
  posix_spawn_file_actions_destroy(&actions);
  close(child_ends[0]);
  close(child_ends[1]);

  const char *target = ask_for("targetId", "Target.createTarget", json_pack("{ss}", "url", "about:blank"));
  browser.session = ask_for("sessionId", "Target.attachToTarget",
                            json_pack("{ss sb}", "targetId", target, "flatten", true));
  tell("Page.enable", NULL);
  tell("Runtime.enable", NULL);
  tell("Emulation.setFocusEmulationEnabled", json_pack("{sb}", "enabled", true));
  browser_resize(1400, 900);
}

// Chromium ends when its commands do.
void browser_tear_down(void) {
  if (browser.process) {
    (void)fclose(browser.commands);
    waitpid(browser.process, NULL, 0);
    (void)fclose(browser.answers);
  }
  shell_tear_down();
}

static void load(const char *method, json_t *parameters) {
  browser.has_loaded = false;
  tell(method, parameters);
  while (!browser.has_loaded)
    json_decref(receive());
}

void browser_open(const char *address) {
  if (!browser.process)
    start_browser();
  // A change of the fragment alone would load nothing.
  load("Page.navigate", json_pack("{ss}", "url", "about:blank"));
  char *folder = get_current_dir_name();
  load("Page.navigate",
       json_pack("{ss}", "url", mf_format(fixture_arena(), "file://%s/%s", folder, address)));
  free(folder);
}

void browser_reload(void) { load("Page.reload", NULL); }

void browser_resize(int width, int height) {
  tell("Emulation.setDeviceMetricsOverride",
       json_pack("{si si si sb}", "width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
}

// Looking

const char *browser_evaluate(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *expression = mf_vformat(fixture_arena(), format, arguments);
  va_end(arguments);
  const char *script =
      mf_format(fixture_arena(), "(async () => { " HELPERS " return String(await (%s)); })()", expression);
  json_t *result = ask("Runtime.evaluate", json_pack("{ss sb sb}", "expression", script, "awaitPromise", true,
                                                     "userGesture", true));
  cr_assert(!json_object_get(result, "exceptionDetails"), "%s\n%s", expression, dumped(json_incref(result)));
  const char *value = kept(json_string_value(json_object_get(json_object_get(result, "result"), "value")));
  json_decref(result);
  return value;
}

void expect_in_page(const char *expression, const char *value) {
  const char *seen = browser_evaluate("%s", expression);
  for (int poll = 0; poll < POLLS && strcmp(seen, value) != 0; poll++) {
    usleep(MICROSECONDS_BETWEEN_POLLS);
    seen = browser_evaluate("%s", expression);
  }
  cr_assert(strcmp(seen, value) == 0, "%s\nis        %s\nand not   %s", expression, seen, value);
}

void expect_texts(const char *selector, const char *texts) {
  expect_in_page(
      mf_format(fixture_arena(), "all(%s).map((found) => found.textContent).join(' | ')", quoted(selector)),
      texts);
}

// Acting

// `x` is an expression in `box`, the element's rectangle. The element is scrolled into sight first.
static void move_mouse(const char *event, const char *selector, const char *text, const char *x) {
  char *point = mf_copy_text(
      fixture_arena(),
      mf_text_of(browser_evaluate(
          "(async () => { const found = all(%s).find((each) => each.textContent.includes(%s));"
          " found.scrollIntoView({block: 'nearest', inline: 'nearest'});"
          " await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));"
          " const box = found.getClientRects()[0]; return `${%s} ${box.top + box.height / 2}`; })()",
          quoted(selector), quoted(text), x)));
  const double left = strtod(point, &point);
  tell("Input.dispatchMouseEvent", json_pack("{ss sf sf ss si}", "type", event, "x", left, "y",
                                             strtod(point, NULL), "button", "left", "clickCount", 1));
}

void browser_click(const char *selector, const char *text) {
  move_mouse("mousePressed", selector, text, "Math.max(box.left, 0) + Math.min(box.width / 2, 20)");
  move_mouse("mouseReleased", selector, text, "Math.max(box.left, 0) + Math.min(box.width / 2, 20)");
}

void browser_drag(const char *from, const char *to) {
  move_mouse("mousePressed", from, "", "box.left + 1");
  move_mouse("mouseMoved", to, "", "box.right - 1");
  move_mouse("mouseReleased", to, "", "box.right - 1");
}

// The list of a <select> is a window of its own, which gets no events from the protocol.
void browser_choose(const char *selector, const char *value) {
  browser_evaluate("Object.assign(all(%s)[0], {value: %s}).dispatchEvent(new Event('change'))",
                   quoted(selector), quoted(value));
}

void browser_press(const char *key) {
  enum { CONTROL = 2, SHIFT = 8 };
  const int modifiers = (strstr(key, "Control+") ? CONTROL : 0) | (strstr(key, "Shift+") ? SHIFT : 0);
  const char *name = modifiers ? strrchr(key, '+') + 1 : key;
  const char *text = strcmp(name, "Enter") == 0 ? "\r" : name[1] || modifiers ? "" : name;
  for (int is_up = 0; is_up < 2; is_up++)
    tell("Input.dispatchKeyEvent", json_pack("{ss ss ss si}", "type", is_up ? "keyUp" : "keyDown", "key",
                                             name, "text", is_up ? "" : text, "modifiers", modifiers));
}

void browser_type(const char *text) { tell("Input.insertText", json_pack("{ss}", "text", text)); }
