"""Shortens the first start, by optimising and assembling each entry kernel once, as a whole.

Numba would do that for every kernel, with all that it calls, at every level of the calls.
This leans on its private methods, which is one reason why its minor version is pinned.
"""

import gc
from types import SimpleNamespace
from typing import Any

from llvmlite import binding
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
        """With all that it calls, for a caller that numba compiles in its own way."""
        if self._shared_module is None:
            module = super()._get_module_for_linking()
            for library in dict.fromkeys(self._linking_libraries):
                module.link_in(library._get_module_for_linking(), preserve=True)
        return self._shared_module


class _EntryLibrary(JITCodeLibrary):  # type: ignore[misc]
    _linking_libraries: list[Any]

    def finalize(self) -> None:
        """Links in pairs, as each link takes as long as the module that it adds to is large."""
        own = self.get_defined_functions()
        self._exported = {each.name for each in own if each.linkage == binding.Linkage.external}
        reached, modules = list(dict.fromkeys(self._linking_libraries)), []
        for library in reached:
            if isinstance(library, _InlineLibrary):
                modules.append(library._final_module.clone())
                called = dict.fromkeys(library._linking_libraries)
                reached += [each for each in called if each not in reached]
        while len(modules) > 1:
            modules[0].link_in(modules[1])
            modules = [*modules[2:], modules[0]]
        for module in modules:
            self._final_module.link_in(module)
        self._linking_libraries = [each for each in reached if not isinstance(each, _InlineLibrary)]
        super().finalize()

    def _optimize_final_module(self) -> None:
        """The entry stays apart from its wrapper, which writes the `by_reference` tuples that
        the entry takes as constant. The others are dropped once they have been inlined."""
        for function in self.get_defined_functions():
            if function.name in self._exported:
                function.add_function_attribute("noinline")
            else:
                function.linkage = "internal"
        passes, builder = self._codegen._module_pass_manager()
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
