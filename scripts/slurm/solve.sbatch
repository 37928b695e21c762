#!/bin/sh
# One shard of a job array, which submit.sh starts. Change the resources to suit your cluster.
#SBATCH --cpus-per-task=8 --mem=4G --time=04:00:00
#SBATCH --requeue --open-mode=append --signal=B:USR1@120
shards=$1 parts=$2 name=$3 shard=$SLURM_ARRAY_TASK_ID
shift 3

# Slurm may let a job see all of a node's cores and memory, so slidemill is told its share. Slurm gives the memory
# for the node after --mem, and for each core after --mem-per-cpu.
cores=${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}
megabytes=${SLURM_MEM_PER_NODE:-$((${SLURM_MEM_PER_CPU:-0} * cores))}
set -- "$@" --jobs "$cores"
# A job that has no limit, as after --mem=0, keeps slidemill's default. --memory counts only tables and searches,
# and the other half is for the rest.
if [ "$megabytes" -gt 0 ]; then
    set -- "$@" --memory "$((megabytes / 2))M"
fi

slidemill solve "$@" --shard "$shard/$shards" -o "$parts/part-$shard-$name" --resume &
solver=$!

# --requeue covers a lost node and preemption, but not a time-out. So at the signal that comes two minutes
# before that, the shard saves its work and goes back into the queue.
trap 'kill $solver; wait $solver; scontrol requeue "${SLURM_ARRAY_JOB_ID}_$shard"; exit 1' USR1
wait $solver

# Exit code 1 means that some rows are invalid or gave_up. The part is whole, and should be merged.
[ $? -le 1 ]
