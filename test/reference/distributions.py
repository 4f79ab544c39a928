"""Writes distributions.json: tails and quantiles on a grid of parameters and tail probabilities.

scipy places each point. Its tail is kept where mpmath's quadrature of the density confirms it to 1e-10; elsewhere
(scipy underflows or drifts in the farthest tails) mpmath's value stands.
"""
import json
from pathlib import Path

import mpmath as mp
import numpy as np
from scipy import stats
from statsmodels.stats.multitest import multipletests

mp.mp.dps = 40
DEPTHS = [0.45, 0.025, 1e-5, 1e-20, 1e-100, 1e-300]


def log_beta(a, b):
    return mp.loggamma(a) + mp.loggamma(b) - mp.loggamma(a + b)


def integrate_tail(log_density, start, upper):
    """The mass beyond `start` of a log-concave density, on subintervals scaled to its decay."""
    sign = 1 if upper else -1
    top = log_density(start)
    width = mp.mpf(1e-9)
    while log_density(start + sign * width) > top - 1:
        width *= 2
    pieces = [0, 0.25, 1, 4, 16, 50]
    shape = lambda u: mp.exp(log_density(start + sign * width * u) - top)
    return mp.quad(shape, pieces, method="gauss-legendre", maxdegree=5) * width * mp.exp(top)


def odds_tail(odds, a, b, upper):
    a, b = mp.mpf(a), mp.mpf(b)
    scale = log_beta(a, b)
    return integrate_tail(lambda u: a * u - (a + b) * mp.log1p(mp.exp(u)) - scale, mp.log(odds), upper)


def chi_square_tail(x, df, upper):
    a = mp.mpf(df) / 2
    scale = mp.loggamma(a)
    return integrate_tail(lambda u: a * u - mp.exp(u) - scale, mp.log(x / 2), upper)


FAMILIES = {
    "normal": (stats.norm, [[]], lambda x, upper: mp.ncdf(-abs(x))),
    "studentT": (
        stats.t,
        [[df] for df in [0.7, 1, 2, 2.5, 4.3, 9, 29.7, 99, 411.2, 1e4, 1e7, 1e9, 1e15]],
        lambda x, df, upper: odds_tail(x * x / df, 0.5, df / 2, True) / 2,
    ),
    "chiSquare": (stats.chi2, [[df] for df in [1, 2, 3, 7.5, 40, 999, 2500, 1e5, 1e7, 1e9]], chi_square_tail),
    "fisherF": (
        stats.f,
        [[1, 1], [2, 10], [10, 5], [3, 39], [7.5, 1e4], [5, 1e9], [1e9, 5], [999, 1e6], [1e9, 1e9]],
        lambda x, d1, d2, upper: odds_tail(x * d1 / d2, d1 / 2, d2 / 2, upper),
    ),
    "beta": (
        stats.beta,
        [[0.5, 0.5], [1, 1], [1, 30], [3, 8], [30, 1], [17, 23], [120.5, 900], [1, 1e8], [3, 1e8], [35, 1e8],
         [1e8, 3], [1e3, 1e8], [1e5, 1e6], [1e7, 1e7], [1e6, 1e8], [1e8, 1e8], [1e9, 9e9]],
        lambda x, a, b, upper: odds_tail(x / (1 - x), a, b, upper),
    ),
}


def cross_check(by_scipy, exact):
    return float(by_scipy) if abs(by_scipy / exact - 1) < 1e-10 else float(exact)


def build_grid(name):
    """Rows of [parameters, upper, x, tail]."""
    family, settings, exact = FAMILIES[name]
    for parameters in settings:
        for upper in [True, False]:
            for p in DEPTHS:
                try:
                    x = float(f"{(family.isf if upper else family.ppf)(p, *parameters):.12g}")
                except OverflowError:
                    continue
                if not 1e-305 < abs(x) < 1e305 or (name == "beta" and x > 1 - 1e-11):
                    continue
                tail = exact(mp.mpf(x), *parameters, upper)
                if 1e-301 < tail < 0.5:
                    yield [parameters, upper, x, cross_check((family.sf if upper else family.cdf)(x, *parameters), tail)]


def build_binomial_rows():
    """Rows of [k, n, p, pmf, cdf, sf]."""
    for n, p in [(1, 0.3), (10, 0.5), (30, 0.97), (900, 0.5), (10**5, 0.001), (10**8, 0.3), (10**9, 1e-8)]:
        spread = (n * p * (1 - p)) ** 0.5
        for k in sorted({min(n, max(0, round(n * p + z * spread))) for z in [-35, -6, -1, 0, 2, 9, 35]}):
            pmf, cdf, sf = (float(f(k, n, p)) for f in (stats.binom.pmf, stats.binom.cdf, stats.binom.sf))
            if k < n:
                odds = mp.mpf(p) / (1 - mp.mpf(p))
                upper = cdf < sf
                small = odds_tail(odds, k + 1, n - k, upper)
                cdf, sf = cross_check(cdf, small if upper else 1 - small), cross_check(sf, 1 - small if upper else small)
            yield [k, n, p, pmf, cdf, sf]


def range_tail(q, groups):
    """scipy takes this tail as 1 - cdf, so its precision ends near 1e-13."""
    with mp.workdps(150):
        wider = lambda z: mp.npdf(z) * (mp.ncdf(z) ** (groups - 1) - (mp.ncdf(z) - mp.ncdf(z - q)) ** (groups - 1))
        return groups * mp.fsum(wider(mp.mpf(q) / 2 + mp.mpf(i) / 16) for i in range(-200, 200)) / 16


def build_studentized_range_rows():
    """Rows of [groups, q, sf] with infinite degrees of freedom."""
    for groups in [2, 3, 10, 100, 1000]:
        for q in [1, 3.3, 5, 7, 12, 30]:
            yield [groups, q, cross_check(stats.studentized_range.sf(q, groups, np.inf), range_tail(q, groups))]


P_VALUES = [0.04, 0.001, 0.6, 0.012, 0.04, 1.0, 0.0, 0.03]
METHODS = {"holm": "holm", "bonferroni": "bonferroni", "bh": "fdr_bh"}
reference = {
    "continuous": {name: list(build_grid(name)) for name in FAMILIES},
    "binomial": list(build_binomial_rows()),
    "studentizedRange": list(build_studentized_range_rows()),
    "pValues": P_VALUES,
    "adjusted": {name: multipletests(P_VALUES, method=method)[1].tolist() for name, method in METHODS.items()},
}
Path(__file__).with_suffix(".json").write_text(json.dumps(reference, separators=(",", ":")) + "\n")
