//! `shader-build check`.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use notify::{RecursiveMode, Watcher};
use serde_json::{Value, json};
use shader_build::Message;
use shader_build::hlsl::source::Location;
use shader_build::reflect::outputs::find_prebuilt;

use super::workspace::Selection;
use super::{MessageFormat, prebuilt, status};
use crate::{Outcome, print, show};

/// Checks the selected packages, and adds to `folders` those in which a change can matter.
pub fn once(
    selection: &Selection,
    format: MessageFormat,
    out: Option<&Path>,
    folders: &mut Vec<(PathBuf, RecursiveMode)>,
) -> Outcome {
    let mut passed = true;
    for mut member in selection.members()? {
        let mut report = member.build();
        let root = &member.package.root;
        if let Some(dir) = out.map(Path::to_owned).or_else(|| find_prebuilt(root)).filter(|_| !report.failed()) {
            report.messages.extend(prebuilt::staleness(&member.outputs(), &dir)?);
        }
        match format {
            MessageFormat::Human => show(&report.messages),
            MessageFormat::Json => {
                print(&report.messages.iter().map(|it| format!("{}\n", to_json(it, root))).collect::<String>())?;
            }
        }
        let counts = format!("{}: {} shaders, {} compiled", member.name, report.shaders.len(), report.compiled.len());
        status(if report.failed() { "Failed" } else { "Checked" }, &counts);
        passed &= !report.failed();

        let holders =
            report.files.iter().chain(&report.missing).filter_map(|path| path.ancestors().find(|it| it.is_dir()));
        folders.extend(holders.chain([root.as_path()]).map(|folder| (folder.to_owned(), RecursiveMode::NonRecursive)));
        folders.extend(report.searched.into_iter().filter(|it| it.is_dir()).map(|it| (it, RecursiveMode::Recursive)));
    }
    Ok(passed)
}

pub fn watch(selection: &Selection, format: MessageFormat, out: Option<&Path>) -> Outcome {
    /// An editor saves in several steps.
    const SETTLE: Duration = Duration::from_millis(30);
    let (sender, changes) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        if event.is_ok_and(|event| !event.kind.is_access()) {
            _ = sender.send(());
        }
    })?;
    let mut watched = Vec::new();
    loop {
        let mut folders =
            Vec::from_iter(selection.manifest()?.parent().map(|it| (it.to_owned(), RecursiveMode::NonRecursive)));
        if let Err(failure) = once(selection, format, out, &mut folders) {
            show(&[Message::error(failure.to_string())]);
        }
        // A folder that was deleted and made again needs a new watch, so all are renewed.
        folders.sort_by_key(|(folder, mode)| (*mode == RecursiveMode::Recursive, folder.clone()));
        folders.dedup();
        folders.retain(|(folder, mode)| watcher.watch(folder, *mode).is_ok());
        let has_new = folders.iter().any(|folder| !watched.contains(folder));
        let was_watching = !std::mem::replace(&mut watched, folders).is_empty();
        if format == MessageFormat::Json {
            print("{\"reason\":\"finished\"}\n")?;
        }
        // A change in a folder that was not yet watched may have gone unseen.
        if !(has_new && was_watching) {
            status("Watching", "for changes");
            changes.recv()?;
        }
        while changes.recv_timeout(SETTLE).is_ok() {}
    }
}

fn to_json(message: &Message, root: &Path) -> Value {
    let place = |at: &Option<Location>| {
        at.as_ref()
            .map(|at| json!({ "file": root.join(&at.file), "line": at.line, "column": at.column, "length": at.length }))
    };
    let notes = message.notes.iter().map(|note| json!({ "message": note.text, "location": place(&note.location) }));
    json!({
        "reason": "message",
        "severity": if message.is_error() { "error" } else { "warning" },
        "name": message.name,
        "message": message.text,
        "location": place(&message.location),
        "notes": notes.collect::<Value>(),
        "help": message.help,
        "rendered": message.to_string(),
    })
}
