//! `--help` and `completions`.

use crate::sandbox::{Sandbox, assert_has};

/// The commands that the help of `parent` lists, each as `parent`, a space and its name.
fn commands(sandbox: &Sandbox, parent: &str) -> Vec<String> {
    let help = sandbox.out(&format!("{parent} --help"));
    let list = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let mut commands = Vec::new();
    for line in list.take_while(|line| !line.is_empty()) {
        // Names are indented by two spaces. A line that continues a description has more.
        let name = line[2..].split(' ').next().unwrap();
        if !name.is_empty() && name != "help" {
            commands.push(format!("{parent} {name}"));
        }
    }
    commands
}

#[test]
fn every_command_has_an_example() {
    let sandbox = Sandbox::new();
    let mut all = commands(&sandbox, "");
    all.extend(commands(&sandbox, " tables"));
    // The empty name stands for the program itself.
    all.push(String::new());
    assert!(all.len() > 12);
    for command in all {
        let help = sandbox.out(&format!("{command} --help"));
        let (_, examples) = help.split_once("\nExample").unwrap_or_default();
        assert_has(examples, &[&format!("slidemill{command}")]);
    }
}

#[test]
fn every_shell_completes_every_command() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = sandbox.out(&format!("completions {shell}"));
        for command in commands(&sandbox, "") {
            assert_has(&script, &[command.trim()]);
        }
        assert_has(&script, &["baseline"]);
    }
}

#[test]
fn an_option_of_solve_is_refused_by_other_jobs_and_left_out_of_their_help() {
    let sandbox = Sandbox::new();
    for line in ["farthest --effort 1", "solvable --each-step"] {
        sandbox.refuses(line, "for solve");
    }
    for command in ["farthest", "solvable"] {
        let help = sandbox.out(&format!("{command} --help"));
        for option in ["--effort", "--each-step"] {
            assert!(!help.contains(option), "{option} in {help}");
        }
    }
}
