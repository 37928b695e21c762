//! How much memory tables and search may take.
//!
//! The *process's limits* are `ulimit -v`, on its address space, and `ulimit -d`, on its data. An
//! *arena* is a heap that glibc's malloc makes for some of the threads.

use std::fs;
use std::path::Path;
use std::sync::OnceLock;

use sysinfo::{MemoryRefreshKind, System};

/// The memory of a system that does not tell its size.
const ASSUMED_BYTES: u64 = 2 << 30;
/// The address space of a thread's stack.
const STACK_BYTES: u64 = 2 << 20;
/// glibc's malloc reserves this much address space for each arena, and would give each thread its
/// own.
const ARENA_BYTES: u64 = 64 << 20;

/// The cap on tables and search. Nothing but the process's limits is read until it is needed.
pub(crate) struct MemoryCap {
    /// The cap that the user gave, if any.
    asked: Option<u64>,
    /// How many threads a run may start: workers for look-ups, as many for searches, and a few
    /// more.
    threads: u64,
    /// The text of `/proc/self/limits`. Only Linux has it, and only Linux enforces these limits.
    limits: String,
    bytes: OnceLock<u64>,
}

impl MemoryCap {
    /// Call this before the threads start. Under a limit on address space it tells malloc to make
    /// fewer arenas, as a few threads could otherwise reserve all of the limit.
    pub(crate) fn new(asked: Option<u64>, threads: usize) -> Self {
        let cap = Self {
            asked,
            threads: 2 * threads as u64 + 4,
            limits: read("/proc/self/limits"),
            bytes: OnceLock::new(),
        };
        if let Some(arenas) = cap.arenas()
            && arenas < cap.threads
        {
            limit_arenas(arenas);
        }
        cap
    }

    /// The cap in bytes: what was asked for, or else half of what the machine, the cgroup and the
    /// process's limits allow. A request is cut to three quarters of what the process's limits
    /// leave, since going over them is an abort.
    pub(crate) fn bytes(&self) -> u64 {
        *self.bytes.get_or_init(|| {
            let room = self.room(&read("/proc/self/status"));
            match self.asked {
                Some(asked) => asked.min(room - room / 4),
                None => room.min(physical_memory()) / 2,
            }
        })
    }

    /// How many arenas beside the main one fit in an eighth of `ulimit -v`, if that is set.
    fn arenas(&self) -> Option<u64> {
        let address_space = number_after("Max address space", &self.limits)?;
        let arenas = address_space / 8 / ARENA_BYTES;
        Some(arenas.min(self.threads))
    }

    /// The bytes that `ulimit -v` and `ulimit -d` leave, given the text of `/proc/self/status`.
    fn room(&self, status: &str) -> u64 {
        // `status` counts in KiB.
        let used = |name| 1024 * number_after(name, status).unwrap_or(0);
        let stacks = self.threads * STACK_BYTES;
        let arenas = self.arenas().unwrap_or(0) * ARENA_BYTES;
        let address_space = self.left_of("Max address space", used("VmSize:") + stacks + arenas);
        let data = self.left_of("Max data size", used("VmData:") + stacks);
        address_space.min(data)
    }

    /// What is left of the process's limit with this name, once `taken` bytes are gone.
    fn left_of(&self, name: &str, taken: u64) -> u64 {
        match number_after(name, &self.limits) {
            Some(limit) => limit.saturating_sub(taken),
            None => u64::MAX,
        }
    }
}

/// A file's text, which is empty if the file cannot be read.
fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap_or_default()
}

/// The number that follows `name` at the start of a line. `None` if it is a word, such as
/// `unlimited`.
fn number_after(name: &str, text: &str) -> Option<u64> {
    let rest = text.lines().find_map(|line| line.strip_prefix(name))?;
    let word = rest.split_whitespace().next()?;
    word.parse().ok()
}

/// Tells malloc to make at most this many arenas beside its main one.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
fn limit_arenas(beside_main: u64) {
    use std::ffi::c_int;

    const M_ARENA_MAX: c_int = -8;
    // SAFETY: this is glibc's signature. It takes no pointer, and sets the option under malloc's
    // lock.
    unsafe extern "C" {
        safe fn mallopt(option: c_int, value: c_int) -> c_int;
    }
    mallopt(M_ARENA_MAX, beside_main as c_int + 1);
}

/// Only glibc has arenas to limit.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn limit_arenas(_: u64) {}

/// The machine's memory, or the tightest cgroup limit on this process.
fn physical_memory() -> u64 {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let total = match system.total_memory() {
        0 => ASSUMED_BYTES,
        bytes => bytes,
    };
    match cgroup_limit(&read("/proc/self/cgroup"), Path::new("/sys/fs/cgroup")) {
        Some(limit) => limit.min(total),
        None => total,
    }
}

/// The tightest limit on memory of the `groups`, given as the text of `/proc/self/cgroup`, and of
/// those that enclose them. Their files are under `root`.
///
/// sysinfo reads the root group only, but Slurm and systemd put their limits on nested ones.
fn cgroup_limit(groups: &str, root: &Path) -> Option<u64> {
    let mut limits = Vec::new();
    for line in groups.lines() {
        let fields: Vec<&str> = line.splitn(3, ':').collect();
        let [_, controller, group] = fields[..] else {
            continue;
        };
        // Version 2 of cgroups names no controller, and version 1 has a folder for each.
        if controller.is_empty() {
            limits.extend(enclosing_limits(root, group, "memory.max"));
            limits.extend(enclosing_limits(root, group, "memory.high"));
        } else if controller == "memory" {
            let root = root.join("memory");
            limits.extend(enclosing_limits(&root, group, "memory.limit_in_bytes"));
        }
    }
    limits.into_iter().min()
}

/// The number in the `file` of `group` and of each group that encloses it, where there is one.
fn enclosing_limits(root: &Path, group: &str, file: &str) -> Vec<u64> {
    let group = Path::new(group.trim_start_matches('/'));
    let limit = |group: &Path| read(root.join(group).join(file)).trim().parse().ok();
    group.ancestors().filter_map(limit).collect()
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
        fs::write(root.path().join("job/step/memory.high"), "1024\n").unwrap();
        assert_eq!(cgroup_limit("0::/job/step\n", root.path()), Some(1024));
        assert_eq!(cgroup_limit("0::/other\n", root.path()), None);
    }

    #[test]
    fn process_limits_leave_room_for_stacks_and_arenas() {
        let room = |data: &str, address_space: &str| {
            let limits = format!(
                "Max data size  {data}  unlimited  bytes\nMax address space  {address_space}  unlimited  bytes\n"
            );
            let cap = MemoryCap {
                asked: None,
                threads: 8,
                limits,
                bytes: OnceLock::new(),
            };
            cap.room("VmSize:\t 10240 kB\nVmData:\t 2048 kB\n")
        };
        assert_eq!(room("unlimited", "unlimited"), u64::MAX);
        assert_eq!(
            room("unlimited", "1073741824"),
            (1024 - 10 - 8 * 2 - 2 * 64) << 20
        );
        assert_eq!(room("104857600", "1073741824"), (100 - 2 - 8 * 2) << 20);
        assert_eq!(room("unlimited", "1000"), 0);
    }
}
