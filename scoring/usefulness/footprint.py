"""What a definition does together with its helpers. Cached, and bounded so that few files are read for it."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import field
from typing import Any, NamedTuple, TypeVar

from scoring.common.classes import record
from scoring.facts.project import Project
from scoring.repository.code import Branch, CodeFacts, CodeKind
from scoring.repository.language import Located
from scoring.repository.modules import Definition, Imported
from scoring.usefulness import vocabulary as v
from scoring.usefulness import weights as w

T = TypeVar("T")

MAX_PARTS = 5
ENOUGH_STATEMENTS = 15  # with so much read, more helpers change few scores
MAX_DELEGATES = 2
THIN_STATEMENTS = 3


class Use(NamedTuple):
    """A name that the code calls or renders, and where it was imported from."""

    name: str
    specifier: str = ""
    file: str = ""


@record
class Footprint:
    definition: Definition
    code: CodeFacts
    parts: list[Definition] = field(default_factory=list)  # itself first
    statements: int = 0
    branches: int = 0
    loops: int = 0
    arithmetic: int = 0
    is_interface: bool = False
    collaborators: dict[str, Use] = field(default_factory=dict)  # in other files of the repository
    delegates: list[Use] = field(default_factory=list)
    names: dict[str, None] = field(default_factory=dict)
    exits: list[tuple[Definition, Branch]] = field(default_factory=list)
    writes: str = ""  # a call that writes
    _answers: dict[Hashable, Any] = field(default_factory=dict)

    def once(self, question: Callable[..., T], *circumstances: Hashable) -> T:
        """`question(self, *circumstances)`, asked only once however many tests reach this code."""
        key = (question, circumstances)
        if key not in self._answers:
            self._answers[key] = question(self, *circumstances)
        answer: T = self._answers[key]
        return answer

    @property
    def name(self) -> str:
        return self.definition.full_name

    @property
    def is_plain(self) -> bool:
        """It only stores or returns values."""
        code = self.code
        if code.kind is CodeKind.CLASS:
            return self.logic <= 1 and code.statements <= w.SMALL_CONSTRUCTOR_STATEMENTS and not code.raises
        return not (self.logic or self.arithmetic or code.calls or code.renders or code.decorators)

    @property
    def is_small_helper(self) -> bool:
        if self.code.kind is CodeKind.CLASS or self.is_interface or self.collaborators or self.writes:
            return False
        return self.statements <= w.SMALL_HELPER_STATEMENTS and self.logic <= 1

    @property
    def logic(self) -> int:
        return self.branches + w.LOOP_AS_BRANCHES * self.loops


_Footprints = dict[Definition, Footprint]


def footprint(definition: Definition, project: Project, alone: bool = False) -> Footprint:
    """`alone` leaves out the code of other files that a thin wrapper hands its work to."""
    known = project.remember(("footprints", alone), _Footprints)
    if definition not in known:
        known[definition] = _trace(definition, project, alone)
    return known[definition]


def _trace(definition: Definition, project: Project, alone: bool) -> Footprint:
    found = Footprint(definition, project.code(definition), [definition])
    for count, part in enumerate(found.parts, 1):
        code = project.code(part)
        _add(found, part, code, project)
        if found.statements >= ENOUGH_STATEMENTS:
            del found.parts[count:]
            break
        # Other files are opened only for a thin wrapper, whose work is all done there.
        thin = (
            part is definition
            and code.kind in (CodeKind.FUNCTION, CodeKind.VALUE)
            and code.statements <= THIN_STATEMENTS
        )
        delegates = list(_delegates(found, project)) if thin and not alone else []
        for helper in (*_helpers(part, code, project), *delegates):
            if helper not in found.parts and len(found.parts) < MAX_PARTS:
                found.parts.append(helper)
    found.is_interface = found.code.kind is CodeKind.COMPONENT or (
        found.code.kind is CodeKind.VALUE and found.is_interface
    )
    return found


def _helpers(part: Definition, code: CodeFacts, project: Project) -> Iterator[Definition]:
    """What it uses from its own file."""
    for path in code.references if part.module else ():
        head, _, rest = path.partition(".")
        helper = None
        if head == "self" and part.owner:
            helper = part.owner.members.get(rest.partition(".")[0])
        elif part.module and isinstance(bound := part.module.bindings.get(head), Definition):
            helper = bound.members.get(rest.partition(".")[0], bound) if rest else bound
        if helper is not None and helper.node is not None and not helper.is_class:
            yield helper


def _delegates(wrapper: Footprint, project: Project) -> Iterator[Definition]:
    module = wrapper.definition.module
    uses = (_use(wrapper.definition, call, project) for call in dict.fromkeys(wrapper.code.calls))
    for use in [use for use in uses if use.file][:MAX_DELEGATES]:
        target = module and project.follow(module, use.name)
        if isinstance(target, Definition) and target.is_function:
            wrapper.delegates.append(use)
            yield target


def _use(part: Definition, path: str, project: Project) -> Use:
    binding = part.module.bindings.get(path.partition(".")[0]) if part.module else None
    if part.module is None or not isinstance(binding, Imported):
        return Use(path)
    source = project.locate(part.module, binding.specifier)
    return Use(path, binding.specifier, source.path if isinstance(source, Located) else "")


def _add(found: Footprint, part: Definition, code: CodeFacts, project: Project) -> None:
    found.statements += code.statements
    found.branches += code.branches + code.handlers
    found.loops += code.loops
    found.arithmetic += code.arithmetic
    found.is_interface |= code.kind is CodeKind.COMPONENT
    found.names.update(code.names)
    found.exits += [(part, branch) for branch in code.exits]
    for path in dict.fromkeys((*code.calls, *code.renders)):
        if path.startswith("Object."):  # no store of `objects`
            continue
        use = _use(part, path, project)
        if use.file and not v.PRESENTATION.within(path):
            found.collaborators.setdefault(path.partition(".")[0], use)
        elif path.startswith("self.") and path.count(".") == 2 and v.COLLABORATORS.within(path.split(".")[1]):
            found.collaborators.setdefault(path.rpartition(".")[0], use)
        if not found.writes and v.WRITES.within(path.rpartition(".")[2]) and v.STORES.within(path):
            found.writes = path
