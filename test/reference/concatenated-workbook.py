"""Writes a workbook whose sheet holds two tables of labels, each with its header."""

from pathlib import Path

from openpyxl import Workbook

workbook = Workbook()
for row in 2 * [("y_true", "y_pred"), ("cat", "cat"), ("cat", "cat"), ("dog", "owl")]:
    workbook.active.append(row)
workbook.save(Path(__file__).parent.parent / "fixtures/concatenated.xlsx")
