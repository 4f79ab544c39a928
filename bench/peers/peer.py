"""Runs the benchmark's Python peers: one JSON command a line in, one JSON reply a line out."""

import ast
import io
import json
import sys
import time
import traceback
import warnings
from pathlib import Path

import numpy as np

warnings.simplefilter("ignore")
replies, sys.stdout = sys.stdout, sys.stderr


def read_column(column):
    if column["type"] == "text":
        return np.array(json.loads(Path(column["path"]).read_text("utf-8")), dtype=object)
    if column["type"] == "int32":
        return np.fromfile(column["path"], np.int32).astype(np.int64)
    return np.fromfile(column["path"], np.float64)


class Job:
    def __init__(self, command):
        self.scope = {"np": np, "io": io, **command["paths"]}
        self.scope["body"] = Path(self.scope["body_path"]).read_bytes()
        self.scope.update({column["name"]: read_column(column) for column in command["columns"]})
        exec(command["setup"], self.scope)
        tree = ast.parse(command["run"])
        ends_in_expression = tree.body and isinstance(tree.body[-1], ast.Expr)
        self.last_expression = compile(ast.Expression(tree.body.pop().value) if ends_in_expression else "None", "<run>", "eval")
        self.statements = compile(tree, "<run>", "exec")

    def time(self):
        start = time.perf_counter()
        exec(self.statements, self.scope)
        self.value = eval(self.last_expression, self.scope)
        return (time.perf_counter() - start) * 1000


for line in sys.stdin:
    command = json.loads(line)
    try:
        if command["do"] == "load":
            job, result = Job(command), None
        else:
            result = job.time() if command["do"] == "time" else job.value
        reply = json.dumps({"result": result}, default=lambda value: np.asarray(value).tolist(), allow_nan=False)
    except Exception:
        reply = json.dumps({"error": traceback.format_exc()})
    print(reply, file=replies, flush=True)
