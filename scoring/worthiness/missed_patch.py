"""A mock that the product never meets, so that "was not called" cannot fail."""

from scoring.facts.events import Relation
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts
from scoring.facts.values import Namespace, Patch
from scoring.report import Finding
from scoring.report.prose import say
from scoring.repository.language import Located
from scoring.repository.modules import Definition, Imported
from scoring.worthiness.queries import patch_behind, to_product
from scoring.worthiness.rule import finding


def missed_patch(test: TestFacts, project: Project) -> Finding | None:
    for check in test.live_checks if test.patches and test.idioms.imports_are_copies and not test.gaps else ():
        patch = patch_behind(check, test) if check.relation is Relation.CALLED and check.negated else None
        called = [call.definition for call in to_product(test.body_calls)] if patch else []
        if (
            patch
            and called
            and called[0]
            and all(one and _holds_the_original(one, patch, test, project) for one in called)
        ):
            reason = say(
                "{} imported {} by name before the patch, so it never meets the mock, and this check cannot fail. "
                "Patch the name where it is used.",
                called[0].file,
                patch.name,
            )
            return finding(test, check, reason)
    return None


def _holds_the_original(function: Definition, patch: Patch, test: TestFacts, project: Project) -> bool:
    """Its module was loaded with the test file, and it calls no other code that might meet the mock."""
    binding = function.module.bindings.get(patch.name) if function.module else None
    if not isinstance(binding, Imported) or binding.name != patch.name or function.module is None:
        return False
    is_own = type(patch.holder) is Namespace and project.locate(function.module, binding.specifier) == Located(
        patch.holder.file
    )
    is_copy = is_own or binding.specifier == patch.holder.path
    is_loaded = isinstance(test.site.module.bindings.get(function.top.name), Imported)
    calls_no_other = set(project.references(function)[0]) <= {patch.target.definition}
    return is_copy and is_loaded and patch.name in project.code(function).calls and calls_no_other
