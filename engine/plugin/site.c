// Runs the passes of one site on one function, which comes as a MIR file of its own.
#include "ir/copy.h"
#include "mir/envelope.h"
#include "plugin/diff.h"
#include "plugin/state.h"
#include "support/file.h"
#include "support/scan.h"

const char *mf_site_name(mf_arena *arena, const mf_pass_site *site) {
  const char *run = site->point.run ? mf_format(arena, ",%d", site->point.run) : "";
  return mf_format(arena, "%s %.*s%s", site->point.side == MF_AFTER_PASS ? "after" : "before",
                   MF_TEXT_ARGS(site->point.pass), run);
}

static mf_text checked_text(mf_plugin *plugin, const char *start, size_t size) {
  if (size > MF_MAX_FILE_SIZE)
    mf_fail(&plugin->reporter, MF_NOWHERE, "%s is too large: as text, its IR or a function has over 1 GiB",
            plugin->input_name);
  return (mf_text){start, (uint32_t)size};
}

// All functions share it. It is indented, as in a MIR file.
static const mf_embedded *load_ir(void *data) {
  mf_plugin *plugin = data;
  size_t size = 0;
  const char *printed = plugin->handed->print_ir(plugin->handed->data, &size);
  if (!printed)
    return &plugin->ir;
  mf_text rest = checked_text(plugin, printed, size);
  mf_buffer ir = {.arena = plugin->arena};
  MF_RESERVE(ir.arena, ir, rest.length + rest.length / 4);
  for (const char *line = rest.start, *next = NULL; line < mf_text_end(rest); line = next) {
    next = mf_line_after(line, mf_text_end(rest));
    mf_put_char(&ir, ' ');
    mf_put_text(&ir, mf_text_between(line, next));
  }
  const char *start = mf_buffer_string(&ir);
  plugin->ir = (mf_embedded){0};
  mf_index_embedded(plugin->arena, &plugin->ir, start, start + ir.count);
  return &plugin->ir;
}

static mf_text key_at_site(const mf_plugin *plugin, mf_arena *arena, mf_text name) {
  return mf_text_of(
      mf_format(arena, "%s: %.*s", mf_site_name(plugin->scratch, plugin->site), MF_TEXT_ARGS(name)));
}

// LLVM compiles a callee before its callers, unless they call each other.
static const mf_module *find_sibling(void *data, mf_text name) {
  const mf_plugin *plugin = data;
  uint32_t number = mf_names_find(&plugin->kept_names, key_at_site(plugin, plugin->scratch, name));
  return number ? plugin->kept_modules.items[number - 1] : NULL;
}

static void keep_module(mf_plugin *plugin, const mf_module *module) {
  plugin->kept_names.arena = plugin->arena;
  MF_EACH_ITEM (document, module->documents)
    if (mf_names_add(&plugin->kept_names, key_at_site(plugin, plugin->arena, document->name)) >
        plugin->kept_modules.count)
      MF_PUSH(plugin->arena, plugin->kept_modules, module);
}

static mf_text copied(mf_arena *arena, const char *text) {
  return mf_text_of(mf_copy_text(arena, mf_text_of(text)));
}

static const mf_module *read_module(mf_plugin *plugin) {
  const mf_handed_function *handed = plugin->handed;
  // Watchers look back at earlier functions: the views at their lines, and -validate at callees.
  bool is_kept = plugin->ours->placed->watchers.count;
  mf_arena *arena = is_kept ? plugin->arena : plugin->scratch;
  const char *name =
      mf_format(arena, "%s%s%s (%s)", handed->name ? handed->name : "", handed->name ? " in " : "",
                plugin->input_name, mf_site_name(arena, plugin->site));
  const mf_source *source = mf_source_of(arena, name, checked_text(plugin, handed->mir, handed->mir_size));
  mf_module *module = mf_read_module(arena, source,
                                     (mf_target_options){.triple = copied(arena, handed->triple),
                                                         .cpu = copied(arena, handed->cpu),
                                                         .features = copied(arena, handed->features)});
  module->load_ir = load_ir;
  module->find_sibling = find_sibling;
  module->loader_data = plugin;
  if (is_kept)
    keep_module(plugin, module);
  return module;
}

static void check_new_registers(mf_plugin *plugin, const mf_function *f) {
  mf_new_regs allowed = plugin->site->new_regs;
  for (mf_reg reg = MF_FIRST_VREG + plugin->snapshot->vregs.count;
       allowed != MF_ANY_NEW_REGS && reg < MF_FIRST_VREG + f->vregs.count; reg++) {
    mf_operand mention = mf_first_mention(f, reg);
    if (mention && (allowed == MF_NO_NEW_REGS || mf_class_banks(mf_class_of(f, reg)) & MF_BANK_SGPR))
      mf_fail(
          f->reporter, mf_inst_location(f, mf_operand_at(f, mention)->inst),
          "a pass made a virtual register here, and LLVM has already allocated those of class %s; run the "
          "pass before register allocation",
          mf_target_string(MF_NAMES_CLASS, mf_class_of(f, reg)));
  }
}

// LLVM's later passes count on these, and a build without assertions does not look.
static void check_properties(const mf_plugin *plugin, const mf_function *f) {
  bool is_in_ssa = plugin->snapshot->properties & MF_SSA;
  uint32_t needed = is_in_ssa ? MF_SSA : MF_NO_PHIS;
  if (mf_true_properties(f, needed) || !mf_true_properties(plugin->snapshot, needed))
    return;
  mf_fail(f->reporter, f->location,
          is_in_ssa ? "a pass left '%.*s' out of SSA form, which LLVM needs until phi-node-elimination"
                    : "a pass put a PHI into '%.*s', and LLVM takes none after phi-node-elimination",
          MF_TEXT_ARGS(f->name));
}

static bool is_untouched(const void *snapshot, const mf_function *f) { return !mf_find_edits(snapshot, f); }

typedef struct {
  mf_plugin *plugin;
  mf_function_run job;
} site_run;

static void run_passes(void *data) {
  mf_plugin *plugin = ((site_run *)data)->plugin;
  mf_function_run *job = &((site_run *)data)->job;
  mf_begin_function(job, plugin->scratch);
  job->data = plugin->snapshot = mf_copy_function(job->f->arena, job->f);
  MF_EACH_ITEM (pass, plugin->site->passes)
    mf_run_on_function(job, &plugin->ours->placed->passes.items[*pass]);
  mf_print_options options = mf_end_function(job);
  if (options.comment) {
    options.simplify = true;
    mf_putf(&plugin->log, "# *** Facts of %s ***\n", job->f->location.source->name);
    mf_print_function(job->f, &options, &plugin->log);
  }
  const mf_edits *edits = plugin->reporter.errors ? NULL : mf_find_edits(plugin->snapshot, job->f);
  if (!edits)
    return;
  check_new_registers(plugin, job->f);
  check_properties(plugin, job->f);
  plugin->edits = edits;
}

void mf_run_site(mf_plugin *plugin) {
  site_run run = {plugin,
                  {.states = &plugin->states,
                   .state_index = plugin->states.function_count,
                   .module = read_module(plugin),
                   .log = &plugin->log,
                   .is_untouched = is_untouched}};
  mf_add_watched_functions(&plugin->states, 1);
  if (mf_attempt(&plugin->reporter, run_passes, &run))
    return;
  // LLVM may end the process at the error, so the watchers cannot wait for the end of the module.
  mf_abandon_function(&run.job);
  mf_finish_watchers(&plugin->states, true, &plugin->log);
  mf_give_up(&plugin->reporter);
}
