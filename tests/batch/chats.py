"""Small transcripts about the bundled leave policy, whose right verdicts are plain."""

import json

CLAIM = {"quote": "Yes", "kind": "statement", "when": "", "then": "eligible"}
READING = {"premises": [], "doubts": [], "answer": [CLAIM]}  # a model's reading of "Yes."


def question(months):
    return f"I work full time and have been here {months} months. Am I eligible?"


def pairs(count):
    """Every answer says yes, which is wrong under 12 months."""
    return [{"id": n, "question": question(n + 2), "answer": "Yes."} for n in range(count)]


def write_lines(path, records):
    lines = (record if isinstance(record, str) else json.dumps(record) for record in records)
    path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
    return path


def read_lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def said(role, content, **more):
    return {"role": role, "content": content, **more}
