"""Times mirflow beside llc-22, as whole processes in one run. docs/performance.md says what each figure means."""

import argparse
import os
import json
import re
import resource
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import programs
import shapes

LLC = "llc-22"
HERE = Path(__file__).resolve().parent
# Each pass of mirflow's, and the pass of llc's that does its work.
PASSES = {name: name for name in (
    "si-fix-sgpr-copies", "dead-mi-elimination", "detect-dead-lanes", "si-lower-control-flow", "machine-scheduler",
    "si-wqm", "si-optimize-exec-masking-pre-ra", "si-late-branch-lowering")} | {"split-kill-blocks": "finalize-isel"}
# The generated shapes have virtual registers, so these run only on compiled programs.
LATE_PASSES = {name: name for name in (
    "si-shrink-instructions", "si-optimize-exec-masking", "si-mode-register", "si-insert-waitcnts",
    "si-insert-hard-clauses", "si-pre-emit-peephole", "post-RA-hazard-rec")}
SPECS = ["uniformity.spec", "helper-lanes.spec", "undefined-lanes.spec", str(HERE / "naive.spec")]
GROWTH_SIZES = (20_000, 200_000)

Command = list[str]
Row = tuple[str, ...]


@dataclass(frozen=True)
class Program:
    path: Path
    cpu: str


class Bench:
    def __init__(self, mirflow: Path, scratch: Path, inputs: dict[str, list[Program]]) -> None:
        self.mirflow, self.scratch, self.inputs = str(mirflow), scratch, inputs
        self.output = ["-o", str(scratch / "output")]

    def seconds(self, *commands: Command, runs: int = 5) -> list[float]:
        """The best time of each."""
        report = self.scratch / "times.json"
        execute(["hyperfine", "-N", "--warmup=1", f"--runs={runs}", "--export-json", str(report),
                 *map(shlex.join, commands)])
        return [result["min"] for result in json.loads(report.read_text())["results"]]

    def ratio(self, theirs: Command, ours: Command) -> float:
        their_time, our_time = self.seconds(theirs, ours)
        return their_time / our_time

    def stage(self, program: Program, llc_pass: str) -> Command:
        """The arguments that give either tool the program as it comes to that pass."""
        path = self.scratch / f"{program.path.stem}.{llc_pass}.mir"
        target = [f"-mcpu={program.cpu}"]
        if not path.exists():
            execute([LLC, *target, f"-stop-before={llc_pass}", str(program.path), "-o", str(path)])
            execute([self.mirflow, *target, "-run-pass=none", "-for-llc", str(path), "-o", str(path)])
        return [*target, str(path), *self.output]

    def by_size(self, measure: Callable[[Program], float]) -> Row:
        """For each group of inputs, the geometric mean over those that llc can read back."""
        cells = []
        for group in self.inputs.values():
            ratios = []
            for program in group:
                try:
                    ratios.append(measure(program))
                except subprocess.CalledProcessError as failure:
                    print(f"left out: {shlex.join(failure.cmd)}", file=sys.stderr)
            cells.append(f"{statistics.geometric_mean(ratios):.1f}" if ratios else "-")
        return tuple(cells)

    def against_llc(self, llc_pass: str, theirs: Command, ours: Command) -> Row:
        def measure(program: Program) -> float:
            arguments = self.stage(program, llc_pass)
            return self.ratio([LLC, *theirs, *arguments], [self.mirflow, *ours, *arguments])
        return self.by_size(measure)


def execute(command: Command) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stderr


def peak_memory(command: Command) -> float:
    return int(execute(["time", "-f", "%M", *command]).split()[-1])


def passes(bench: Bench) -> Iterator[Row]:
    """llc's time over mirflow's"""
    yield "pass", *bench.inputs
    yield "none", *bench.against_llc("machine-scheduler", ["-run-pass=none"], ["-run-pass=none"])
    for ours, theirs in (PASSES | LATE_PASSES).items():
        yield ours, *bench.against_llc(theirs, [f"-run-pass={theirs}"], [f"-run-pass={ours}"])


