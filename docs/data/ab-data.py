"""Simulates the shop whose test the A/B pages read out: its users, visits, exposures and events."""
from pathlib import Path

import numpy as np
import pandas as pd

rng = np.random.default_rng(1)
N = 2000
new = rng.random(N) < 0.5
interest, wealth = rng.beta(2, 3, N), rng.lognormal(3.2, 0.7, N)
views = 1 + rng.poisson(6, N)
converted = rng.random(N) < interest * (1 + 0.15 * new)
returning = rng.random(N) < 0.85
users = pd.DataFrame(
    {
        "user": np.arange(1, N + 1),
        "variant": np.where(new, "new", "control"),
        "platform": rng.choice(["android", "ios", "web"], N),
        "views": views,
        "clicks": rng.binomial(views, 0.4 * interest * (1 + 0.12 * new)),
        "converted": converted.astype(int),
        "revenue": np.where(converted, wealth * rng.uniform(0.8, 1.2, N), np.nan).round(2),
        "revenue_before": np.where(returning, 6 * interest * wealth * rng.uniform(0.8, 1.2, N), np.nan).round(),
    }
)
users.to_csv(Path(__file__).with_name("ab-users.csv"), index=False, float_format="%g")

rows = np.repeat(np.arange(500), 1 + rng.poisson(2, 500))
visits = users.loc[rows, ["user", "variant"]]
visits["clicked"] = (rng.random(len(rows)) < interest[rows] * (1 + 0.12 * new[rows])).astype(int)
visits["load_ms"] = (rng.lognormal(5.5, 0.3, N)[rows] * rng.lognormal(0, 0.3, len(rows))).round().astype(int)
visits.to_csv(Path(__file__).with_name("ab-visits.csv"), index=False)

# Users enter over two weeks, and are watched for three. The new page adds orders, most of them in a user's first days.
n, START = 800, pd.Timestamp("2026-03-02")
entry = 14 * rng.random(n)
stamp = lambda days: (START + pd.to_timedelta(days, unit="D")).floor("min").strftime("%Y-%m-%d %H:%M")
seen = np.concatenate([np.arange(n), rng.choice(n, 60)])
exposures = users.loc[seen, ["user", "variant", "platform"]].assign(time=stamp(entry[seen] + (np.arange(len(seen)) >= n)))
exposures.iloc[-3:, 1] = np.where(new[seen[-3:]], "control", "new")
exposures.sort_values("time").to_csv(Path(__file__).with_name("ab-exposures.csv"), index=False)

who = np.repeat(np.arange(n + 20), rng.poisson(45 * interest[: n + 20] ** 2))
day = rng.uniform(-7, 19, len(who))
age = day - entry[who % n]
ordered = rng.random(len(who)) < 0.3 * (1 + new[who] * (age >= 0) * np.where(age < 3.5, 1.2, 0.1))
amount = np.where(ordered, wealth[who] * rng.uniform(0.8, 1.2, len(who)), np.nan).round()
events = pd.DataFrame({"user": who + 1, "time": stamp(day), "event": np.where(ordered, "order", "view"), "amount": amount})
events.sort_values("time").to_csv(Path(__file__).with_name("ab-events.csv"), index=False, float_format="%g")
