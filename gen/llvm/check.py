"""Holds what mirflow says of opcodes and their fields against llvm-mc. docs/target.md has the method.

check.py LIST-FAULTS SAMPLES LLVM-MC PROCESSORS.TXT [PATTERN]
"""

import re
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import groupby
from os import cpu_count
from pathlib import Path

LIST_FAULTS, SAMPLES, LLVM_MC, PROCESSORS = sys.argv[1:5]

# The assembler notes in these whether a hint was spelt as for a load, a store or an atomic.
CPOL_PARSER_BITS = 0x780

# Each pattern is of who takes a number, its field, the opcode, and what the other says.
KNOWN_DIFFERENCES = {
    "MIR has it, and assembly does not":
        r"mirflow (swz|vm|op_sel|op_sel_hi|neg_lo|neg_hi|src._modifiers|cpol(?= BUFFER_WBL2)) \w+ $",
    "it fits, but is no value for this opcode":
        r"mirflow (cpol|dst_sel|src._modifiers|dmask|tfe|r128|d16|a16|dim|cbsz|blgp|matrix_\w+) \w+ .",
    "llc's verifier refuses it":
        r"llvm-mc (simm16|dst_unused|lwe|dmask) ",
    "it would return a value into a register that MIR does not name":
        r"llvm-mc cpol \w+_ATOMIC_\w+ cpol of \w+, 1,",
    "the processor gets it wrong":
        r"llvm-mc offset .* known to get wrong",
}


@dataclass
class Sample:
    opcode: str
    encoded: str
    field: str
    index: int
    number: int
    mir: str
    assembly: str
    faults: frozenset[str] = frozenset()  # by mirflow
    refusal: str = ""  # by llvm-mc
    assembled: str = ""
    code: str = ""
    operands: tuple[str, ...] = ()

    @property
    def exists(self) -> bool:
        return not any("this processor has no " in fault for fault in self.faults)

    @property
    def assembles(self) -> bool:
        """Some encodings are spelt like another, which is the one that the assembler finds."""
        def plain(name: str) -> str:
            return re.sub("_NORTN|_alt|_vi|_gfx9(?!\\w)|_format", "", name)
        return plain(self.assembled) == plain(self.encoded)


def run(command: list[str], text: str = "") -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, input=text, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"{' '.join(command)} ended with status {done.returncode}\n{done.stderr[-2000:]}")
    return done


def ask_mirflow(processor: str, features: str, samples: list[Sample]) -> None:
    text = "name: samples\nbody: |\n  bb.0:\n" + "".join(f"    {sample.mir}\n" for sample in samples)
    for sample, line in zip(samples, run([LIST_FAULTS, processor, features], text).stdout.splitlines(), strict=True):
        sample.faults = frozenset(filter(None, line.split("\t")))


def ask_assembler(target: list[str], samples: list[Sample]) -> None:
    text = "".join(f".Lsample{at}: {sample.assembly}\n" for at, sample in enumerate(samples))
    done = run([LLVM_MC, "-triple=amdgcn", *target, "-show-inst", "-show-encoding"], text)
    for line, refusal in re.findall(r"^<stdin>:(\d+):\d+: error: (.*)", done.stderr, re.M):
        samples[int(line) - 1].refusal = refusal
    for sample, shown in zip(samples, done.stdout.split(".Lsample")[1:], strict=True):
        if not sample.refusal and (found := re.search(r"encoding: (\S+).*?<MCInst #\d+ (\w+)", shown, re.S)):
            sample.code, sample.assembled = found.groups()
            sample.operands = tuple(re.findall(r"<MCOperand \w+:([^>]*)>", shown))


def judged(processor: str, features: str, *mode: str) -> list[Sample]:
    rows = (line.split("\t", 6) for line in run([SAMPLES, processor, features, *mode]).stdout.splitlines())
    samples = [Sample(row[0], row[1], row[2], int(row[3]), int(row[4]), row[5], row[6]) for row in rows]
    ask_mirflow(processor, features, samples)
    ask_assembler([f"-mcpu={processor}", f"-mattr={features}"], samples)
    return samples


def verdict_on_opcode(sample: Sample) -> str:
    if not sample.assembly:
        return "DIFFER: llc has no encoding" if sample.exists else "agree: llc has no encoding"
    if sample.exists == sample.assembles:
        return "agree: assembles" if sample.exists else "agree: does not assemble"
    if sample.assembles:
        is_wide_dpp = any("needs +dpp-64bit" in fault for fault in sample.faults)
        return "known: llvm-mc overlooks a 64-bit result of DPP" if is_wide_dpp else "DIFFER: llvm-mc has it"
    if any("AGPRs can be" in fault for fault in sample.faults):
        return "agree: does not assemble"
    if re.search("not supported|this GPU|requires wavesize|invalid operand for", sample.refusal):
        return f"DIFFER: {sample.refusal}"
    return f"not checked: {sample.refusal or 'its assembly means another opcode'}"


