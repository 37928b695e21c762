#!/bin/sh
# Runs the recipes in scripts/slurm on a Slurm cluster of one node. It needs root, Debian's slurmctld, slurmd,
# slurm-client, munge and iproute2, and the package that scripts/test.sh builds in .venv.
set -eu
cd "$(dirname "$0")/.."

# The cluster has a network of its own with only the loopback interface, and all its processes end with this script.
if [ $$ != 1 ]; then
    . scripts/venv.sh
    pip install --quiet dask-jobqueue
    exec unshare --net --uts --pid --fork --kill-child --mount-proc scripts/test-slurm.sh
fi
hostname localhost
ip link set lo up
# glibc resolves no IPv4 address for Slurm on a machine that has only 127.0.0.1.
ip address add 127.0.0.2/8 dev lo
recipes=$PWD/scripts/slurm work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export SLURM_CONF="$work/slurm.conf" SLIDEMILL_CACHE="$work/tables" DASK_TEMPORARY_DIRECTORY="$work"

cat >slurm.conf <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
AuthInfo=socket=$work/munge.socket,cred_expire=5
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
SlurmctldLogFile=$work/slurmctld.log
SlurmdLogFile=$work/slurmd.log
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SchedulerParameters=sched_interval=2
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=64 RealMemory=200000
PartitionName=all Nodes=ALL Default=YES
CONF
mungekey --create --keyfile munge.key
munged --force --key-file "$work/munge.key" --socket "$work/munge.socket" \
    --pid-file "$work/munge.pid" --log-file "$work/munge.log" --seed-file "$work/munge.seed"
slurmctld
slurmd

finish() {
    timeout 300 sh -c 'while squeue --noheader | grep -q .; do sleep 1; done' || { squeue; tail -n 20 ./*.log ./*/*.log; exit 1; }
}

slidemill generate -q -p 3x3 -n 1000 --seed 1 -o boards.csv
echo '1 1/2 0' >>boards.csv
slidemill solve -q boards.csv -o expected.csv || [ $? = 1 ]

echo "A shard that reaches its time limit is queued again, and the merge follows."
mkdir bin
cat >bin/slidemill <<WRAPPER
#!/bin/sh
echo "\$*" >>"$work/calls"
[ "\${SLURM_ARRAY_TASK_ID:-}/\${SLURM_RESTART_COUNT:-0}" != 3/0 ] || exec sleep 600
exec "$(command -v slidemill)" "\$@"
WRAPPER
cat >bin/sbatch <<WRAPPER
#!/bin/sh
job=\$("$(command -v sbatch)" "\$@") && echo "\$job;test"
WRAPPER
chmod +x bin/*
PATH="$work/bin:$PATH" SBATCH_TIMELIMIT=2 SBATCH_SIGNAL=B:USR1@110 "$recipes/submit.sh" 3 answers.csv boards.csv
finish
cmp answers.csv expected.csv
[ "$(grep -c -e '--jobs 8 --memory 2048M' calls)" = 4 ]

echo "Submitting again skips the finished shards."
rm answers.csv answers.csv.parts/part-2-answers.csv
"$recipes/submit.sh" 3 answers.csv boards.csv
finish
cmp answers.csv expected.csv
[ "$(grep -l 'finished already' answers.csv.parts/*.log | wc -l)" = 2 ]

echo "Dask's workers are replaced when their time is up."
sed -e 's/"ib0"/"lo"/; s/^JOBS = .*/JOBS = 1/; s/cores=32/cores=1/; s/"230m", "5m"/"6s", "0s"/' "$recipes/dask_solve.py" >dask_solve.py
slidemill generate -q -p 6x6 -n 40 --seed 1 -o hard.csv
# Each board takes half a second to give up, so the run outlasts its first worker.
timeout 300 python dask_solve.py solve hard.csv -o parts --to csv --part-size 1 --time-limit 0.5 || [ $? = 1 ]
[ -e parts/_SUCCESS ]
[ "$(cat parts/*.csv | grep -c gave_up)" = 40 ]
[ "$(scontrol --oneliner show jobs | grep -c JobName=dask-worker)" -gt 1 ]
echo "the recipes work"
