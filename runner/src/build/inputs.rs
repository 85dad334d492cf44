//! Everything that a compiler read, from the make-style list that it writes.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use xxhash_rust::xxh3::Xxh3;

use super::cache::hash_into;

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Inputs {
    /// Relative to the compiler's working folder.
    pub files: Vec<PathBuf>,
    /// Those that `env!` and `option_env!` asked for.
    pub variables: Vec<String>,
}

impl Inputs {
    pub fn parse(list: &str) -> Inputs {
        let joined = list.replace("\r\n", "\n").replace("\\\n", " ");
        let rule = joined.lines().next().and_then(|line| line.split_once(": ")).unwrap_or_default().1;
        let files = rule.replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
        let variables = joined.lines().filter_map(|line| line.strip_prefix("# env-dep:")?.split('=').next());
        Inputs {
            files: files.split_ascii_whitespace().map(|file| file.replace('\0', " ").into()).collect(),
            variables: variables.map(String::from).collect(),
        }
    }

    /// `recipe`, joined with what the inputs hold now. `None` if one cannot be read.
    pub fn key(&self, recipe: u128, folder: &Path) -> Option<u128> {
        let mut hasher = Xxh3::new();
        hasher.update(&recipe.to_le_bytes());
        for file in &self.files {
            hasher.update(file.as_os_str().as_encoded_bytes());
            hash_into(&mut hasher, File::open(folder.join(file)).ok()?).ok()?;
        }
        for name in &self.variables {
            hasher.update(format!("{name}={:?}", std::env::var_os(name)).as_bytes());
        }
        Some(hasher.digest128())
    }

    /// Whether no file but `known` may have been saved since `start`. Some file systems round
    /// times to two seconds.
    pub fn older_than(&self, start: SystemTime, known: &Path, folder: &Path) -> bool {
        self.files.iter().filter(|file| *file != known).all(|file| {
            let saved = folder.join(file).metadata().and_then(|file| file.modified());
            saved.is_ok_and(|saved| saved + Duration::from_secs(2) < start)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_lists_of_rustc_and_gcc() {
        let rustc = Inputs::parse("C:\\t\\a\\ b.d: тур\\ 1/a.rs lib.rs\n\nlib.rs:\n\n# env-dep:MODE=1\n");
        assert_eq!(rustc.files, [Path::new("тур 1/a.rs"), Path::new("lib.rs")]);
        assert_eq!(rustc.variables, ["MODE"]);
        let gcc = Inputs::parse("main: a\\#1.cpp \\\n testlib.h\n");
        assert_eq!(gcc.files, [Path::new("a#1.cpp"), Path::new("testlib.h")]);
    }
}
