"""Prints what SciPy makes of a CSV of depth estimates, for the tests to compare with."""

import csv
import json
import sys

import numpy as np
from scipy import stats

errors = {}
with open(sys.argv[1], newline="", encoding="utf-8") as file:
    for row in csv.DictReader(file):
        own = errors.setdefault(row["condition"], {}).setdefault(row["participant"], [])
        own.append(float(row["answer"]) - float(row["true_value"]))


def interval(values):
    return stats.t.interval(0.95, len(values) - 1, np.mean(values), stats.sem(values))


scores = {
    name: {who: np.mean(np.abs(own)) for who, own in by.items()} for name, by in errors.items()
}
answers = {"conditions": {}, "comparisons": {}}
for name, by in errors.items():
    pooled = np.concatenate(list(by.values()))
    means = list(scores[name].values())
    answers["conditions"][name] = {
        "mean": np.mean(means),
        "interval": interval(means),
        "rms_error": np.sqrt(np.mean(pooled**2)),
        "reliability": 1 / np.var(pooled, ddof=1),
    }
    if name != "auto":
        first, second = np.transpose([(scores["auto"][who], scores[name][who]) for who in by])
        test = stats.ttest_rel(first, second)
        answers["comparisons"][name] = {
            "t": test.statistic,
            "p": test.pvalue,
            "interval": interval(first - second),
        }
test = stats.binomtest(27, 100, 0.19, alternative="greater")
exact = stats.binomtest(27, 100).proportion_ci()
answers["binomial"] = {"p": test.pvalue, "interval": tuple(exact)}
print(json.dumps(answers))
