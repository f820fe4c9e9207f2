"""Whether a mock stands at the system's edge, where replacing the real thing is right."""

from fnmatch import fnmatchcase

from scoring.facts.project import Project
from scoring.facts.values import Patch
from scoring.repository.code import CodeKind
from scoring.repository.modules import Definition
from scoring.worthiness.intent import EDGE_OF_THE_SYSTEM

MAX_DEFINITIONS = 12


def is_boundary(patch: Patch, project: Project, through_code: bool = True, by_its_place: bool = True) -> bool:
    """Anything that is not certainly the project's own inside counts as one."""
    definition = patch.target.definition
    if definition is None or definition.module is None:
        return True
    names = (definition.file, definition.name, definition.full_name)
    if any(fnmatchcase(name, glob) for glob in project.config.boundaries for name in names):
        return True
    place = (*definition.file.rsplit(".", 1)[0].split("/")[-2:], definition.full_name) if by_its_place else ()
    if EDGE_OF_THE_SYSTEM.within(" ".join((*place, definition.name))):
        return True
    if _only_passes_on(definition, project):
        return True
    return through_code and project.remember(("reaches edge", definition), lambda: _reaches_edge(definition, project))


def _only_passes_on(definition: Definition, project: Project) -> bool:
    """Another name for a third party's part, or one call of it."""
    code, (own, outside) = project.code(definition), project.references(definition)
    does_more = code.branches or code.arithmetic or code.loops or code.renders or code.literals or code.calls[1:]
    return bool(outside) and not own and not does_more and not definition.is_class


def _reaches_edge(start: Definition, project: Project) -> bool:
    queue = [start]
    for definition in queue:
        own, outside = project.references(definition)
        code = project.code(definition)
        named = [*code.calls, *(dependency.path for dependency in outside)]
        if code.kind is CodeKind.UNKNOWN or EDGE_OF_THE_SYSTEM.within(" ".join(named)):
            return True
        inner = [*own, *definition.members.values()]
        queue += [other for other in inner if other not in queue][: MAX_DEFINITIONS - len(queue)]
    return False
