#include "tests/harness/shell.h"

#define RAISE "mirflow -before=si-insert-waitcnts -spec raise.spec -- "
#define HIP "clang-22 -O2 --offload-arch=gfx942 -nogpulib -nogpuinc -fPIC "
#define HIP_LINK "clang-22 -O2 --offload-arch=gfx942 -no-hip-rt --hip-link -shared "
#define OPENCL "clang-22 -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx942 -nogpulib "

static void set_up(void) {
  shell_set_up();
  output_of("cp \"$SOURCE/examples/hip/raise.spec\" .");
  write_file("k.cl", "kernel void k(global int *p) { *p = 3; }\n");
  write_file("k.hip",
             "struct dim3 { unsigned x, y, z; };\n"
             "extern \"C\" int hipLaunchKernel(const void *, dim3, dim3, void **, __SIZE_TYPE__, void *);\n"
             "__attribute__((global)) void k(int *p) {\n"
             "  *p = 3;\n"
             "}\n");
}

TestSuite(launcher, .init = set_up, .fini = shell_tear_down);

// GPU code lies in a host's files as it is, so its bytes can be searched for.
static bool has_setprio(const char *path, int priority) {
  return !shell("od -An -v -tx1 %s | tr -d '\\n' | grep -q ' 0%d 00 8f bf'", path, priority).status;
}

static void expect_raised(const char *command) {
  output_of("rm -f out; %s -o out", command);
  cr_assert(has_setprio("out", 2), "%s", command);
}

Test(launcher, each_kind_of_command_gets_the_passes) {
  need_plugin();
  output_of(HIP "-c k.hip -o plain.o");
  cr_assert_not(has_setprio("plain.o", 2));
  expect_raised(RAISE HIP "-Werror -c k.hip");
  expect_raised(RAISE OPENCL "k.cl");
  expect_raised(OPENCL "-S -emit-llvm k.cl && " RAISE "llc-22 -mcpu=gfx942 -filetype=obj k.ll");
}

Test(launcher, the_linker_runs_them_where_it_makes_the_code) {
  need_plugin();
  expect_raised(RAISE HIP "-Werror --offload-new-driver -c k.hip");
  expect_raised(RAISE OPENCL "-flto k.cl");
  expect_raised(RAISE OPENCL "-flto=thin -c k.cl && " RAISE "ld.lld-22 -shared k.o");
  expect_raised(RAISE HIP "-mcode-object-version=5 -fgpu-rdc -c k.hip && " RAISE HIP_LINK "-fgpu-rdc k.o");
  output_of("! grep -q mirflow out");
  expect_refusal(HIP_LINK "-fgpu-rdc k.o", "launch the link too");
}

Test(launcher, the_linker_can_replace_any_pass) {
  need_plugin();
  write_file("mine.spec", "pass mine\nreport error func: \"in place of whole quad mode\"\n");
  expect_refusal("mirflow -replace=si-wqm=mine.spec -- " OPENCL "-flto k.cl", "in place of whole quad mode");
  output_of(OPENCL "-flto k.cl -o plain && mirflow -replace=si-wqm,si-lower-control-flow -- " OPENCL
                   "-flto k.cl -o ours && cmp plain ours");
}

Test(launcher, host_code_is_left_alone) {
  need_plugin();
  write_file("host.c", "int store(int *p) { return *p = 3; }\n");
  output_of("clang-22 -O2 -c host.c -o plain.o && " RAISE
            "clang-22 -O2 -c host.c -o ours.o && cmp plain.o ours.o");
  write_file("idle.spec", "pass idle\n");
  output_of(HIP "-cuid=1 -c k.hip -o plain.o && mirflow -before=si-wqm -spec idle.spec -- " HIP
                "-cuid=1 -c k.hip -o ours.o && cmp plain.o ours.o");
}

Test(launcher, the_output_depends_on_each_spec) {
  need_plugin();
  write_file("uses.spec", "pass uses\nimport parts\n");
  write_file("parts.spec", "def two() = 2\n");
  expect_part(output_of("mirflow -before=si-wqm -spec uses.spec -- " HIP "-MD -c k.hip && cat k.d"),
              "/parts.spec");
  expect_refusal("mirflow -before=si-wqm -spec uses.spec -- " HIP "-c k.hip -o parts.spec",
                 "would overwrite");
}

