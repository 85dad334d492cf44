//! Tells when something that a verdict depends on is saved.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use notify::event::ModifyKind;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use super::{endings, is_litter};
use crate::languages::Languages;
use crate::process::Cancel;

/// One save is several events, and the file is whole only after the last.
const QUIET: Duration = Duration::from_millis(20);

#[derive(Clone, Default)]
pub struct Interest {
    pub files: BTreeSet<PathBuf>,
    /// Tests, settings and sources anywhere below these.
    pub folders: BTreeSet<PathBuf>,
    pub languages: Option<Languages>,
}

impl Interest {
    fn covers(&self, path: &Path, kind: EventKind) -> bool {
        // A folder may arrive with its tests already in it.
        let is_new = matches!(kind, EventKind::Create(_) | EventKind::Modify(ModifyKind::Name(_)));
        let is_ours = |inner: &Path| {
            // Editors keep Cargo's `target` busy.
            !inner.iter().any(|part| is_litter(part) || part == "target")
                && (endings::is_test_file(path)
                    || (is_new && path.is_dir())
                    || path.ends_with("problem.toml")
                    || self.languages.as_ref().is_some_and(|languages| languages.of(path).is_ok()))
        };
        let is_moved = is_new || matches!(kind, EventKind::Remove(_));
        self.files.contains(path)
            || (is_moved && self.files.iter().chain(&self.folders).any(|inner| inner.starts_with(path)))
            || self.folders.iter().any(|folder| path.strip_prefix(folder).is_ok_and(is_ours))
    }
}

/// A file's own folder may be gone, and come back.
fn nearest_folder(file: &Path) -> Option<&Path> {
    file.ancestors().skip(1).find(|folder| folder.is_dir())
}

pub struct Changes {
    watcher: RecommendedWatcher,
    watched: BTreeMap<PathBuf, RecursiveMode>,
    /// What matters, and the round that a change makes stale.
    shared: Arc<Mutex<(Interest, Cancel)>>,
    saved: Receiver<PathBuf>,
}

impl Changes {
    pub fn start() -> Result<Changes> {
        let shared: Arc<Mutex<(Interest, Cancel)>> = Arc::default();
        let (state, (sender, saved)) = (shared.clone(), mpsc::channel());
        let hear = move |event: notify::Result<notify::Event>| {
            // Judging reads the very files that are watched.
            let Some(event) = event.ok().filter(|event| !matches!(event.kind, EventKind::Access(_))) else {
                return;
            };
            let (interest, round) = &*state.lock().unwrap();
            let lost_track = event.need_rescan().then(PathBuf::new);
            if let Some(path) =
                event.paths.into_iter().find(|path| interest.covers(path, event.kind)).or(lost_track)
            {
                round.cancel();
                let _ = sender.send(path);
            }
        };
        let watcher = notify::recommended_watcher(hear).context("cannot watch for changes")?;
        Ok(Changes { watcher, watched: BTreeMap::new(), shared, saved })
    }

    /// A token that the next change cancels.
    pub fn begin_round(&self) -> Cancel {
        let round = &mut self.shared.lock().unwrap().1;
        *round = Cancel::default();
        round.clone()
    }

    /// Folders are watched and not files, since many editors save by renaming.
    pub fn follow(&mut self, interest: &Interest) -> Result<()> {
        let in_real_folder = |path: &PathBuf| {
            let path = std::path::absolute(path).ok()?;
            let folder = nearest_folder(&path)?;
            Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?))
        };
        let linked = interest.files.iter().filter_map(|path| path.canonicalize().ok());
        let files: BTreeSet<_> = interest.files.iter().filter_map(in_real_folder).chain(linked).collect();
        let folders: BTreeSet<_> =
            interest.folders.iter().filter_map(|path| path.canonicalize().ok()).collect();

        let deep = folders.iter().map(|folder| (folder.clone(), RecursiveMode::Recursive));
        let around_files = files.iter().filter_map(|file| nearest_folder(file));
        let flat = around_files.map(|folder| (folder.to_owned(), RecursiveMode::NonRecursive));
        let wanted: Vec<_> = deep.chain(flat).collect();
        self.shared.lock().unwrap().0 = Interest { files, folders, languages: interest.languages.clone() };
        for (folder, mode) in wanted {
            let serves = |(above, depth): (&PathBuf, &RecursiveMode)| match depth {
                RecursiveMode::Recursive => folder.starts_with(above),
                RecursiveMode::NonRecursive => folder == *above && mode == *depth,
            };
            if !self.watched.iter().any(serves) {
                self.watcher
                    .watch(&folder, mode)
                    .with_context(|| format!("cannot watch {}", folder.display()))?;
                self.watched.insert(folder, mode);
            }
        }
        Ok(())
    }

    /// Returns the file that changed, or `None` on Ctrl-C. A module may have been saved during the
    /// round that found it, before anyone watched it: `unwatched` are those, and `since` is when.
    pub fn wait<'a>(
        &mut self,
        mut unwatched: impl Iterator<Item = &'a PathBuf>,
        since: SystemTime,
    ) -> Option<PathBuf> {
        let round = since..SystemTime::now();
        let saved_at = |file: &Path| file.metadata().and_then(|file| file.modified());
        let mut first =
            unwatched.find(|file| saved_at(file).is_ok_and(|time| round.contains(&time))).cloned();
        while !crate::process::interrupted() {
            match self.saved.recv_timeout(if first.is_some() { QUIET } else { 5 * QUIET }) {
                Ok(path) => {
                    // A watch stays with a folder that is moved, and dies with one that is removed.
                    for (folder, _) in self.watched.extract_if(.., |folder, _| folder.starts_with(&path)) {
                        let _ = self.watcher.unwatch(&folder);
                    }
                    first = first.or(Some(path));
                }
                Err(_) if first.is_some() => return first,
                Err(_) => {}
            }
        }
        None
    }
}
