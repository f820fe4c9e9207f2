"""Fits `scoring/usefulness/word_points.py` to labelled tests. Needs numpy, onnxruntime and huggingface_hub.

All points come from one ridge regression for impact and one for probability. A word's are a linear function of its
embedding and of the themes that `labels/themes.txt` puts it in, so a rare word learns from those that mean the same.
"""

import argparse
import gc
import json
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.findings import WORK
from benchmarks.scores import Labels, Pair, read
from bot.local.repository import Repository
from scoring.audit import open_project
from scoring.config import Config
from scoring.facts.project import Project
from scoring.usefulness import weights as w
from scoring.usefulness import word_points, wording
from scoring.usefulness.exercise import Exercise
from scoring.usefulness.impact import apparent_impact, proved
from scoring.usefulness.probability import Signals, hazards_of, signals_of
from scoring.usefulness.wording import Column
from scoring.verdicts.judge import Judge

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 192
THEMES, THEME_WEIGHT = Path(__file__).parent / "labels" / "themes.txt", 1.5
LEAST_REPOSITORIES = 8  # that use a word, leaving out those whose name or manifests hold it
LEAST_FOR_A_NAME = 12  # for a word that any of them holds there
MANIFEST = re.compile(r"(package\.json|pyproject\.toml|setup\.(py|cfg)|requirements.*\.txt|go\.mod|pom\.xml|\.gradle)$")
PENALTY = {Column.TITLE: 22, Column.PLACE: 30, Column.TEST: 40, Column.CODE: 45}
# A regression pulls everything to the middle. Its labels are spread and lifted, so that few valuable tests score low.
SPREAD, LIFT = (1.6, 1.45), (0.15, 0.35)  # of impact, and of probability
LEVELS = (2, 3, 4, 5)
# They would make poor reasons, and add nothing.
SKIPPED = """the an and or of to in on at by for from with as is are be been was it its this that if else then when
    should does do has have not test tests spec py js ts tsx jsx go java def self const let var function func return
    assert expect vi com but than via into each both one any all true false str"""
SOURCE = '''"""Written by `benchmarks/word_points.py`.

After each word: hundredths of a point of impact and of probability in a title, then in a test's path or suite, then in
a test, then in product code.
"""

IMPACT = {{
{}}}
PROBABILITY = {{
{}}}
ROWS = """
{}
"""
'''


class Sample(NamedTuple):
    repository: str
    label: Pair
    level: int | None  # that the code suggests; none where a proof sets the impact
    signals: Signals
    bags: dict[Column, list[str]]
    names: frozenset[str]  # of its project, and in that project's manifests


def samples(repository: str, clone: Path, commit: str, labels: Labels) -> Iterator[Sample]:
    with Repository(clone / "repo" if (clone / "repo").is_dir() else clone) as git:
        project = open_project(git.at(commit), Config())
        judge, names = Judge(project), names_in(repository, project)
        for file in sorted({file for file, _ in labels}):
            project.work_on(file)
            for test in project.tests(file):
                if not (label := labels.get((file, " ".join(test.full_name.split())))):
                    continue
                exercise = Exercise(test, project)
                if str(exercise.scene) not in str(judge.report(test).usefulness.probability_reason):
                    continue  # it runs no product code, and points play no part
                subjects = exercise.subjects
                level = None if proved(exercise, subjects) else apparent_impact(exercise, subjects).value
                said = wording.wording_of(exercise, subjects)
                signals = signals_of(exercise, hazards_of(exercise, subjects), said)
                yield Sample(repository, label, level, signals, {bag.column: bag.found for bag in said.bags}, names)


def names_in(repository: str, project: Project) -> frozenset[str]:
    manifests = [path for path in project.files.paths if MANIFEST.search(path) and "node_modules/" not in path]
    return frozenset(wording.words_in(repository, *map(project.files.text, manifests)))


def themes() -> list[set[str]]:
    return [set(text.split()) for text in re.split(r"#.*", THEMES.read_text(encoding="utf-8"))[1:]]


def vocabulary(found: Sequence[Sample]) -> list[str]:
    """The name of a project or a framework would stand for the few labelled repositories that use it."""
    places = defaultdict[str, set[str]](set)
    for sample in found:
        for word in set[str]().union(*sample.bags.values()).difference(SKIPPED.split(), sample.names):
            places[word].add(sample.repository)
    names = set[str]().union(*{sample.names for sample in found})
    common = (
        word for word in places if len(places[word]) >= (LEAST_FOR_A_NAME if word in names else LEAST_REPOSITORIES)
    )
    return sorted({word for word in common if len(word) > 1}.union(*themes()))


