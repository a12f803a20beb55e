"""Compiles every entry kernel to machine code for Apple's M1. The code is not run.

Numba compiles only for the machine that it is on, so its LLVM code is taken and given the new
target. That finds an intrinsic or a vector operation that only x86 has.
"""

import gc
import importlib
import re
import sys
from pathlib import Path

import llvmlite.binding as llvm
from numba.core.dispatcher import Dispatcher

from game.app.first_start import compile_the_games_own
from physics.numerics.cache import KernelCache

TRIPLE = "arm64-apple-macosx14.0.0"


def machine_code(code: str, machine: llvm.TargetMachine) -> bytes:
    if intrinsics := set(re.findall(r"llvm\.x86\.[\w.]+", code)):
        sys.exit(f"Only x86 has {', '.join(sorted(intrinsics))}.")
    module = llvm.parse_assembly(re.sub(r'"target-(cpu|features)"="[^"]*"', "", code))
    module.triple, module.data_layout = TRIPLE, str(machine.target_data)
    module.verify()
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))


def compile_all_kernels() -> list[Dispatcher]:
    """A kernel gets its types from a call, so every module's `compile_kernels()` is run."""
    for file in sorted([*Path("physics").rglob("*.py"), *Path("game").rglob("*.py")]):
        source = file.read_text(encoding="utf-8")
        has_compiler = "\ndef compile_kernels(" in source
        if has_compiler or "entry_kernel" in source:
            name = ".".join(file.with_suffix("").parts).removesuffix(".__init__")
            module = importlib.import_module(name)
            if has_compiler:
                module.compile_kernels()
    compile_the_games_own()
    dispatchers = (each for each in gc.get_objects() if isinstance(each, Dispatcher))
    return [each for each in dispatchers if isinstance(each._cache, KernelCache)]


def main() -> None:
    kernels = compile_all_kernels()
    llvm.set_option("", "-non-global-value-max-name-size=100000")  # inlining makes long labels
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple(TRIPLE).create_target_machine(cpu="apple-m1", opt=3)
    for kernel in kernels:
        size = sum(len(machine_code(code, machine)) for code in kernel.inspect_llvm().values())
        print(f"{kernel.__module__}.{kernel.__name__}: {size:,} bytes")
        if not size:
            sys.exit(
                "Nothing compiled that kernel. Call it from a compile_kernels() in its module."
            )
    if not kernels:
        sys.exit("No kernel was found.")


if __name__ == "__main__":
    main()
