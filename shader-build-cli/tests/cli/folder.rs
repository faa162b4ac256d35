//! A folder of files to run programs in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_shader-build");
pub const SCENE: &str = include_str!("shaders/scene.hlsl");

/// A compute shader that stores `value`.
pub fn storing(value: &str) -> String {
    format!("RWStructuredBuffer<int> result;\n[numthreads(1, 1, 1)] void main() {{ result[0] = {value}; }}\n")
}

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub struct Folder(tempfile::TempDir);

/// What a program did.
#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        files.iter().for_each(|(path, text)| folder.write(path, text));
        folder
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    pub fn read(&self, path: &str) -> Vec<u8> {
        fs::read(self.path(path)).unwrap()
    }

    pub fn text(&self, path: &str) -> String {
        String::from_utf8(self.read(path)).unwrap()
    }

    pub fn run(&self, command: &mut Command) -> Run {
        let output = command.current_dir(self.path("")).env("NO_COLOR", "1").output();
        let output = output.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}; use scripts/test"));
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Run { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    /// Runs `shader-build` with the words of `line`.
    pub fn shader_build(&self, line: &str) -> Run {
        self.run(Command::new(PROGRAM).args(line.split(' ')).env_remove("CARGO_TARGET_DIR"))
    }
}

impl Run {
    #[track_caller]
    pub fn passes(self) -> Run {
        assert_eq!(self.status, Some(0), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn fails_with(self, parts: &[&str]) -> Run {
        let says_all = parts.iter().all(|part| self.stderr.contains(part));
        assert!(self.status != Some(0) && says_all, "wanted a failure with {parts:?}:\n{}", self.stderr);
        self
    }
}
