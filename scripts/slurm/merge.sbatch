#!/bin/sh
# Merges the parts of a job array once all are finished. submit.sh starts it.
#SBATCH --cpus-per-task=2 --mem=2G --time=01:00:00 --requeue
parts=$1 output=$2
exec slidemill merge "$parts"/part-*-"$(basename "$output")" -o "$output" --resume --jobs "${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}"
