"""Writes small synthetic logs in the shapes of lm-evaluation-harness, Inspect and promptfoo. No model was run."""
import json
import random
from pathlib import Path

here = Path(__file__).parent
rng = random.Random(3)
SUBJECTS = ("addition", "subtraction", "multiplication")


def question(number):
    a, b = rng.randrange(100, 1000), rng.randrange(10, 100)
    sign, answer = (("+", a + b), ("-", a - b), ("*", a * b))[number % 3]
    return dict(question=f"What is {a} {sign} {b}?", subject=SUBJECTS[number % 3], answer=answer, hardness=rng.random())


def reply(item, skill):
    is_right = 0.7 * item["hardness"] + 0.3 * rng.random() < skill
    return is_right, str(item["answer"] + (0 if is_right else 10))


def write(name, *documents):
    (here / name).write_text("".join(json.dumps(each, separators=(",", ":")) + "\n" for each in documents))


items = [question(number) for number in range(150)]

for name, skill in (("old", 0.58), ("new", 0.66)):
    lines = []
    for number, item in enumerate(items):
        is_right, text = reply(item, skill)
        lines.append(dict(doc_id=number, doc=dict(question=item["question"], subject=item["subject"]),
                          target=str(item["answer"]), filtered_resps=[text], filter="none", exact_match=float(is_right)))
    write(f"{name}.jsonl", *lines)

samples = []
for epoch in range(1, 5):
    for number, item in enumerate(items[:40], 1):
        is_right, text = reply(item, 0.55)
        samples.append(dict(id=number, epoch=epoch, input=item["question"], target=str(item["answer"]),
                            scores=dict(match=dict(value="C" if is_right else "I", answer=text))))
write("inspect.json", dict(version=2, status="success", eval=dict(task="arithmetic"), samples=samples))

results = []
for number, item in enumerate(items[:60]):
    for place, (label, skill) in enumerate((("current", 0.66), ("shorter", 0.63), ("terse", 0.42))):
        is_right, text = reply(item, skill)
        results.append(dict(testIdx=number, promptIdx=place, prompt=dict(label=label), vars=dict(question=item["question"]),
                            response=dict(output=text), success=is_right, score=int(is_right)))
write("promptfoo.json", dict(evalId="example", results=dict(version=3, results=results)))