def word_pieces(word: str, known: dict[str, int]) -> Iterator[int]:
    mark = ""
    while word:
        end = next(end for end in range(len(word), 0, -1) if mark + word[:end] in known)
        yield known[mark + word[:end]]
        word, mark = word[end:], "##"


def embedded(words: Sequence[str]) -> Any:
    """A row of length 1 for each, in the main directions of them all."""
    np, download = import_module("numpy"), import_module("huggingface_hub").hf_hub_download
    model = import_module("onnxruntime").InferenceSession(download(MODEL, "onnx/model.onnx"))
    known = json.loads(Path(download(MODEL, "tokenizer.json")).read_text(encoding="utf-8"))["model"]["vocab"]
    rows = []
    for word in words:
        ids = np.array([[known["[CLS]"], *word_pieces(word, known), known["[SEP]"]]])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        rows.append(model.run(None, inputs)[0][0].mean(0))
    vectors = np.array(rows) / np.linalg.norm(rows, axis=1, keepdims=True)
    directions, sizes, _ = np.linalg.svd(vectors - vectors.mean(0), full_matrices=False)
    vectors = directions[:, :DIMENSIONS] * sizes[:DIMENSIONS] ** 0.5
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def described(words: Sequence[str]) -> Any:
    np = import_module("numpy")
    belongs = np.array([[word in theme for word in words] for theme in themes()])
    return np.c_[embedded(words), THEME_WEIGHT * belongs.T]


def summed(found: Sequence[Sample], words: Sequence[str], vectors: Any) -> Any:
    """For each test and column, the vectors of its words, added as an audit adds their points."""
    places = {word: at for at, word in enumerate(words)}
    sums = import_module("numpy").zeros((len(found), len(Column), vectors.shape[1]))
    for row, sample in zip(sums, found, strict=True):
        for column, bag in sample.bags.items():
            known = [places[word] for word in sorted(set(bag)) if word in places]
            row[column] = wording.share_of(len(known)) * vectors[known].sum(0)
    return sums


def ridge(signals: Sequence[Sequence[float]], sums: Any, labels: Any) -> tuple[list[float], Any]:
    """The points of the signals, and of each column's directions."""
    np, count = import_module("numpy"), len(signals[0])
    rows = np.c_[np.array(signals, float), sums.reshape(len(sums), -1)]
    penalty = np.diag([0.01] * count + [PENALTY[column] for column in Column for _ in range(sums.shape[2])])
    # The words of a usual test add up to nothing, so that a reason can say which way they pull.
    means = (np.eye(len(Column))[:, :, None] * sums.mean(0)).reshape(len(Column), -1)
    usual = np.c_[np.zeros((len(Column), count)), means]
    points = np.linalg.solve(rows.T @ rows + penalty + 100 * len(rows) * usual.T @ usual, rows.T @ labels)
    return points[:count].tolist(), points[count:].reshape(len(Column), -1)


def fitted(found: Sequence[Sample]) -> str:
    np, words = import_module("numpy"), vocabulary(found)
    vectors = described(words)
    sums, weighed = summed(found, words, vectors), [at for at, one in enumerate(found) if one.level]
    labels = np.array([one.label for one in found])
    labels = (labels - labels.mean(0)) * SPREAD + labels.mean(0) + LIFT
    impact, for_impact = ridge(
        [(*(one.level == n for n in LEVELS), one.signals.steps, one.signals.size) for one in found if one.level],
        sums[weighed],
        labels[weighed, 0],
    )
    probability, for_probability = ridge([one.signals for one in found], sums, labels[:, 1])
    points = np.stack([vectors @ for_impact.T, vectors @ for_probability.T], axis=2).reshape(len(words), -1)
    table = zip(words, np.rint(w.PARTS_OF_A_POINT * points).astype(int).tolist(), strict=True)
    entries = " ".join(f"{word}={','.join(map(str, row))}" for word, row in table)
    return SOURCE.format(
        listed([*(f"level {level}" for level in LEVELS), "steps", "size"], impact),
        listed(Signals._fields, probability),
        textwrap.fill(entries, 120, break_on_hyphens=False).replace("=", " "),
    )


def listed(names: Sequence[str], points: Sequence[float]) -> str:
    return "".join(f'    "{name}": {round(each, 2)},\n' for name, each in zip(names, points, strict=True))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("labels", type=Path)
    options.add_argument("--clones", type=Path, default=WORK / "clones", help="holds a clone at OWNER+NAME for each")
    arguments = options.parse_args()
    found = list[Sample]()
    gc.disable()  # a project's trees live until it is done with
    for (repository, commit), labels in read(arguments.labels).items():
        found += samples(repository, arguments.clones / repository.replace("/", "+"), commit, labels)
        gc.collect()
    Path(word_points.__file__).write_text(fitted(found), encoding="utf-8")


if __name__ == "__main__":
    main()
