//! The files that only a checkpoint names. One is written only if it is absent or holds what its run wrote.

use std::path::{Path, PathBuf};

use ohajiki_run::{Mark, Run};
use ohajiki_scene::Error;

use crate::checksum::Checksum;
use crate::plan::{Inherited, Plan, Sharing};
use crate::{output, results};

/// The files that an option writes whole, each with the key that a run keeps its checksum under.
fn whole_files(option: &str, path: &Path) -> Vec<(String, PathBuf)> {
    let in_folder =
        |file: PathBuf| (format!("results/{}", file.file_name().unwrap_or_default().display()), file);
    match option {
        "save" => vec![(option.into(), path.into())],
        "results" => results::files(path).into_iter().map(in_folder).collect(),
        _ => Vec::new(),
    }
}

/// Has `run` remember the files that `plan` has just written whole.
pub(crate) fn remember(plan: &Plan, run: &mut Run) {
    for (option, path) in plan.clone().outputs_mut() {
        let files = whole_files(option, path).into_iter().filter(|(_, file)| !output::is_stream(file));
        run.written.sums.extend(files.filter_map(|(key, file)| Some((key, Checksum::of_file(&file).ok()?))));
    }
}

/// Refuses `plan` if it would replace, or add to, work that is not `run`'s.
///
/// The contents of a log that `run` knows are checked when it is opened.
pub(crate) fn check(plan: &Plan, run: &mut Run) -> Result<(), Error> {
    for (option, path) in plan.clone().outputs_mut() {
        let inherited = plan.inherited.get(option).filter(|inherited| inherited.path == *path);
        let Some(&Inherited { sharing, .. }) = inherited.filter(|_| path.exists() && !keeps_nothing(path))
        else {
            continue;
        };
        let refuse = |file: &Path, cause: &str| {
            let remedy = format!("give --{option} a new name, or this one again to write here all the same");
            Err(Error::naming_options(format!("{cause}: {remedy}")).in_file(file.display()))
        };
        let foreign = "the checkpoint names this file, but its run did not write what is in it";
        if sharing == Sharing::Yes {
            return refuse(path, "the checkpoint is a copy, and this belongs to the original");
        }
        if let Some(kind) = Plan::log_of(option) {
            let has_grown = |mark: &Mark| path.metadata().is_ok_and(|found| found.len() > mark.length);
            match run.written.marks.get(&kind).filter(|mark| mark.path == *path && path.is_file()) {
                None => return refuse(path, foreign),
                Some(mark) if sharing == Sharing::Perhaps && has_grown(mark) => {
                    return refuse(
                        path,
                        "this log has grown, perhaps from another copy of the checkpoint, and would be cut back",
                    );
                }
                Some(_) => {}
            }
        }
        for (key, file) in whole_files(option, path).into_iter().filter(|(_, file)| file.exists()) {
            let found = file.is_file().then(|| Checksum::of_file(&file).ok()).flatten();
            // Release 0.1.0 stored no checksum, but the scene that it saved at its end can be written again.
            let is_own = |&sum: &u32| {
                run.written.sums.get(&key) == Some(&sum) || (option == "save" && sum == scene_sum(run))
            };
            let Some(sum) = found.filter(is_own) else { return refuse(&file, foreign) };
            run.written.sums.insert(key, sum);
        }
    }
    Ok(())
}

fn scene_sum(run: &Run) -> u32 {
    let mut sum = Checksum::default();
    run.write_scene(&mut sum).expect("a checksum takes any bytes");
    sum.value()
}

/// Whether `path` is a pipe, a terminal or the like, in which there is nothing to lose. A disk is not.
fn keeps_nothing(path: &Path) -> bool {
    #[cfg(unix)]
    if path.metadata().is_ok_and(|found| std::os::unix::fs::FileTypeExt::is_block_device(&found.file_type()))
    {
        return false;
    }
    output::is_stream(path)
}
