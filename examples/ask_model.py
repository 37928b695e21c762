#!/usr/bin/env python3
"""Puts each prompt to a chat model on this machine. It needs the packages transformers and torch.

    python examples/ask_model.py HuggingFaceTB/SmolLM2-135M-Instruct < test.csv > replies.jsonl

It reads the CSV of `slidemill generate --id --prompt`, and writes a reply for each id as JSON Lines.
"""

import csv
import json
import sys

import transformers

MAX_NEW_TOKENS = 512


def main() -> None:
    [model] = sys.argv[1:]
    generate = transformers.pipeline("text-generation", model)
    for case in csv.DictReader(sys.stdin):
        [output] = generate([{"role": "user", "content": case["prompt"]}], max_new_tokens=MAX_NEW_TOKENS)
        reply = output["generated_text"][-1]["content"]
        print(json.dumps({"id": case["id"], "model": model, "reply": reply}), flush=True)


if __name__ == "__main__":
    main()
