#!/bin/sh
# Solves a file in shards under Slurm, and then merges them. To go on after a failure, run it again with the
# same arguments: finished shards are skipped, and the others resume.
#
#   submit.sh SHARDS OUTPUT INPUT [OPTION...]
#
# Each OPTION goes to `slidemill solve`. It prints the number of the job that merges.
set -eu
shards=$1 output=$2
shift 2
parts=$output.parts
mkdir -p "$parts"

# On a federation of clusters, --parsable prints "id;cluster".
array=$(sbatch --parsable --array="1-$shards" --output="$parts/%a.log" \
    "$(dirname "$0")/solve.sbatch" "$shards" "$parts" "$(basename "$output")" "$@")
merge=$(sbatch --parsable --dependency="afterok:${array%%;*}" --kill-on-invalid-dep=yes --output="$parts/merge.log" \
    "$(dirname "$0")/merge.sbatch" "$parts" "$output")
echo "${merge%%;*}"