def interfaces(bench: Bench) -> Iterator[Row]:
    """llc's time for the nearest job over mirflow's"""
    yield "interface", *bench.inputs
    verify, wqm = ["-run-pass=none", "-verify-machineinstrs"], ["-run-pass=si-wqm"]
    yield "-spec wqm.spec", *bench.against_llc("si-wqm", wqm, ["-spec", "wqm.spec"])
    yield "-verify-machineinstrs", *bench.against_llc("si-wqm", verify, verify)
    for spec in SPECS[:-1]:
        yield f"-spec {spec}", *bench.against_llc("si-optimize-exec-masking-pre-ra", verify, ["-spec", spec])
    for view in (["-print-facts"], ["-explain", "bb.0"], ["-html", str(bench.scratch / "page.html")]):
        yield view[0], *bench.against_llc("si-wqm", wqm, [*wqm, *view])

    def through_library(program: Program) -> float:
        arguments = bench.stage(program, "si-wqm")
        return bench.ratio([LLC, *wqm, *arguments], [str(Path(bench.mirflow).with_name("bench") / "library"),
                                                     program.cpu, "si-wqm", arguments[1]])
    yield "libmirflow", *bench.by_size(through_library)

    def compile_whole(program: Program) -> float:
        arguments = [f"-mcpu={program.cpu}", str(program.path), *bench.output]
        return bench.ratio([LLC, *arguments], [bench.mirflow, "-compile", "-replace=machine-scheduler,si-wqm", *arguments])
    yield "-compile", *bench.by_size(compile_whole)

    def improve(program: Program, mode: str) -> float:
        arguments = [f"-mcpu={program.cpu}", str(program.path), *bench.output]
        return bench.ratio([LLC, *arguments], [bench.mirflow, mode, "-improve", "-j1", *arguments])
    yield "-compile -improve", *bench.by_size(lambda program: improve(program, "-compile"))
    yield "-compare -improve, against two runs", *bench.by_size(lambda program: 2 * improve(program, "-compare"))


def alone(bench: Bench) -> Iterator[Row]:
    """Milliseconds in the pass and its analyses, by each tool's -time-passes, summed over the last inputs"""
    def of_llc(command: Command) -> float:
        rows = re.findall(r"([\d.]+) \( *[\d.]+%\)  (?:\d+  )?([A-Z].*)", execute(command))
        wall = {name: float(seconds) for seconds, name in reversed(rows)}
        return 1000 * (wall["Total"] - wall["MIR Printing Pass"])

    yield "pass", "mirflow", "llc", "ratio"
    for ours, theirs in (PASSES | LATE_PASSES).items():
        our_time = their_time = 0.0
        for program in list(bench.inputs.values())[-1]:
            try:
                arguments = ["-time-passes", *bench.stage(program, theirs)]
                their_time += min(of_llc([LLC, f"-run-pass={theirs}", *arguments]) for _ in range(3))
            except subprocess.CalledProcessError:
                continue
            our_time += min(float(execute([bench.mirflow, "-j=1", f"-run-pass={ours}", *arguments]).split()[-3])
                            for _ in range(3))
        yield ours, f"{our_time:.1f}", f"{their_time:.1f}", f"{their_time / our_time:.2f}" if our_time else "-"


def memory(bench: Bench) -> Iterator[Row]:
    """llc's peak memory over mirflow's"""
    def measure(program: Program, name: str) -> float:
        arguments = [f"-run-pass={name}", *bench.stage(program, name)]
        return peak_memory([LLC, *arguments]) / peak_memory([bench.mirflow, *arguments])

    yield "pass", *bench.inputs
    for name in ("si-wqm", "machine-scheduler"):
        yield name, *bench.by_size(partial(measure, name=name))


def footprint(bench: Bench) -> Iterator[Row]:
    """Peak bytes for each instruction of a large function, over all shapes"""
    peaks: dict[str, list[float]] = {name: [] for name in ("none", *PASSES)}
    path, instructions = bench.scratch / "large.mir", max(GROWTH_SIZES)
    for shape in shapes.SHAPES:
        path.write_text(shapes.generate(shape, instructions))
        for name, figures in peaks.items():
            command = [bench.mirflow, *shapes.TARGET, f"-run-pass={name}", str(path), *bench.output]
            figures.append(1024 * peak_memory(command) / instructions)
    yield "pass", "median", "worst"
    for name, figures in peaks.items():
        yield name, f"{statistics.median(figures):.0f}", f"{max(figures):.0f}"


def pass_specs() -> Iterator[tuple[str, Path]]:
    for spec in sorted((HERE.parent / "specs").glob("*.spec")):
        declared = re.match(r"pass (\S+)", spec.read_text())
        if declared and declared[1] in PASSES:
            yield declared[1], spec


def loading(bench: Bench) -> Iterator[Row]:
    """Milliseconds on the smallest input"""
    yield "spec", "built in", "loaded", "more"
    arguments = bench.stage(bench.inputs["small"][0], "si-wqm")
    for name, spec in pass_specs():
        built_in, loaded = bench.seconds([bench.mirflow, f"-run-pass={name}", *arguments],
                                         [bench.mirflow, "-spec", str(spec), *arguments], runs=50)
        yield spec.name, *(f"{1000 * time:.2f}" for time in (built_in, loaded, loaded - built_in))


