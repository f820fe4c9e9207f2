"""Fits `scoring/usefulness/word_points.py` to labelled tests. Needs numpy, onnxruntime and huggingface_hub.

A word's points are a linear function of its embedding, so a rare word learns from those that mean the same.
They are fitted, by ridge regression, to what the other points leave unexplained.
"""

import argparse
import json
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.findings import WORK
from benchmarks.scores import Labels, read
from bot.local.repository import Repository
from scoring.audit import open_project
from scoring.config import Config
from scoring.usefulness import weights as w
from scoring.usefulness import word_points, wording
from scoring.usefulness.case import case_of
from scoring.usefulness.exercise import Exercise
from scoring.usefulness.impact import apparent_impact, proved
from scoring.usefulness.probability import hazards_of
from scoring.usefulness.wording import Column
from scoring.verdicts.judge import Judge

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 160
LEAST_REPOSITORIES = 8  # that a word stands in
PENALTY = {Column.CLAIM: 48, Column.TEST: 24, Column.CODE: 40}
# They would make poor reasons, and add nothing.
SKIPPED = """the an and or of to in on at by for from with as is are be been was it its this that if else then when
    should does do has have not test tests spec py js ts tsx jsx go java def self const let var function func return
    assert expect com but than via into each both one any all true false str"""
HEAD = '''"""Written by `benchmarks/word_points.py`.

After each word: hundredths of a point of impact and of probability in a title, then in a test, then in product code.
"""

ROWS = """
'''


class Sample(NamedTuple):
    repository: str
    bags: list[tuple[Column, float, list[str]]]
    unexplained: tuple[float | None, float]  # the label less the other points; none where a proof sets the impact


def samples(repository: str, clone: Path, commit: str, labels: Labels) -> Iterator[Sample]:
    with Repository(clone / "repo" if (clone / "repo").is_dir() else clone) as git:
        project = open_project(git.at(commit), Config())
        judge = Judge(project)
        for file in sorted({file for file, _ in labels}):
            project.work_on(file)
            for test in project.tests(file):
                if not (label := labels.get((file, " ".join(test.full_name.split())))):
                    continue
                exercise = Exercise(test, project)
                if str(exercise.scene) not in str(judge.report(test).usefulness.probability_reason):
                    continue  # it runs no product code, and points play no part
                subjects = exercise.subjects
                case = case_of(exercise, subjects)
                bags = [(Column.TEST, 1.0, wording.words_of_test(test))]
                bags += [(Column.CODE, 1.0, wording.words_of_code(subject)) for subject in subjects[:1]]
                if case.wording.claims:
                    bags.append((Column.CLAIM, w.OWN_TITLE, wording.words_in(test.title, *test.suite)))
                    bags.append((Column.CLAIM, 1.0, wording.words_of_file(file, project)))
                impact, probability = (
                    labelled - every + by_words
                    for labelled, every, by_words in zip(label, case.points, case.wording.weight, strict=True)
                )
                impact -= w.FOR_LEVEL[apparent_impact(exercise, subjects).value]
                probability -= max(each.points for each in hazards_of(case))
                yield Sample(repository, bags, (None if proved(exercise, subjects) else impact, probability))


def vocabulary(found: Sequence[Sample]) -> list[str]:
    places = defaultdict[str, set[str]](set)
    for sample in found:
        for word in set[str]().union(*(words for _, _, words in sample.bags)).difference(SKIPPED.split()):
            places[word].add(sample.repository)
    common = (word for word, where in places.items() if len(where) >= LEAST_REPOSITORIES)
    return sorted(word for word in common if len(word) > 1)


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


def fitted(found: Sequence[Sample]) -> dict[str, list[int]]:
    np, words = import_module("numpy"), vocabulary(found)
    vectors, places = embedded(words), {word: at for at, word in enumerate(words)}
    features = np.zeros((len(found), len(Column), vectors.shape[1]))
    for row, sample in zip(features, found, strict=True):
        for column, weight, bag in sample.bags:
            known = [places[word] for word in sorted(set(bag)) if word in places]
            row[column] += weight * wording.share_of(len(known)) * vectors[known].sum(0)
    penalty = np.diag(np.repeat([PENALTY[column] for column in Column], vectors.shape[1]))
    points = []
    for target in np.array([sample.unexplained for sample in found], float).T:
        rows, target = features.reshape(len(found), -1)[~np.isnan(target)], target[~np.isnan(target)]
        points.append(vectors @ np.linalg.solve(rows.T @ rows + penalty, rows.T @ target).reshape(len(Column), -1).T)
    table = np.rint(w.PARTS_OF_A_POINT * np.stack(points, axis=2)).astype(int).reshape(len(words), -1)
    return dict(zip(words, table.tolist(), strict=True))


def write(table: dict[str, list[int]]) -> None:
    entries = " ".join(f"{word}={','.join(map(str, points))}" for word, points in table.items())
    rows = textwrap.fill(entries, 120, break_on_hyphens=False).replace("=", " ")
    Path(word_points.__file__).write_text(f'{HEAD}{rows}\n"""\n', encoding="utf-8")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("labels", type=Path, nargs="+")
    options.add_argument("--clones", type=Path, default=WORK / "clones", help="holds a clone at OWNER+NAME for each")
    arguments = options.parse_args()
    found = [
        sample
        for listing in arguments.labels
        for (repository, commit), labels in read(listing).items()
        for sample in samples(repository, arguments.clones / repository.replace("/", "+"), commit, labels)
    ]
    write(fitted(found))


if __name__ == "__main__":
    main()
