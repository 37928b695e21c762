#!/bin/sh
# Makes every file in data/. SLIDEMILL names a binary to use in place of `cargo run --release`.
# The two censuses each search all 3,113,510,400 boards of the eleven puzzle.
set -eu
cd "$(dirname "$0")/.."

slidemill() {
    if [ -n "${SLIDEMILL:-}" ]; then command "$SLIDEMILL" "$@"; else cargo run --release --quiet -- "$@"; fi
}

# The docs quote these few boards, so they are written out. In the judges' files / ends a line.
lines() {
    printf '%s\n' "$@" | tr / '\n'
}

lines 3 '2/1 0 3/4 5 6 7 8/9 0 11/10' '0/1 2 3/4 5 6 7 8/9 10 11/0' '0/11 10 9/8 7 6 5 4/3 2 1/0' >data/eleven.in
lines 2 '/1 2 3/4 5 6/7 8 0' '/4 1 3/7 0 5/8 2 6' >data/farthest.in
lines '2/1 2/0 3' '3/2 1 3/4 5 6/7 8 0' 0 >data/solvable.in

cat >data/long-solutions.csv <<'END'
board,mine
1 2 3/4 0 6/7 5 8,ULDRULDRULDRDR
0 1 3/4 2 5/7 8 6,"right, left, right, down, right, down"
END

cat >data/boards.csv <<'END'
id,board
1,0 1 3/4 2 5/7 8 6
2,8 6 7/2 5 4/3 0 1
3,2 1 3/4 5 6/7 8 0
4,1 2 3 4/5 0 7 8/9 6 10 12/13 14 11 15
END

# Answers to boards.csv for verify, two of them at fault.
cat >data/replies.csv <<'END'
id,moves
1,"right, left, right, down, right, down"
2,U3 L
3,unsolvable
4,DRDR
END

# A game in turns, whose second move is a mistake.
cat >data/game.json <<'END'
{"board": "0 1 3/4 2 5/7 8 6", "chat": [
  {"role": "user", "content": "Your move?"}, {"role": "assistant", "content": "I move right."},
  {"role": "user", "content": "Your move?"}, {"role": "assistant", "content": "<answer>R</answer>"}]}
END

slidemill generate -p eleven -n 44 --depth 0..21 --seed 1 --to hdu3095 -o data/eleven-depths.in
slidemill generate -p 20x20 -n 1 --to lines -o data/20x20.txt

slidemill generate -p 3x3 -n 66 --depth 2,5,10,15,20 --unique --at-most --id --unsolvable 0.1 --disguise --seed 1 |
    slidemill solve | scripts/make-replies.py >data/model-replies.jsonl

slidemill solve data/eleven.in --to judge -o data/eleven.ans
slidemill solve data/eleven-depths.in --to judge -o data/eleven-depths.ans
slidemill farthest data/farthest.in --to judge -o data/farthest.ans
slidemill solvable data/solvable.in --to judge -o data/solvable.ans

slidemill census -p eleven -o data/eleven-census.csv
slidemill census -p eleven --farthest -o data/eleven-farthest.csv
