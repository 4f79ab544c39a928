"""Saves the table of tables.json with polars, DuckDB, openpyxl and pyarrow's rarer options into test/fixtures/tables,
and a nested table into test/fixtures/nested, with its true values in more-tables.json.

Needs pandas, polars, pyarrow, duckdb and openpyxl.
"""

import datetime as dt
import json
import uuid
import zipfile
from pathlib import Path

import duckdb
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet as pq
from openpyxl.utils.datetime import CALENDAR_MAC_1904

HERE = Path(__file__).resolve().parent
FLAT, NESTED = HERE.parent / "fixtures" / "tables", HERE.parent / "fixtures" / "nested"
NESTED.mkdir(exist_ok=True)

truth = json.loads((HERE / "tables.json").read_text())
truth["day"] = [dt.date.fromisoformat(day) for day in truth["day"]]

frame = pl.DataFrame(truth).with_columns(
    pl.col("region").cast(pl.Categorical), pl.col("user").cast(pl.Int128), pl.col("label").cast(pl.Boolean),
    unused=pl.Series([[1 << 100]] * 6, dtype=pl.List(pl.Int128)),
).select("unused", pl.exclude("unused"))
for codec in ("uncompressed", "lz4", "zstd"):
    frame.write_ipc(FLAT / f"polars-{codec}.arrow", compression=codec)
frame.write_ipc_stream(FLAT / "polars.arrows", compression="lz4")
frame.drop("unused").with_columns(pl.col("user").cast(pl.String)).write_parquet(FLAT / "polars.parquet")

table = pa.table({**truth, "label": [bool(x) for x in truth["label"]], "user": [x.encode() for x in truth["user"]]})
for version in ("1.0", "2.0"):
    pq.write_table(table, FLAT / f"pyarrow-rle-{version[0]}.parquet", use_dictionary=False, data_page_version=version,
                   column_encoding={"label": "RLE"}, store_schema=False, write_statistics=False)
pyarrow.feather.write_feather(table, FLAT / "pyarrow-binary.feather")

pandas = pd.DataFrame(truth)
pandas.to_csv(FLAT / "pandas-utf16.tsv", sep="\t", index=False, encoding="utf-16")
pandas.to_csv(FLAT / "pandas-backslash.csv", index=False, doublequote=False, escapechar="\\", quoting=2)
pandas.to_csv(FLAT / "pandas.zip", index=False, compression={"method": "zip", "archive_name": "scores.csv"})
pandas.to_excel(FLAT / "pandas.xlsx")
with zipfile.ZipFile(FLAT / "folder.zip", "w", zipfile.ZIP_DEFLATED) as archive:
    archive.writestr("export/README.txt", "Scores for March\n")
    archive.write(FLAT / "polars.parquet", "export/scores.parquet")
    archive.writestr("__MACOSX/export/._scores.parquet", "")

book = openpyxl.Workbook()
book.epoch = CALENDAR_MAC_1904
book.active.title, book.active.sheet_state = "Lookup", "hidden"
sheet, notes = book.create_sheet("Q1 & Q2"), book.create_sheet("Notes")
for row in (["Scores", "March"], [], list(truth), *zip(*truth.values())):
    sheet.append([None, *row])
for cell in sheet["C"]:
    cell.number_format = '0.0% "daily"'
for row in (["x"], [1.5], [2.5], ["Total?"]):
    notes.append(row)
book.active = 1
book.save(FLAT / "openpyxl-titled.xlsx")

ids = [uuid.uuid5(uuid.NAMESPACE_DNS, str(i)) for i in range(3)]
rows = [
    {"doc": {"subject": "law", "meta": {"level": 1}}, "acc": [1.0], "p": [0.25, 0.75], "tags": ["a", "b"],
     "choices": [{"text": "x"}, {"text": "y"}], "resps": [["u"]], "scores": {"match": 1.0, "f1": 0.5}},
    {"doc": {"subject": "art", "meta": None}, "acc": [0.0], "p": [0.5, 0.5], "tags": [],
     "choices": [], "resps": [[], ["v", "w"]], "scores": {"match": 0.0}},
    {"doc": None, "acc": None, "p": [0.875, 0.125], "tags": ["c", "a", "b"],
     "choices": [{"text": "z"}], "resps": None, "scores": {"f1": 1.0, "match": 0.5}},
]
times = [dt.datetime(2026, 3, 1, 9, 30, 0, micro) for micro in (0, 1, 999_999)]
nested = pa.Table.from_pylist(rows).drop(["scores"])
nested = nested.append_column("scores", pa.array([row["scores"] for row in rows], pa.map_(pa.string(), pa.float64())))
nested = nested.append_column("at", pa.array(times)).append_column("id", pa.array([x.bytes for x in ids], pa.uuid()))
pq.write_table(nested, NESTED / "pyarrow.parquet", store_schema=False, write_statistics=False)
bare = nested.set_column(len(nested.columns) - 1, "id", pa.array([x.bytes for x in ids], pa.binary(16)))
pq.write_table(bare, NESTED / "pyarrow-pages.parquet", data_page_version="2.0", data_page_size=1, write_batch_size=1,
               row_group_size=2, store_schema=False, write_statistics=False)
pyarrow.feather.write_feather(nested, NESTED / "pyarrow.feather", chunksize=2)
duckdb.from_arrow(nested).write_parquet(str(NESTED / "duckdb.parquet"))
texts = [{**row, "at": at.isoformat(), "id": str(x)} for row, at, x in zip(rows, times, ids)]
polars = pl.DataFrame(texts).with_columns(pl.Series("at", times, pl.Datetime("ns")), pl.col("p").list.to_array(2))
polars.write_ipc(NESTED / "polars.arrow", compression="lz4")
polars.write_parquet(NESTED / "polars.parquet")
(NESTED / "python.jsonl").write_text("".join(json.dumps(row) + "\n" for row in texts))
(HERE / "more-tables.json").write_text(json.dumps({"id": [str(x) for x in ids]}) + "\n")
