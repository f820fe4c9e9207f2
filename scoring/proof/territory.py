"""The code that a project's tests are for, as against its tools, its site or a language that it does not test."""

from collections.abc import Collection
from functools import partial

from scoring.facts.project import Project
from scoring.proof.breaks.grammar import dialect_of, has_markup
from scoring.repository.language import Located
from scoring.repository.modules import is_support_path


class Territory:
    def __init__(self, project: Project, test_files: Collection[str]) -> None:
        self._project, self._test_files = project, test_files

    def holds(self, path: str, is_run: bool) -> bool:
        """`is_run`: some test runs a changed line of that file. A project without tests has left nothing out."""
        alike = [test for test in self._test_files if dialect_of(test) is dialect_of(path)]
        if self._test_files and not any(has_markup(test) or not has_markup(path) for test in alike):
            return False
        return is_run or self._may_be_for(self._top_folder(path), alike)

    def _may_be_for(self, folder: str, tests: Collection[str]) -> bool:
        """Tests that import none of the product may be for any of it."""
        imports_others = False
        for test in sorted(tests):
            imported = self._project.remember(("folders behind", test), partial(self._folders_behind, test))
            if folder in imported:
                return True
            imports_others |= bool(imported)
        return not imports_others

    def _folders_behind(self, test: str) -> set[str]:
        module = self._project.module(test)
        sources = [self._project.locate(module, one.module) for one in module.imports] if module else []
        paths = (one.path for one in sources if isinstance(one, Located))
        return {self._top_folder(path) for path in paths if not is_support_path(path)}

    def _top_folder(self, path: str) -> str:
        """Empty for a file at the root."""
        return "" if "/" not in path and path in self._project.files.paths else path.partition("/")[0]
