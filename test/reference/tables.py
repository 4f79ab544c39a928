"""Saves one table with pandas, pyarrow, R and LibreOffice into test/fixtures/tables, and its true values in tables.json.

Needs pandas, pyarrow, openpyxl, Rscript with jsonlite (or $HOLDOUT_RSCRIPT) and soffice.
"""

import datetime as dt
import decimal
import json
import os
import subprocess
import tempfile
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.feather
import pyarrow.parquet as pq

HERE = Path(__file__).resolve().parent
OUT = HERE.parent / "fixtures" / "tables"

truth = {
    "label": [1, 0, 0, 1, 0, 1],
    "score": [0.656, 0.072, 0.5, 1.0, 0.003, 0.875],
    "region": ["NA", "Köln; Süd", "São Paulo, SP", 'the "Loop"', "NA", "Zürich"],
    "user": [str(1234567890123456780 + i) for i in (1, 2, 3, 1, 5, 2)],
    "day": ["2026-04-03", "2026-01-02", "2026-12-25", "2026-04-03", "2026-02-28", "2026-11-05"],
    "revenue": [1234.5, None, 0.0, -12.25, 1234567.75, 987.0],
}
(HERE / "tables.json").write_text(json.dumps(truth, ensure_ascii=False) + "\n")
days = [dt.date.fromisoformat(day) for day in truth["day"]]

# The index is shuffled, as after df.sample(): keyed forms must keep the rows' order, not the keys'.
frame = pd.DataFrame(truth, index=[40, 7, 12, 0, 33, 5]).astype({"user": "int64", "day": "datetime64[ns]"})
frame.to_csv(OUT / "pandas.csv")
frame.to_csv(OUT / "pandas.csv.gz", index=False, compression={"method": "gzip", "mtime": 0})
frame.to_csv(OUT / "pandas.tsv", sep="\t", index=False, na_rep="NaN")
frame.to_csv(OUT / "pandas-european.csv", sep=";", decimal=",", index=False, encoding="utf-8-sig", lineterminator="\r\n")
frame.astype({"label": bool}).to_csv(OUT / "pandas-booleans.csv", index=False, quoting=1)
text_ids = frame.astype({"user": str})
for orient in ("records", "columns", "split", "table"):
    text_ids.to_json(OUT / f"pandas-{orient}.json", orient=orient, date_format="iso")
text_ids.to_json(OUT / "pandas.jsonl", orient="records", lines=True, date_format="epoch")
(OUT / "pandas-dumps.json").write_text(json.dumps(text_ids.astype({"day": str}).to_dict()))
frame.to_parquet(OUT / "pandas.parquet")
frame.astype({"region": "category", "label": bool}).reset_index(drop=True).to_feather(OUT / "pandas.feather")

table = pa.Table.from_pandas(frame, preserve_index=False).replace_schema_metadata()
for codec in ("none", "gzip", "zstd", "brotli", "lz4"):
    pq.write_table(table, OUT / f"pyarrow-{codec}.parquet", compression=codec, store_schema=False, write_statistics=False)
narrow = pa.table({
    "label": pa.array(truth["label"], pa.uint8()),
    "score": pa.array([decimal.Decimal(str(x)) for x in truth["score"]], pa.decimal128(9, 3)),
    "region": pa.array(truth["region"]).dictionary_encode(),
    "user": pa.array(map(int, truth["user"]), pa.uint64()),
    "day": pa.array(days),
    "revenue": pa.array(truth["revenue"], pa.float32()),
    "empty": pa.nulls(6, pa.float64()),
    "unused": [[1], [], None, [2, 3], [], []],
})
pq.write_table(narrow, OUT / "pyarrow-groups.parquet", row_group_size=4, data_page_size=1, write_batch_size=3,
               data_page_version="2.0", use_dictionary=["region", "empty"], store_schema=False, write_statistics=False)
pq.write_table(table, OUT / "pyarrow-int96.parquet", use_deprecated_int96_timestamps=True, store_schema=False)
with pa.ipc.new_stream(OUT / "pyarrow.arrows", narrow.schema) as writer:
    writer.write_table(narrow, max_chunksize=4)
pyarrow.feather.write_feather(table, OUT / "pyarrow-zstd.arrow", compression="zstd")
pyarrow.csv.write_csv(table, OUT / "pyarrow.csv")
pq.write_table(pa.table({"label": pa.repeat(1, 10_000_000)}), OUT.parent / "ten-million-ones.parquet",
               compression="zstd", row_group_size=10_000_000, max_rows_per_page=10_000_000, write_statistics=False)

subprocess.run([os.environ.get("HOLDOUT_RSCRIPT", "Rscript"), "-e", """
d <- read.csv("pandas.csv", colClasses = c(user = "character", day = "Date"), na.strings = "")[-1]
d$label <- d$label == 1
write.csv(d, "r.csv")
write.csv2(d, "r-csv2.csv")
write.table(d, "r.tsv", sep = "\\t", qmethod = "double")
jsonlite::write_json(d, "r-rows.json", digits = NA)
jsonlite::write_json(d, "r-columns.json", dataframe = "columns", digits = NA)
jsonlite::stream_out(d, file("r.jsonl"), digits = NA, verbose = FALSE)
"""], cwd=OUT, check=True, env={**os.environ, "LC_ALL": "C.UTF-8"})


def save_as_displayed(name, locale, delimiter, date_format, money_format):
    """A formatted sheet with a title, saved as CSV the way that it is displayed."""
    book = openpyxl.Workbook()
    sheet = book.active
    for row in (["Scores for March"], [], [column.title() for column in truth]):
        sheet.append(row)
    for label, score, region, user, day, revenue in zip(*{**truth, "day": days}.values()):
        sheet.append([label, score, region, user, day, "=NA()" if revenue is None else revenue])
        for column, form in (("B", "0.0%"), ("E", date_format), ("F", money_format)):
            sheet[f"{column}{sheet.max_row}"].number_format = form
    with tempfile.TemporaryDirectory() as folder:
        book.save(f"{folder}/{name}.xlsx")
        subprocess.run(["soffice", f"-env:UserInstallation=file://{folder}/profile", "--headless", "--convert-to",
                        f"csv:Text - txt - csv (StarCalc):{ord(delimiter)},34,76,1,,0,false,true,true",
                        "--outdir", OUT, f"{folder}/{name}.xlsx"],
                       check=True, capture_output=True, env={**os.environ, "LC_ALL": f"{locale}.UTF-8"})


save_as_displayed("libreoffice-us", "en_US", ",", "m/d/yyyy", '"$"#,##0.00;("$"#,##0.00)')
save_as_displayed("libreoffice-german", "de_DE", ";", "dd\\.mm\\.yyyy", '#,##0.00 "€"')
save_as_displayed("libreoffice-french", "fr_FR", ",", "dd/mm/yy", "#,##0.00")