Test(launcher, messages_are_those_of_the_compiler) {
  need_plugin();
  write_file("raise.spec", "pass stores\nreport warning inst i if i.mayStore: \"a store\"\n");
  shell_result result = shell(RAISE HIP "-gline-tables-only -c k.hip");
  cr_assert_eq(result.status, 0);
  expect_part(result.errors, "k.hip:4:6: warning: a store\n    k.hip (before si-insert-waitcnts):");
  expect_refusal("sed -i s/warning/error/ raise.spec; rm k.o; " RAISE HIP "-c k.hip",
                 "k.hip:3:30: error: a store");
  output_of("test ! -e k.o");
}

Test(launcher, a_spec_is_never_skipped) {
  need_plugin();
  expect_refusal("mirflow -before=machine-scheduler -spec raise.spec -- " HIP "-O0 -c k.hip",
                 "no machine pass 'machine-scheduler'");
  expect_refusal("mirflow -spec raise.spec -- " HIP "-c k.hip", "say where raise runs");
  expect_refusal(RAISE "llc-22 -run-pass=si-wqm shader.mir", "the passes would have no place");
  expect_refusal(RAISE OPENCL "-flto=thin -Wl,--thinlto-cache-dir=. k.cl", "ThinLTO's cache");
  expect_part(shell(RAISE OPENCL "-c -emit-llvm k.cl").errors, "the passes do not run");
  write_file("old", "#!/bin/sh\necho 'AMD clang version 19.0.0git'\n");
  expect_refusal("chmod +x old; " RAISE "./old -c k.hip", "'./old' is of LLVM 19.0.0git");
  expect_refusal(RAISE "true k.hip", "is no clang, llc or lld");
  write_file("deaf",
             "#!/bin/sh\nfor word; do shift; case $word in -fpass-plugin*) ;; *) set -- \"$@\" \"$word\";;"
             " esac; done\nexec clang-22 \"$@\"\n");
  expect_refusal("chmod +x deaf; " RAISE "./deaf --target=amdgcn-amd-amdhsa -nogpulib -c k.cl -o k.o",
                 "'./deaf' did not run the plugin");
  output_of("test ! -e k.o");
}

Test(launcher, options_reach_the_plugin_as_they_were_given) {
  need_plugin();
  expect_raised(
      "cp raise.spec \"it's a \\\"\\\\ b.spec\"; mirflow -before si-insert-waitcnts -spec it*.spec -- " OPENCL
      "-c k.cl");
  expect_refusal(
      "llc-22 -load-pass-plugin=\"$(mirflow -print-plugin)\" \"$SOURCE/examples/shader.ll\" -o x.s",
      "MIRFLOW_OPTIONS");
}

// Debian 12's HIP runtime is older than clang 22, and its CMake looks for the runtime's package file in
// another place. The flags and the three lines of CMake make up for that.
Test(launcher, cmake_builds_a_hip_project_and_again_when_its_spec_changes) {
  need_plugin();
  if (shell("command -v cmake && test -e /usr/include/hip/hip_runtime.h && ls /usr/lib/*/amdgcn/bitcode")
          .status)
    cr_skip_test("this needs cmake, libamdhip64-dev and rocm-device-libs");
  output_of(
      "cp -R \"$SOURCE/examples/hip\" project && chmod -R u+w project && mkdir -p rocm/lib/cmake/hip-lang");
  write_file("rocm/lib/cmake/hip-lang/hip-lang-config.cmake",
             "add_library(hip-lang::device INTERFACE IMPORTED)\n"
             "set_property(TARGET hip-lang::device PROPERTY INTERFACE_LINK_LIBRARIES amdhip64)\n"
             "set(_CMAKE_HIP_DEVICE_RUNTIME_TARGET hip-lang::device)\n");
  output_of("HIPFLAGS=\"-O2 -D__AMDGCN_WAVEFRONT_SIZE=64 -mcode-object-version=5"
            "  --rocm-device-lib-path=$(echo /usr/lib/*/amdgcn/bitcode)\" "
            "cmake -S project -B build -DCMAKE_HIP_COMPILER=clang++-22 -DCMAKE_HIP_ARCHITECTURES=gfx90a"
            "  -DCMAKE_HIP_COMPILER_ROCM_ROOT=$PWD/rocm && cmake --build build");
  cr_assert(has_setprio("build/triple", 2));
  output_of("sed -i 's/SETPRIO 2/SETPRIO 3/' project/raise.spec && cmake --build build");
  cr_assert(has_setprio("build/triple", 3) && !has_setprio("build/triple", 2));
}
