"""Compiles every entry kernel to machine code for Apple's M1. The code is not run.

Numba compiles only for the machine that it is on, so its LLVM code is taken and given the new
target. That finds an intrinsic or a vector operation that only x86 has.
"""

import gc
import re
import sys

import llvmlite.binding as llvm
from numba.core.dispatcher import Dispatcher

import physics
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


def main() -> None:
    physics.compile_kernels()
    compile_the_games_own()
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple(TRIPLE).create_target_machine(cpu="apple-m1", opt=3)
    kernels = [
        each
        for each in gc.get_objects()
        if isinstance(each, Dispatcher) and isinstance(each._cache, KernelCache)
    ]
    for kernel in kernels:
        size = sum(len(machine_code(code, machine)) for code in kernel.inspect_llvm().values())
        print(f"{kernel.__module__}.{kernel.__name__}: {size:,} bytes")
        if not size:
            sys.exit("That kernel was not compiled. Add it to its package's compile_kernels().")
    if not kernels:
        sys.exit("No kernel was found.")


if __name__ == "__main__":
    main()
