#!/usr/bin/env python3
"""Makes up replies of two models that do not exist, for the manual's guide to datasets.

It reads the results of `solve`, with ids, as CSV on standard input, and writes JSON Lines.
"""

import csv
import json
import random
import sys

WORDS = {"U": "up", "D": "down", "L": "left", "R": "right"}
# The chance that each of a model's moves is right.
MODELS = {"example-large": 0.97, "example-small": 0.85}
REPLIES = 2

LAYOUTS = [
    "I will work from the top row down.\n<answer>{letters}</answer>",
    "Following the blank at each step gives $\\boxed{{\\text{{{letters}}}}}$.",
    "Here are the moves:\n```text\n{words}\n```\nThat should do it.",
    "Moving up first looks tempting, but let me check.\n\n**Final answer:** {words}.",
    "The board is\n```\n{board}\n```\n[Moves]:\n{words}",
]
DENIAL = "The number of inversions is odd, so this puzzle is not solvable."
CUT_SHORT = "Let me think about where the blank is. First I need to count the"


def reply(case: dict[str, str], skill: float, chance: random.Random) -> str:
    if chance.random() < 0.04:
        return CUT_SHORT
    if not case["moves"] and chance.random() < skill**4:
        return DENIAL
    moves = []
    for right_move in case["moves"] or "LURD":
        is_right = chance.random() < skill
        moves.append(right_move if is_right else chance.choice("UDLR"))
    words = ", ".join(WORDS[move] for move in moves)
    board = case["board"].replace("/", "\n")
    return chance.choice(LAYOUTS).format(letters="".join(moves), words=words, board=board)


def main() -> None:
    chance = random.Random(1)
    rows = []
    for case in csv.DictReader(sys.stdin):
        for model, skill in MODELS.items():
            for _ in range(REPLIES):
                rows.append({"id": case["id"], "model": model, "reply": reply(case, skill, chance)})
    chance.shuffle(rows)
    sys.stdout.writelines(json.dumps(row) + "\n" for row in rows)


if __name__ == "__main__":
    main()