def is_same(sample: Sample, number: int) -> bool:
    if sample.field == "simm16":
        return -32768 <= sample.number < 65536 and (number - sample.number) % 65536 == 0
    return number == sample.number


def verdict_on_field(sample: Sample, plain: Sample, codes: dict[str, int]) -> str:
    """A number fits if it comes back from its assembly, and no smaller one gives the same bytes."""
    fits = sample.faults <= plain.faults
    comes_back = (
        sample.assembled == sample.encoded
        and is_same(sample, int(sample.operands[sample.index]) & ~(CPOL_PARSER_BITS if sample.field == "cpol" else 0))
        and (is_same(sample, codes[sample.code]) or codes[sample.code] == -sample.number))
    if fits == comes_back:
        return "agree: fits" if fits else "agree: does not fit"
    taker, objection = ("mirflow", sample.refusal) if fits else ("llvm-mc", min(sample.faults - plain.faults))
    for reason, pattern in KNOWN_DIFFERENCES.items():
        if re.match(pattern, f"{taker} {sample.field} {sample.opcode} {objection}"):
            return f"known: {reason}"
    return f"DIFFER: only {taker} takes {sample.field} {sample.refusal}"


def verdicts_on_fields(samples: list[Sample]) -> Iterator[tuple[str, Sample]]:
    for _, of_opcode in groupby(samples, lambda sample: sample.opcode):
        plain, *others = of_opcode
        for _, of_field in groupby(others if plain.exists and plain.assembled == plain.encoded else [], lambda sample: sample.index):
            tried = sorted(of_field, key=lambda sample: abs(sample.number), reverse=True)
            codes = {sample.code: sample.number for sample in tried} | {plain.code: int(plain.operands[tried[0].index]) & ~CPOL_PARSER_BITS}
            yield from ((verdict_on_field(sample, plain, codes), sample) for sample in tried)


def check(subtarget: tuple[str, str, bool]) -> list[tuple[str, str, str]]:
    processor, features, with_fields = subtarget
    name = f"{processor} {features}".strip()
    found = [("opcodes", verdict_on_opcode(s), f"{name}: {s.opcode}: {s.assembly}") for s in judged(processor, features)]
    for verdict, sample in verdicts_on_fields(judged(processor, features, "fields") if with_fields else []):
        found.append(("fields", verdict, f"{name}: {sample.opcode} {sample.number}: {sample.assembly}"))
    return found


def subtargets() -> list[tuple[str, str, bool]]:
    """Each processor with features of its own, from gfx10 on in its other modes too, and whether to try its fields."""
    text = Path(PROCESSORS).read_text().replace("\n ", " ")
    names: dict[str, str] = {}
    for name, features in re.findall(r"^processor (gfx\S+).*\n.*\n.*\nfeatures (.*)", text, re.M):
        names.setdefault(features, name)
    found = []
    for features, name in names.items():
        with_fields = bool(re.fullmatch(r"gfx(\d+0|803|908|90a|942)", name))
        found.append((name, "", with_fields))
        if re.match(r"gfx1[012]\d\d", name) and not name.startswith("gfx125"):
            found.append((name, "+wavefrontsize64", False))
        if re.match(r"gfx1[12]\d\d", name):
            found.append((name, "-real-true16" if "real-true16" in features else "+real-true16", with_fields))
    return [one for one in found if re.search(sys.argv[5] if len(sys.argv) > 5 else "", f"{one[0]} {one[1]}")]


def main() -> None:
    counts: Counter[tuple[str, str]] = Counter()
    examples = defaultdict(list)
    chosen = subtargets()
    if not chosen:
        sys.exit("no subtarget matches")
    with ThreadPoolExecutor(cpu_count()) as pool:
        for found in pool.map(check, chosen):
            for subject, verdict, example in found:
                counts[subject, verdict] += 1
                if not verdict.startswith("agree"):
                    examples[subject, verdict].append(example)
    print(f"{len(chosen)} subtargets")
    for (subject, verdict), count in sorted(counts.items()):
        print(f"{count:9} {subject} {verdict}")
        some = examples[subject, verdict]
        for example in some[::len(some) // 2 + 1]:
            print(f"{'':12}{example[:170]}")
    sys.exit(any(verdict.startswith("DIFFER") for _, verdict in counts))


main()
