"""Counts the functions on which each built-in pass gives what `llc -run-pass` gives: the table of docs/passes.md.

llc compiles each module up to the pass. Both programs then run the pass on that same MIR.
"""

import argparse
import difflib
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

SECONDS_ALLOWED = 120

# In llc this is one part of another pass.
KILL_SPLITTER, ITS_PASS_IN_LLC = "split-kill-blocks", "finalize-isel"
UNSPLIT_KILL = re.compile(r"\bSI_KILL_\w+_PSEUDO\b")

# llc verifies the MIR that it reads, and the input of this pass is often invalid. So its result comes from the IR.
FIRST_PASS = "si-fix-sgpr-copies"

# The scheduler finds an order of its own, and the other is an analysis.
NOT_COMPARED = ("machine-scheduler", "uniformity")

PROCESSOR_IN_NAME = re.compile(r"(gfx[\w-]+|tahiti|verde|bonaire|hawaii|kaveri|carrizo|fiji|tonga)$")

Functions = dict[str, list[str]]


@dataclass(frozen=True)
class Job:
    module: Path
    target: list[str]
    name: str  # of our pass
    place: str  # for llc's -stop-before


@dataclass(frozen=True)
class Verdict:
    function: str
    is_changed_by_llc: bool
    difference: str  # empty if the two agree


class Failure(Exception):
    pass


def run(command: list[str], text: str = "") -> str:
    try:
        result = subprocess.run(command, input=text, capture_output=True, encoding="latin-1", timeout=SECONDS_ALLOWED)
    except subprocess.TimeoutExpired as error:
        raise Failure(str(error)) from error
    if result.returncode:
        raise Failure(f"{shlex.join(command)} failed:\n{result.stderr}")
    return result.stdout or result.stderr


# The inputs


def target_of(module: Path, default_processor: str) -> list[str]:
    """Options for both programs. A test of LLVM has them on a RUN line; other IR has a triple of its own."""
    text = module.read_text(encoding="latin-1")
    for line in re.findall(r"RUN:.*\bllc\b.*\bamdgcn.*", text):
        if options := re.findall(r"(-(?:mtriple|march|mcpu|mattr)=[\w,.+-]+)", line):
            return options
    if not re.search(r'^target triple = "amdgcn', text, re.MULTILINE):
        return []
    named = re.search(r'"target-cpu"="([\w-]+)"', text) or PROCESSOR_IN_NAME.search(module.stem)
    return [f"-mcpu={named[1] if named else default_processor}"]


def places_of_passes(mirflow: str, llc: str) -> list[tuple[str, str]]:
    """Each of our passes that llc has too."""
    pipeline = run([llc, "-mtriple=amdgcn", "-mcpu=gfx1100", "-debug-pass=Arguments", "-filetype=null"]).split()
    places = [(KILL_SPLITTER, ITS_PASS_IN_LLC)]
    for name in re.findall(r"^\s*(\S+)", run([mirflow, "-list-passes"]), re.MULTILINE):
        if f"-{name}" in pipeline and name not in NOT_COMPARED:
            places.append((name, name))
        # It does other work after register allocation than before.
        if name == "si-shrink-instructions":
            places.append((name, f"{name},{pipeline.count('-' + name) - 1}"))
    return places


# Comparing


def renumber(text: str, prefix: str, first: list[str]) -> str:
    """Numbers what follows the prefix in the order of `first`, and then of appearance."""
    numbers = {old: new for new, old in enumerate(first)}
    return re.sub(rf"(?<={prefix})(?:\d+|<0x\w+>)", lambda old: str(numbers.setdefault(old[0], len(numbers))), text)


def functions_of(mir: str, keeps_flags: bool) -> Functions:
    """The lines of each body, without what two right results may differ in."""
    functions = {}
    for document in mir.split("\n---\n")[1:]:
        name = document.split("\n", 1)[0].removeprefix("name:").strip()
        body = document.partition("\nbody:")[2].partition("\n...")[0]
        body = renumber(body, r"bb\.", re.findall(r"^  bb\.(\d+)", body, re.MULTILINE))
        # llc reverses the fixed stack objects each time that it reads them.
        for prefix in ("%", "!", r"%fixed-stack\."):
            body = renumber(body, prefix, [])
        # In wave32, llc prints an implied $vcc in either way.
        body = re.sub(r"(implicit[-a-z ]*\$vcc)_lo", r"\1", body)
        if not keeps_flags:
            body = re.sub(r"\b(killed|dead) ", "", body)
        functions[name] = [line.strip() for line in body.splitlines()[1:] if line.strip()]
    return functions


