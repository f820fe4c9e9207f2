"""The code that answers a field of a GraphQL operation."""

from collections import Counter
from collections.abc import Mapping, Sequence

from scoring.common.words import stems, words
from scoring.facts.project import Project
from scoring.repository.modules import Definition
from scoring.usefulness import frameworks as f
from scoring.usefulness.dispatch import member_in

MAX_FILES_SEARCHED = 12


def resolver_of(field: str, files_by_word: Mapping[str, Sequence[str]], project: Project) -> Definition | None:
    """Among the files that share most words with it: a member of its name, or a class for that one mutation."""
    shared = Counter(path for word in set(stems(field)) for path in files_by_word.get(word, ()))
    general = (path for word in stems(f.RESOLVING_WORDS) for path in files_by_word.get(word, ()))
    likely = [path for path in {*shared, *general} if f.RESOLVING_FILE.search(path)]
    likely.sort(key=lambda path: (-shared[path], len(path.rpartition("/")[2]), path))
    snake = words(field).replace(" ", "_")
    for path in likely[:MAX_FILES_SEARCHED]:
        members = (member_in(path, name, project) for name in dict.fromkeys((field, snake, f"resolve_{snake}")))
        if found := _mutation_class(field, path, project) or next(filter(None, members), None):
            return found
    return None


def _mutation_class(field: str, path: str, project: Project) -> Definition | None:
    name = field[:1].upper() + field[1:]
    if f"class {name}" not in project.files.text(path):
        return None
    owner = next((top for top in project.definitions(path) if top.name.removesuffix("Mutation") == name), None)
    members = (project.member(owner, method) for method in f.MUTATION_METHODS) if owner else ()
    return next(filter(None, members), owner)
