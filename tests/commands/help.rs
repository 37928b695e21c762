//! `--help` and `completions`.

use crate::sandbox::{Sandbox, assert_has};

/// The commands that the help of `parent` lists.
fn commands(sandbox: &Sandbox, parent: &str) -> Vec<String> {
    let help = sandbox.out(&format!("{parent} --help"));
    let list = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = list
        .take_while(|line| !line.is_empty())
        .filter_map(|line| line[2..].split(' ').next());
    names
        .filter(|name| !["", "help"].contains(name))
        .map(|name| format!("{parent} {name}"))
        .collect()
}

#[test]
fn every_command_has_an_example() {
    let sandbox = Sandbox::new();
    let all = [
        commands(&sandbox, ""),
        commands(&sandbox, " tables"),
        vec![String::new()],
    ]
    .concat();
    assert!(all.len() > 12);
    for command in all {
        let help = sandbox.out(&format!("{command} --help"));
        let examples = help.split_once("\nExample").unwrap_or_default().1;
        assert_has(examples, &[&format!("slidemill{command}")]);
    }
}

#[test]
fn every_shell_completes_every_command() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = sandbox.out(&format!("completions {shell}"));
        commands(&sandbox, "")
            .iter()
            .for_each(|command| assert_has(&script, &[command.trim()]));
        assert_has(&script, &["baseline"]);
    }
}
