//! How much memory tables may take when the user has not said.

use std::fs;
use std::path::Path;

use sysinfo::{MemoryRefreshKind, System};

/// For a system that does not tell its size.
const ASSUMED: u64 = 2 << 30;

/// Half of the machine's memory, or of the tightest cgroup limit on this process.
pub(crate) fn default_memory() -> u64 {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let total = Some(system.total_memory()).filter(|&bytes| bytes > 0).unwrap_or(ASSUMED);
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    cgroup_limit(&groups, Path::new("/sys/fs/cgroup")).map_or(total, |limit| limit.min(total)) / 2
}

/// sysinfo reads the root group only, but Slurm and systemd put their limits on nested ones.
fn cgroup_limit(groups: &str, root: &Path) -> Option<u64> {
    let files = groups.lines().filter_map(|line| match line.splitn(3, ':').collect::<Vec<_>>()[..] {
        [_, "", group] => Some((root.to_owned(), group, "memory.max")),
        [_, "memory", group] => Some((root.join("memory"), group, "memory.limit_in_bytes")),
        _ => None,
    });
    let limits = files.flat_map(|(root, group, file)| {
        let read =
            move |group: &Path| fs::read_to_string(root.join(group).join(file)).ok()?.trim().parse().ok();
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(read)
    });
    limits.min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_enclosing_limit_counts() {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir_all(root.path().join("job/step")).unwrap();
        fs::write(root.path().join("job/memory.max"), "4096\n").unwrap();
        fs::write(root.path().join("job/step/memory.max"), "max\n").unwrap();
        assert_eq!(cgroup_limit("0::/job/step\n", root.path()), Some(4096));
        assert_eq!(cgroup_limit("0::/other\n", root.path()), None);
    }
}
