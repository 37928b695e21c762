//! The source keeps the shape that the architecture page describes.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

/// Each folder of `src` may import only from those before it.
const FOLDERS: [&str; 8] = [
    "base", "engine", "columns", "contest", "read", "write", "run", "cli",
];

/// The Rust files in a folder, at any depth.
fn sources(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(sources(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    files
}

/// The lines of a file that are no comments.
fn code(file: &Path) -> String {
    let text = fs::read_to_string(file).unwrap();
    let lines = text
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    lines.collect::<Vec<_>>().join("\n")
}

#[test]
fn all_code_is_in_one_of_the_folders() {
    for entry in fs::read_dir("src").unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        assert!(
            FOLDERS.contains(&name.as_str()) || name == "lib.rs" || name == "main.rs",
            "src/{name}"
        );
    }
}

#[test]
fn imports_go_one_way() {
    // The crate's root exports everything, so a path through it could lead anywhere.
    let import = Regex::new(r"\bcrate::(\w*)").unwrap();
    for (place, folder) in FOLDERS.iter().enumerate() {
        for file in sources(&Path::new("src").join(folder)) {
            for found in import.captures_iter(&code(&file)) {
                let is_allowed = FOLDERS[..=place].contains(&&found[1]);
                assert!(is_allowed, "{} has {}", file.display(), &found[0]);
            }
        }
    }
}

#[test]
fn only_the_command_spells_a_flag() {
    // Any other message must name an `OptionName`, so that Python can spell it as a keyword.
    let flag = Regex::new(r#"[ "(]--[a-z][a-z-]*"#).unwrap();
    let stored_key = Regex::new(r#""the hash of --[a-z]+""#).unwrap();
    for folder in FOLDERS.iter().filter(|&&folder| folder != "cli") {
        for file in sources(&Path::new("src").join(folder)) {
            if file.ends_with("tests.rs") {
                continue;
            }
            let code = code(&file);
            let before_tests = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let code = stored_key.replace_all(before_tests, "");
            assert_eq!(
                flag.find(&code).map(|flag| flag.as_str()),
                None,
                "{}",
                file.display()
            );
        }
    }
}
