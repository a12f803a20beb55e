"""Shortens the first start, by optimising and assembling each entry kernel once, as a whole.

Numba would do that for every kernel, with all that it calls, at every level of the calls.
This leans on its private methods, which is one reason why its minor version is pinned.
"""

import gc
import os
from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _InlineLibrary(JITCodeLibrary):  # type: ignore[misc]
    """Holds one function's intermediate code, for the entry kernels' libraries to link."""

    @property
    def codegen(self) -> Any:
        return SimpleNamespace(set_env=lambda name, environment: None)

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        return self._final_module


class _EntryLibrary(JITCodeLibrary):  # type: ignore[misc]
    def finalize(self) -> None:
        self._own_names = {each.name for each in self.get_defined_functions()}
        reached = list(dict.fromkeys(self._linking_libraries))
        for library in reached:
            if isinstance(library, _InlineLibrary):
                reached += dict.fromkeys(
                    set_ for set_ in library._linking_libraries if set_ not in reached
                )
        self._linking_libraries = reached
        super().finalize()

    def _optimize_final_module(self) -> None:
        """Only the entry is seen from outside, so the others' unused arguments can go."""
        for function in self.get_defined_functions():
            if function.name in self._own_names:
                function.add_function_attribute("noinline")  # its wrapper writes its constants
            else:
                function.linkage = "internal"
        passes, builder = self._codegen._module_pass_manager(loop_vectorize=False)
        passes.run(self._final_module, builder)


class InlineCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _InlineLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class EntryCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        """Compiling makes millions of objects, which the collector would walk over and over."""
        self.state.library = _EntryLibrary(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            return super().compile_extra(function)
        finally:
            if was_collecting:
                gc.enable()
