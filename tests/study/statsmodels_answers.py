"""Prints what statsmodels and SciPy make of a CSV of choices, for the tests to compare with."""

import json
import sys

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import optimize, stats
from statsmodels.stats.multitest import multipletests


def probit_fit(rows, design):
    model = sm.GLM(rows.real, design, sm.families.Binomial(sm.families.links.probit()))
    people = rows.participant.nunique()
    if people == len(rows) and len(design[0]) > 1:
        return model.fit(tol=1e-13).params, model.fit(tol=1e-13).cov_params(), np.inf
    groups = {"groups": pd.factorize(rows.participant)[0], "use_correction": False}
    fit = model.fit(tol=1e-13, cov_type="cluster", cov_kwds=groups)
    return fit.params, fit.cov_params() * people / (people - 1), people - 1


def contrast(fit, weights):
    values, covariance, freedom = fit
    value = np.dot(weights, values)
    error = np.sqrt(weights @ np.asarray(covariance) @ weights)
    distribution = stats.t(freedom) if np.isfinite(freedom) else stats.norm
    return value, error, distribution, value + error * distribution.ppf([0.025, 0.975])


def sensitivity(fit, weights):
    value, error, distribution, interval = contrast(fit, np.array(weights))
    margins = distribution.sf((0.5 + value) / error), distribution.cdf((value - 0.5) / error)
    return {
        "d_prime": value,
        "interval": list(interval),
        "p": 2 * distribution.sf(abs(value) / error),
        "p_equivalence": max(margins),
    }


def effective_counts(rows, weights):
    people = rows.participant.nunique()
    groups = {"groups": pd.factorize(rows.participant)[0]}
    fit = sm.WLS(rows.real, np.ones(len(rows)), weights).fit(cov_type="cluster", cov_kwds=groups)
    share, variance = fit.params.iloc[0], fit.bse.iloc[0] ** 2
    doubt = (stats.t.ppf(0.975, len(rows) - 1) / stats.t.ppf(0.975, people - 1)) ** 2
    total = min(share * (1 - share) / variance * doubt, len(rows))
    if people == len(rows):
        total = len(rows)
    return share * total, total


def binomial(rows):
    real, total = effective_counts(rows, 1 / rows.groupby("participant").real.transform("size"))
    return {
        "p": stats.beta.cdf(0.19, real, total - real + 1),
        "interval": sm.stats.proportion_confint(*effective_counts(rows, 1), method="beta"),
    }


def realism(table):
    is_paired = table.answer.isin(["left", "right"]).all()
    chosen = table.answer != table.true_value if is_paired else table.answer == "real"
    table["real"] = chosen.astype(float)
    answers = {}
    for name, own in table[table.condition != "real"].groupby("condition"):
        if is_paired:
            found = sensitivity(probit_fit(own, np.ones((len(own), 1))), [-np.sqrt(2)])
        else:
            rows = table[table.condition.isin(["real", name])]
            design = np.transpose([rows.condition == "real", rows.condition == name]).astype(float)
            fit = probit_fit(rows, design)
            found = sensitivity(fit, [1, -1])
            criterion, _, _, interval = contrast(fit, np.array([-0.5, -0.5]))
            found.update(criterion=criterion, criterion_interval=list(interval))
        answers[name] = {"discrimination": found, **binomial(own)}
    tests = [entry["discrimination"] for entry in answers.values()]
    for test, p in zip(tests, multipletests([test["p"] for test in tests], method="holm")[1]):
        test["p_holm"] = p
    return answers


def psychometric(rows):
    def cost(middle, spread):
        chance = 0.5 + 0.48 * stats.norm.cdf((np.log(rows.level.values) - middle) / spread)
        return -stats.bernoulli.logpmf(rows.correct.values, chance).sum()

    def excess(middle):
        fit = optimize.minimize_scalar(lambda s: cost(middle, s), bounds=(0.2, 2), method="bounded")
        return fit.fun - best.fun - stats.chi2.ppf(0.95, 1) / 2

    best = optimize.minimize(lambda x: cost(*x), [1, 0.7], bounds=[(-5, 6), (0.2, 2)], tol=1e-13)
    middle = best.x[0]
    ends = [optimize.brentq(excess, middle + step, middle) for step in (-2, 2)]
    return {"threshold": np.exp(middle), "spread": best.x[1], "interval": list(np.exp(ends))}


def thresholds(table):
    answers = {}
    for name, own in table.groupby("condition"):
        fits = [psychometric(rows) for _, rows in own.groupby("participant")]
        logs = np.log([fit["threshold"] for fit in fits])
        interval = np.exp(sm.stats.DescrStatsW(logs).tconfint_mean())
        answers[name] = {"fits": fits, "threshold": np.exp(logs.mean()), "interval": list(interval)}
    return answers


rows_read = pd.read_csv(sys.argv[1])
print(json.dumps(thresholds(rows_read) if "level" in rows_read else realism(rows_read)))
