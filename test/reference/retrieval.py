"""Writes retrieval.json: seeded judgments and runs, with their scores from trec_eval (github.com/usnistgov/trec_eval).

TREC_EVAL is the path of the program, if it is not on the PATH.
"""

import json
import os
import random
import subprocess
import tempfile
from pathlib import Path

rng = random.Random(2027)
MEASURES = {"map": "map", "recip_rank": "mrr", "ndcg": "ndcg", "Rprec": "r_precision", "bpref": "bpref"}
MEASURES |= {"set_P": "precision_at_k", "set_recall": "recall_at_k"}
for k in (1, 5, 30):
    stems = {"P": "precision", "recall": "recall", "ndcg_cut": "ndcg", "map_cut": "map_cut", "success": "hit_rate"}
    MEASURES |= {f"{theirs}_{k}": f"{ours}@{k}" for theirs, ours in stems.items()}
ASKED = ["map", "recip_rank", "ndcg", "Rprec", "bpref", "set_P", "set_recall"] + [f"{stem}.1,5,30" for stem in stems]

# With tied scores, ids that sort differently as numbers, negative judgments, and queries that only one file has.
qrels, run = [], []
for query in range(14):
    grades = [0, -1] if query == 3 else [-1, 0, 0, 0, 1, 1, 2, 3]
    judged = {doc: rng.choice(grades) for doc in rng.sample(range(40), rng.randint(4, 18))}
    if query != 13:
        qrels += [f"{query} 0 {doc} {grade}" for doc, grade in judged.items()]
    if query != 7:
        scores = {doc: round(rng.gauss(judged.get(doc, 0) / 2, 1) * 2) / 2 for doc in rng.sample(range(40), rng.randint(3, 35))}
        run += [f"{query}\tQ0\t{doc}\t0\t  {score}\tseeded" for doc, score in scores.items()]
rng.shuffle(run)
files = {"qrels": "\n".join(qrels) + "\n", "run": "\n".join(run) + "\n"}


def run_trec_eval(flags):
    with tempfile.TemporaryDirectory() as directory:
        for name, text in files.items():
            Path(directory, name).write_text(text)
        command = [os.environ.get("TREC_EVAL", "trec_eval"), "-c", *flags, *(f"-m{name}" for name in ASKED), *files]
        lines = subprocess.run(command, cwd=directory, check=True, capture_output=True, text=True).stdout.splitlines()
    return {MEASURES[name]: float(value) for name, _, value in map(str.split, lines)}


cases = [({}, []), ({"min_relevance": 2}, ["-l2"]), ({"unjudged": "skip"}, ["-J"])]
reference = files | {"cases": [{"parameters": parameters, "values": run_trec_eval(flags)} for parameters, flags in cases]}
Path(__file__).with_suffix(".json").write_text(json.dumps(reference, separators=(",", ":")) + "\n")