def interpreted(bench: Bench) -> Iterator[Row]:
    """Milliseconds that a pass adds to a run on one thread, summed over the last inputs"""
    yield "spec", "built in", "loaded"
    for name, spec in pass_specs():
        built_in = loaded = 0.0
        for program in list(bench.inputs.values())[-1]:
            command = [bench.mirflow, "-j=1", *bench.stage(program, name)]
            idle, compiled, read = bench.seconds([*command, "-run-pass=none"], [*command, f"-run-pass={name}"],
                                                 [*command, "-spec", str(spec)], runs=20)
            built_in, loaded = built_in + compiled - idle, loaded + read - idle
        yield spec.name, f"{1000 * built_in:.1f}", f"{1000 * loaded:.1f}"


def threads(bench: Bench) -> Iterator[Row]:
    """The time on one thread over that on two, for a module of many functions"""
    yield "pass", "ratio"
    for name in ("si-wqm", "machine-scheduler"):
        command = [bench.mirflow, f"-run-pass={name}", *bench.stage(bench.inputs["many"][0], name)]
        yield name, f"{bench.ratio([*command, '-j=1'], [*command, '-j=2']):.2f}"


def growth(bench: Bench) -> Iterator[Row]:
    """Ten times the size takes so many times the time, at worst, among all passes, the specs and the verifier"""
    jobs = ([[f"-run-pass={name}"] for name in PASSES] + [["-spec", spec] for spec in SPECS]
            + [["-run-pass=none", "-verify-machineinstrs"]])
    yield "shape", "median", "worst", "which", "slowest, in ms"
    for shape in shapes.SHAPES:
        paths = [bench.scratch / f"{size}.mir" for size in GROWTH_SIZES]
        for size, path in zip(GROWTH_SIZES, paths):
            path.write_text(shapes.generate(shape, size))
        times = [bench.seconds(*([bench.mirflow, *shapes.TARGET, *job, str(path), *bench.output] for path in paths), runs=3)
                 for job in jobs]
        ratios = [large / small for small, large in times]
        worst = Path(jobs[ratios.index(max(ratios))][-1].removeprefix("-run-pass=")).name
        yield (shape, f"{statistics.median(ratios):.1f}", f"{max(ratios):.1f}", worst,
               f"{1000 * max(large for _, large in times):.0f}")


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def validation(bench: Bench) -> Iterator[Row]:
    """-validate-against on one core, of the code after selection against the code at the end"""
    yield "inputs", "median seconds of CPU", "million wave instructions a second"
    for name, group in bench.inputs.items():
        times, instructions = [], 0
        for program in group:
            before, after = (bench.stage(program, stop)[1] for stop in ("dead-mi-elimination", "branch-relaxation"))
            command = [bench.mirflow, f"-mcpu={program.cpu}", "-j=1", "-stats", f"-validate-against={before}", after]
            # A shader that loops forever is `unknown`, which gives status 1.
            start = children_cpu_seconds()
            log = subprocess.run(command, capture_output=True, text=True, check=False).stderr
            times.append(children_cpu_seconds() - start)
            instructions += int(log.split()[0])
        yield name, f"{statistics.median(times):.2f}", f"{instructions / sum(times) / 1e6:.0f}"


TABLES = {table.__name__: table for table in (passes, interfaces, alone, memory, footprint, loading, interpreted,
                                              threads, growth, validation)}


def make_inputs(scratch: Path, given: list[Path]) -> dict[str, list[Program]]:
    inputs = {"small": [Program(HERE.parent / "examples" / "shader.ll", "gfx1030")]}
    for name, functions, size in (("many", 64, 300), ("large", 1, 6000)):
        path = scratch / f"{name}.ll"
        path.write_text(programs.module(functions, size))
        inputs[name] = [Program(path, "gfx1030")]
    if given:
        inputs["given"] = [Program(path, path.suffixes[-2][1:]) for path in given]
    return inputs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mirflow", type=Path, default=Path("mirflow"), help="the program, in its build folder")
    parser.add_argument("--only", choices=TABLES, action="append", help="just this table")
    parser.add_argument("programs", type=Path, nargs="*", metavar="NAME.CPU.ll", help="further inputs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.mirflow.resolve(), Path(scratch), make_inputs(Path(scratch), options.programs))
        for name in options.only or TABLES:
            print(f"\n{TABLES[name].__doc__}:\n")
            for number, row in enumerate(TABLES[name](bench)):
                print("| " + " | ".join(row) + " |", flush=True)
                if number == 0:
                    print("|---" * len(row) + "|")


if __name__ == "__main__":
    main()
