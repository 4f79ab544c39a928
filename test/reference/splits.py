"""Writes splits.json: random requests to /v1/splits, each with a digest of the rows that scikit-learn picks."""
import json
import warnings
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import model_selection as ms
from sklearn.utils import resample

warnings.simplefilter("ignore")
rng = np.random.default_rng(4)
ALPHABET = "0123456789abcdefghijklmnopqrstuvwxyz"


def draw_integer(low, high):
    return int(rng.integers(low, high + 1))


def draw_column(n, levels, names):
    """A column as one character per row, the label of each character, and its values."""
    codes = rng.choice(levels, n, p=rng.dirichlet(np.full(levels, rng.choice([2, 50]))))
    return {"codes": "".join(ALPHABET[c] for c in codes), "names": names}, np.array([SPELLINGS[names](c) for c in codes])


# The splits test maps codes to the same labels. Sorted as text, these orders all differ from the codes'.
SPELLINGS = {"numbers": lambda c: (c * 7) % 37, "text": lambda c: f"g{(c * 7) % 37}", "reals": lambda c: c * c / 4}


def draw_size(n):
    return draw_integer(1, n // 2) if rng.random() < 0.3 else round(float(rng.uniform(0.05, 0.6)), 2)


def draw_case(kind):
    n = draw_integer(8, 70) if kind.endswith(("stratified", "grouped", "binned", "crossed")) else draw_integer(4, 1500)
    seed = int(rng.choice([draw_integer(0, 100), draw_integer(0, 2**32 - 1)]))
    split, _, variant = kind.partition(" ")
    request, columns = {"split": split, "seed": seed, "n": n}, {}
    x, y, groups = np.arange(n), None, None
    if variant == "stratified":
        coded, y = draw_column(n, draw_integer(2, 5), str(rng.choice(["numbers", "text"])))
        columns["stratify"] = [coded]
    if variant == "binned":
        coded, values = draw_column(n, 36, "reals")
        request["n_bins"] = draw_integer(2, 5)
        if len(set(values)) <= request["n_bins"]:
            raise ValueError
        columns["stratify"], y = [coded], pd.qcut(values, request["n_bins"], labels=False, duplicates="drop")
    if variant == "crossed":
        (first, a), (second, b) = draw_column(n, 3, "numbers"), draw_column(n, 2, "text")
        columns["stratify"], y = [first, second], np.array([f"{i} {j}" for i, j in zip(a, b)])
    if variant == "grouped":
        columns["group"], groups = draw_column(n, draw_integer(3, 30), str(rng.choice(["numbers", "text"])))

    if split == "kfold":
        k, shuffle = draw_integer(2, 7), bool(rng.random() < 0.7)
        repeats = draw_integer(1, 3) if shuffle and groups is None else 1
        request.update(n_splits=k, shuffle=shuffle, n_repeats=repeats)
        if repeats > 1:
            cv = (ms.RepeatedKFold if y is None else ms.RepeatedStratifiedKFold)(n_splits=k, n_repeats=repeats, random_state=seed)
        else:
            maker = ms.GroupKFold if groups is not None else ms.KFold if y is None else ms.StratifiedKFold
            cv = maker(k, shuffle=shuffle, random_state=seed if shuffle else None)
        splits = cv.split(x, y, groups)
    elif split == "holdout" and groups is None:
        shuffle = y is not None or bool(rng.random() < 0.8)
        request.update(test_size=draw_size(n), shuffle=shuffle)
        cut = lambda rows, out: ms.train_test_split(
            rows, test_size=out, random_state=seed, shuffle=shuffle, stratify=None if y is None else y[rows]
        )
        train, test = cut(x, request["test_size"])
        splits = [(train, test)]
        if rng.random() < 0.4:
            request["validation_size"] = share = round(float(rng.uniform(0.1, 0.3)), 2)
            splits = [(*cut(train, int(np.ceil(share * n))), test)]
    elif split in ("holdout", "subsampling"):
        request["test_size"] = draw_size(n if groups is None else len(set(groups)))
        if split == "subsampling":
            request["n_splits"] = draw_integer(1, 6)
        maker = ms.GroupShuffleSplit if groups is not None else ms.ShuffleSplit if y is None else ms.StratifiedShuffleSplit
        splits = maker(request.get("n_splits", 1), test_size=request["test_size"], random_state=seed).split(x, y, groups)
    elif split == "leave_one_out":
        if groups is None:
            request["n"] = n = draw_integer(2, 30)
        splits = (ms.LeaveOneOut() if groups is None else ms.LeaveOneGroupOut()).split(np.arange(n), groups=groups)
    elif split == "time_series":
        options = {"n_splits": draw_integer(2, 8), "gap": draw_integer(0, 5)}
        options.update({name: draw_integer(1, 60) for name in ("test_size", "max_train_size") if rng.random() < 0.4})
        request.update(options)
        splits = ms.TimeSeriesSplit(**options).split(x)
    else:
        request["n_splits"], stream = 3, np.random.RandomState(seed)
        draws = [resample(x, random_state=stream) for _ in range(3)]
        splits = [(draw, np.setdiff1d(x, draw)) for draw in draws]
    text = json.dumps([[sorted(map(int, side)) for side in sides] for sides in splits], separators=(",", ":"))
    return {"kind": kind, "request": request, **columns, "crc32": zlib.crc32(text.encode())}


COUNTS = {
    "kfold": 40, "kfold stratified": 60, "kfold grouped": 50, "kfold binned": 20, "kfold crossed": 10,
    "holdout": 30, "holdout stratified": 50, "holdout grouped": 15, "holdout binned": 20, "holdout crossed": 20,
    "subsampling": 20, "subsampling stratified": 50, "subsampling grouped": 30,
    "leave_one_out": 5, "leave_one_out grouped": 15, "time_series": 25, "bootstrap": 10,
}
cases = []
for kind, count in COUNTS.items():
    goal = len(cases) + count
    while len(cases) < goal:
        try:
            cases.append(draw_case(kind))
        except ValueError:
            pass  # scikit-learn rejects this configuration; draw another.
lines = ",\n".join(json.dumps(c, separators=(",", ":")) for c in cases)
Path(__file__).with_suffix(".json").write_text(f"[\n{lines}\n]\n")
