//! `shader-build check`.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use notify::{RecursiveMode, Watcher};
use serde_json::{Value, json};
use shader_build::hlsl::source::Location;
use shader_build::reflect::outputs::find_prebuilt;
use shader_build::{Message, Report};

use super::member::Member;
use super::workspace::Selection;
use super::{prebuilt, status};
use crate::{Failure, Outcome, print, show};

#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    selection: Selection,
    /// Check again whenever a file changes
    #[arg(long)]
    watch: bool,
    /// How to print messages
    #[arg(long, value_enum, default_value = "human")]
    message_format: MessageFormat,
    /// The prebuilt folder to compare [default: the one inside the package, if any]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum MessageFormat {
    /// With source lines, on standard error
    Human,
    /// One JSON object a line, on standard output
    Json,
}

impl Check {
    pub fn run(&self) -> Outcome {
        if self.watch { self.watch() } else { self.tell(&self.build()?) }
    }

    fn build(&self) -> Result<Vec<(Member, Report)>, Failure> {
        let check = |mut member: Member| {
            let mut report = member.build();
            let dir = self.out.clone().or_else(|| find_prebuilt(&member.package.root)).filter(|_| !report.failed());
            report.messages.extend(dir.and_then(|dir| prebuilt::staleness(&member.outputs(), &dir)));
            (member, report)
        };
        Ok(self.selection.members()?.into_iter().map(check).collect())
    }

    fn tell(&self, checked: &[(Member, Report)]) -> Outcome {
        for (member, report) in checked {
            let line = |message| format!("{}\n", to_json(message, &member.package.root));
            match self.message_format {
                MessageFormat::Human => show(&report.messages),
                MessageFormat::Json => print(&report.messages.iter().map(line).collect::<String>())?,
            }
            let (shaders, compiled) = (report.shaders.len(), report.compiled.len());
            let counts = format!("{}: {shaders} shaders, {compiled} compiled", member.name);
            status(if report.failed() { "Failed" } else { "Checked" }, &counts);
        }
        Ok(!checked.iter().any(|(_, report)| report.failed()))
    }

    fn watch(&self) -> Outcome {
        /// An editor saves in several steps.
        const SETTLE: Duration = Duration::from_millis(30);
        let (sender, changes) = mpsc::channel();
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                _ = sender.send(());
            }
        })?;
        let (manifest, mut watched) = (self.selection.manifest()?, Vec::new());
        loop {
            let checked = self.build();
            let mut folders = Vec::from_iter(manifest.parent().map(|it| (it.to_owned(), RecursiveMode::NonRecursive)));
            match &checked {
                Ok(all) => folders.extend(all.iter().flat_map(|(member, report)| folders_of(member, report))),
                Err(_) => folders.extend(watched.iter().cloned()),
            }
            // A folder that was deleted and made again needs a new watch, so all are renewed.
            folders.sort_by_key(|(folder, mode)| (*mode == RecursiveMode::Recursive, folder.clone()));
            folders.dedup();
            folders.retain(|(folder, mode)| watcher.watch(folder, *mode).is_ok());
            let has_new = folders.iter().any(|folder| !watched.contains(folder));
            watched = folders;
            // A change in a folder that was not yet watched may have gone unseen.
            if has_new {
                continue;
            }
            match checked {
                Ok(all) => _ = self.tell(&all)?,
                Err(failure) => show(&[Message::error(failure.to_string())]),
            }
            if self.message_format == MessageFormat::Json {
                print("{\"reason\":\"finished\"}\n")?;
            }
            status("Watching", "for changes");
            changes.recv()?;
            while changes.recv_timeout(SETTLE).is_ok() {}
        }
    }
}

/// The folders in which a change can matter.
fn folders_of(member: &Member, report: &Report) -> Vec<(PathBuf, RecursiveMode)> {
    let inputs = report.files.iter().chain(&report.missing);
    let holders = inputs.filter_map(|path| path.ancestors().find(|it| it.is_dir())).chain([&*member.package.root]);
    let trees = report.searched.iter().filter(|it| it.is_dir()).map(|it| (it.clone(), RecursiveMode::Recursive));
    holders.map(|folder| (folder.to_owned(), RecursiveMode::NonRecursive)).chain(trees).collect()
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
