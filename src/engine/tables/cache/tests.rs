//! Damaged tables, racing builders, leftover files and the stored format.

use xxhash_rust::xxh3::xxh3_64;

use super::file::{create_partial, write};
use super::*;
use crate::engine::search::{Colouring, Pattern, Table};

fn small_pattern() -> Pattern {
    Pattern::from_drawing("o # #/# # #/# # #").unwrap()
}

fn id(pattern: &Pattern) -> TableId {
    TableId::of_pattern(pattern)
}

fn table_of(pattern: &Pattern, storage: Storage) -> Table {
    obtain(storage, pattern, None, &()).unwrap()
}

/// What is wrong with the first table in a cache.
fn damage(cache: &Cache) -> Option<String> {
    cache.list().unwrap()[0].find_damage(u64::MAX, &()).unwrap()
}

#[test]
fn wrong_content_under_a_right_checksum_is_found() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::at(folder.path());
    let pattern = small_pattern();
    let table = table_of(&pattern, Storage::Required(&cache));
    assert_eq!(damage(&cache), None);

    let mut bits = table.bytes().to_vec();
    bits[1000] ^= 1;
    cache.remove(|_| true).unwrap();
    write(&cache.path(&id(&pattern)), &id(&pattern), &bits, &()).unwrap();
    assert_eq!(damage(&cache).unwrap(), "its distances are wrong");
}

/// Runs its function whenever a builder asks whether to stop, which is part of the way through a
/// write.
struct Racer<F>(F);

impl<F: Fn() + Sync> Observer for Racer<F> {
    fn should_stop(&self) -> bool {
        self.0();
        false
    }
}

#[test]
fn builders_without_a_lock_all_succeed_and_leave_one_table() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::at(folder.path());
    let pattern = small_pattern();
    let table = table_of(&pattern, Storage::Nowhere);
    let path = cache.path(&id(&pattern));

    let second_builder = Racer(|| write(&path, &id(&pattern), table.bytes(), &()).unwrap());
    write(&path, &id(&pattern), table.bytes(), &second_builder).unwrap();
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    assert_eq!(damage(&cache), None);

    let plain = File::create(folder.path().join("plain")).unwrap();
    assert_eq!(
        path.metadata().unwrap().permissions(),
        plain.metadata().unwrap().permissions()
    );
}

#[test]
fn a_builder_replaces_a_damaged_table_but_never_a_sound_one() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::at(folder.path());
    let pattern = small_pattern();
    let table = table_of(&pattern, Storage::Nowhere);
    let path = cache.path(&id(&pattern));

    fs::write(&path, "damaged").unwrap();
    write(&path, &id(&pattern), table.bytes(), &()).unwrap();
    assert_eq!(damage(&cache), None);

    let stored = || same_file::Handle::from_path(&path).unwrap();
    let in_use = stored();
    write(&path, &id(&pattern), table.bytes(), &()).unwrap();
    assert_eq!(stored(), in_use);
}

#[test]
fn leftovers_of_old_and_new_names_are_removed_and_other_files_are_not() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::at(folder.path());
    let pattern = small_pattern();
    let named = |extension| cache.path(&id(&pattern)).with_extension(extension);
    let fresh = create_partial(&named("table")).unwrap().into_temp_path();
    let abandoned = create_partial(&named("table")).unwrap();
    abandoned
        .as_file()
        .set_modified(std::time::UNIX_EPOCH)
        .unwrap();
    for extension in ["partial", "mine.partial"] {
        File::create(named(extension)).unwrap();
    }

    table_of(&pattern, Storage::Required(&cache));
    assert!(fresh.exists());
    assert!(!abandoned.path().exists());

    cache.remove(|_| true).unwrap();
    let entries = fs::read_dir(folder.path()).unwrap();
    let left: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    assert_eq!(left, [named("mine.partial")]);
}

/// If this fails, the layout of stored tables has changed: give it a new version, and migrate.
#[test]
fn version_one_files_keep_their_names_and_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::at(folder.path());
    for (drawing, name, hash) in [
        (
            "o # #/# # #/# # #",
            "slidemill-3x3-5425bc509ea30352.table",
            0x56c51277ecc49898,
        ),
        (
            "o # # -/# # # -/# - - -",
            "slidemill-3x4-20bba02be1110e33.table",
            0x4d8a00a8472eae93,
        ),
        (
            "o # # #/# # # o",
            "slidemill-2x4-a1388b47a58143d2.table",
            0x5bdd0039105c429e,
        ),
    ] {
        let pattern = Pattern::from_drawing(drawing).unwrap();
        table_of(&pattern, Storage::Required(&cache));
        let path = cache.path(&id(&pattern));
        assert_eq!(path.file_name().unwrap(), name);
        assert_eq!(xxh3_64(&fs::read(&path).unwrap()), hash, "{name}");
    }
}

/// If this fails, the layout of stored tables has changed: give it a new version, and migrate.
#[test]
fn version_two_files_keep_their_names_and_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::at(folder.path());
    let samples = Cache::at("tests/stored/tables-2").list().unwrap();
    assert_eq!(samples.len(), 2);
    for sample in samples {
        assert_eq!(sample.find_damage(u64::MAX, &()).unwrap(), None);
    }
    for drawing in ["multi: 0 1 2/3 4 4", "single: 0 1 1/2 . 1/2 3 3"] {
        let colouring = Colouring::from_drawing(drawing).unwrap();
        obtain_colours(Storage::Required(&cache), &colouring, &()).unwrap();
        let path = cache.path(&TableId::of_colouring(&colouring));
        let sample = Path::new("tests/stored/tables-2").join(path.file_name().unwrap());
        assert!(
            fs::read(&path).unwrap() == fs::read(sample).unwrap(),
            "{drawing}"
        );
    }
}

#[test]
fn wrong_distances_of_a_colouring_are_found() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::at(folder.path());
    let colouring = Colouring::from_drawing("multi: 0 1/1 2").unwrap();
    let id = TableId::of_colouring(&colouring);
    write(&cache.path(&id), &id, &[1; 12], &()).unwrap();
    assert_eq!(damage(&cache).unwrap(), "its distances are wrong");
}