class Judge:
    def __init__(self, job: Job, mirflow: str, llc: str) -> None:
        self.job = job
        self.mirflow = [mirflow, *job.target, "-j1", "-for-llc"]
        self.llc = [llc, *job.target, "-disable-symbolication", "-o", "-"]
        self.their_pass = job.place.partition(",")[0]
        self.input = ""

    def functions(self, mir: str) -> Functions:
        return functions_of(mir, keeps_flags=self.job.name == "detect-dead-lanes")

    def run_llc(self, name: str, mir: str) -> Functions:
        return self.functions(run([*self.llc, "-x", "mir", f"-run-pass={name}"], mir))

    def expected(self) -> Functions:
        if self.job.place == FIRST_PASS:
            return self.functions(run([*self.llc, f"-stop-after={FIRST_PASS}", str(self.job.module)]))
        return self.run_llc(self.their_pass, self.input)

    def run_ours(self) -> Functions:
        mir = run([*self.mirflow, f"-run-pass={self.job.name}"], self.input)
        # llc does the rest of its pass, unless that would hide a kill that we have left.
        if self.job.name == KILL_SPLITTER and not UNSPLIT_KILL.search(mir):
            return self.run_llc(self.their_pass, mir)
        return self.functions(mir)

    def changed_by_llc(self, expected: Functions) -> set[str]:
        before = self.functions(self.input)
        if self.job.name == KILL_SPLITTER:
            return {name for name, lines in before.items() if any(map(UNSPLIT_KILL.search, lines))}
        # Reading alone changes some things, such as the numbers of stack objects.
        if before != expected and self.job.place != FIRST_PASS:
            before = self.run_llc("none", self.input)
        return {name for name in expected if before[name] != expected[name]}

    def verdicts(self) -> list[Verdict]:
        """Empty if llc fails, as it does on a test of an error, and on some MIR that it has written itself."""
        try:
            printed = run([*self.llc, f"-stop-before={self.job.place}", str(self.job.module)])
            if "\nbody:" not in printed or self.job.name == KILL_SPLITTER and not UNSPLIT_KILL.search(printed):
                return []
            self.input = re.sub(r"(implicit[-a-z ]*\$vcc)_lo", r"\1", printed)
            expected = self.expected()
            changed = self.changed_by_llc(expected)
        except Failure:
            return []
        try:
            ours = self.run_ours()
        except Failure as failure:
            return [Verdict(name, name in changed, str(failure)) for name in expected]
        return [
            Verdict(name, name in changed, "\n".join(difflib.unified_diff(lines, ours[name], "llc", "mirflow", lineterm="")))
            for name, lines in expected.items()
        ]

    def keep_differences(self, verdicts: list[Verdict], stem: Path) -> None:
        """Writes the MIR, and beside it the command and a diff for each function."""
        diffs = [f"function {verdict.function}\n{verdict.difference}\n" for verdict in verdicts if verdict.difference]
        if diffs:
            stem.parent.mkdir(parents=True, exist_ok=True)
            Path(f"{stem}.mir").write_text(self.input, encoding="latin-1")
            command = shlex.join([*self.mirflow, f"-run-pass={self.job.name}", f"{stem}.mir"])
            Path(f"{stem}.diff").write_text("\n".join([command, *diffs]), encoding="latin-1")


# The table


def table(names: list[str], tally: Counter[tuple[str, bool, bool]]) -> Iterator[str]:
    yield "| pass | functions that llc changes | that it leaves alone |"
    yield "|---|---|---|"
    for name in names:
        cells = [(tally[name, changed, True], tally[name, changed, False]) for changed in (True, False)]
        yield f"| `{name}` | " + " | ".join(f"{same:,} of {same + other:,}" for same, other in cells) + " |"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="+", type=Path, help="files of IR, or folders that hold them")
    parser.add_argument("--mirflow", default="./mirflow")
    parser.add_argument("--llc", default=shutil.which("llc-22") or "llc")
    parser.add_argument("--passes", type=lambda names: names.split(","), help="only these, with commas between them")
    parser.add_argument("--mcpu", default="gfx1100", help="for a module that names no processor (%(default)s)")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--differences", type=Path, default=Path("llc-differences"), help="where they go (%(default)s)")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    if not shutil.which(arguments.llc):
        sys.exit(f"there is no {arguments.llc}; Debian has it in the package llvm-22")
    places = places_of_passes(arguments.mirflow, arguments.llc)
    places = [place for place in places if not arguments.passes or place[0] in arguments.passes]
    modules = [path for given in arguments.inputs for path in ([given] if given.is_file() else sorted(given.rglob("*.ll")))]
    targets = [(module, target_of(module, arguments.mcpu)) for module in modules]
    jobs = [Job(module, target, *place) for module, target in targets if target for place in places]

    def judge(job: Job) -> list[Verdict]:
        own = Judge(job, arguments.mirflow, arguments.llc)
        verdicts = own.verdicts()
        own.keep_differences(verdicts, arguments.differences / job.place / f"{job.module.parent.name}-{job.module.stem}")
        return verdicts

    tally: Counter[tuple[str, bool, bool]] = Counter()
    compared = set()
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for done, (job, verdicts) in enumerate(zip(jobs, pool.map(judge, jobs)), 1):
            tally.update((job.name, verdict.is_changed_by_llc, not verdict.difference) for verdict in verdicts)
            compared.update([job.module] if verdicts else [])
            if sys.stderr.isatty():
                print(f"\r{done} of {len(jobs)}", end="\r\033[K" if done == len(jobs) else "", file=sys.stderr)
    if not compared:
        sys.exit(f"nothing was compared: of {len(modules)} modules, llc compiled none for AMDGPU up to such a pass")
    print(*table(list(dict.fromkeys(name for name, _ in places)), tally), sep="\n")
    print(f"\nModules compared: {len(compared)} of {len(modules)}.")
    if any(not agrees for _, _, agrees in tally):
        print(f"The differences are in {arguments.differences}.")


if __name__ == "__main__":
    main()
