//! Every `ohajiki` command in the README and the manual.
//!
//! A command is a line of an `sh` block, a `$` line of a `console` block with the output that follows it, or
//! code in the text with no PLACEHOLDER. A block whose first line is `# NAME.toml` is that file.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use crate::Folder;

/// The research runs take minutes at their true size.
const SMALL_GAS: &str = "--set gas.count=32";

/// Follows `page` in a folder of its own, and counts its commands.
fn follow(page: &Path) -> usize {
    let (folder, text) = (Folder(tempfile::tempdir().unwrap()), fs::read_to_string(page).unwrap());
    let mut commands = Vec::new();
    for (k, part) in text.split("```").enumerate() {
        match part.split_once('\n').filter(|_| k % 2 == 1) {
            None => {
                let spans = part.split('`').skip(1).step_by(2).map(|span| span.replace('\n', " "));
                let is_whole = |span: &String| {
                    let is_call = span.starts_with("ohajiki ") && span.split(' ').count() > 2;
                    is_call && !span.contains(|letter: char| letter.is_uppercase() || letter == '|')
                };
                commands.extend(spans.filter(is_whole).map(|span| (span, None)));
            }
            Some(("sh", block)) => {
                let lines = block.lines().map(|line| line.split(" #").next().unwrap().trim());
                commands.extend(lines.map(|line| (line.replace("cargo run --release --", "ohajiki"), None)));
            }
            Some(("console", block)) => {
                let shown = block.split("$ ").filter_map(|run| run.split_once('\n'));
                commands.extend(shown.map(|(line, output)| (line.into(), Some(output))));
            }
            Some((_, block)) => {
                let name = block.lines().next().and_then(|line| line.strip_prefix("# "));
                if let Some(name) = name.filter(|name| name.ends_with(".toml")) {
                    folder.write(name, block);
                }
            }
        }
    }
    commands.retain(|(line, _)| line.starts_with("ohajiki ") || line.starts_with("source <(ohajiki "));
    for (line, shown) in &commands {
        let output = match line.split(' ').collect::<Vec<_>>()[1..] {
            ["view", ..] => view(&folder, line),
            ["run" | "sweep" | "compress", "gas" | "gas-3d", ..] if shown.is_none() => {
                run(&folder, &format!("{line} {SMALL_GAS}"))
            }
            _ => run(&folder, line),
        };
        assert!(output.contains(shown.unwrap_or_default()), "{line}\nprinted:\n{output}");
    }
    commands.len()
}

/// A shell that finds the program by its name.
fn shell(folder: &Folder, line: &str) -> Command {
    let own = Path::new(env!("CARGO_BIN_EXE_ohajiki")).parent().unwrap();
    let mut command = Command::new("bash");
    command.env("PATH", format!("{}:{}", own.display(), env::var("PATH").unwrap()));
    command.current_dir(folder.path("")).env("HOME", folder.path("")).args(["-o", "pipefail", "-c", line]);
    command
}

fn run(folder: &Folder, line: &str) -> String {
    let output = shell(folder, line).output().unwrap();
    assert!(output.status.success(), "{line}\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into()
}

/// Starts the viewer, and gives the page at the address that it prints.
fn view(folder: &Folder, line: &str) -> String {
    let quiet = if line.contains("--no-open") { "" } else { "--no-open" };
    let mut viewer = shell(folder, &format!("exec {line} {quiet}")).stdout(Stdio::piped()).spawn().unwrap();
    let (mut address, mut page) = (String::new(), String::new());
    let fetched = BufReader::new(viewer.stdout.take().unwrap()).read_line(&mut address).and_then(|_| {
        let host = address.trim_start_matches("http://").trim_end_matches(['/', '\n']);
        let mut stream = TcpStream::connect(host)?;
        write!(stream, "GET / HTTP/1.0\r\nHost: {host}\r\n\r\n")?;
        stream.read_to_string(&mut page)
    });
    viewer.kill().and_then(|()| viewer.wait()).unwrap();
    assert!(fetched.is_ok() && page.contains("<canvas"), "{line}\n{fetched:?}");
    page
}

#[test]
fn every_command_in_the_manual_works() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let files = fs::read_dir(root.join("docs")).unwrap().map(|file| file.unwrap().path());
    let pages: Vec<PathBuf> = files.filter(|path| path.extension() == Some("md".as_ref())).collect();
    let count: usize = pages.iter().chain([&root.join("README.md")]).map(|page| follow(page)).sum();
    assert!(count > 30, "only {count} commands were found");
}

#[test]
fn bash_completes_subcommands_and_options() {
    let complete = |words: &str| {
        let call = "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); $(complete -p ohajiki | grep -o '_ohajiki\\w*')";
        let line = format!(
            "source <(ohajiki completions bash); COMP_WORDS=(ohajiki {words}); \
             {call} ohajiki ${{COMP_WORDS[-1]}} ${{COMP_WORDS[-2]}}; echo ${{COMPREPLY[@]}}"
        );
        run(&Folder::new(), &line)
    };
    assert_eq!([complete("sw"), complete("run cradle --max")], ["sweep\n", "--max-collisions\n"]);
}
