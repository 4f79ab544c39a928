"""Writes pandas' periods as Parquet and Arrow, and the time at which each begins."""

import json
from pathlib import Path

import pandas as pd

directory = Path(__file__).parent
frequencies = ["Y", "Y-JUN", "Q", "Q-MAR", "M", "W", "W-WED", "D", "h", "min", "s"]
times = pd.DatetimeIndex(["2025-01-31 10:20:30", None, "1965-08-15 23:59:59"])
frame = pd.DataFrame({frequency: times.to_period(frequency) for frequency in frequencies})
frame.to_parquet(directory.parent / "fixtures/periods.parquet")
frame.to_feather(directory.parent / "fixtures/periods.arrow")

starts = {name: [None if pd.isna(p) else p.start_time.value // 10**6 for p in frame[name]] for name in frequencies}
labels = {name: [None if pd.isna(p) else str(p) for p in frame[name]] for name in ("Q", "M", "D")}
(directory / "periods.json").write_text(json.dumps({"starts": starts, "labels": labels}) + "\n")
