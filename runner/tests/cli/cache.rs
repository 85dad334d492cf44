//! A stale or damaged binary is never run.

use std::path::PathBuf;

use crate::desk::{Desk, Run};

fn with_module(value: u8) -> Desk {
    let desk = Desk::with("mod lib;\nfn main() { println!(\"{}\", lib::VALUE); }\n");
    desk.test("1", "", "1\n").file("problems/lib.rs", format!("pub const VALUE: u8 = {value};\n"));
    desk
}

fn with_own_cache(desk: &Desk) -> Run {
    Run::of(desk.command("test a").env("RUNNER_CACHE_DIR", desk.path("cache")))
}

fn cached(desk: &Desk) -> Vec<PathBuf> {
    let files = walkdir::WalkDir::new(desk.path("cache")).into_iter().flatten();
    files.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
}

#[test]
fn a_changed_module_is_built_again_whatever_its_size_and_time() {
    let desk = with_module(1);
    desk.run("test a").exits(0);
    let saved = desk.path("problems/lib.rs").metadata().unwrap().modified().unwrap();
    desk.file("problems/lib.rs", "pub const VALUE: u8 = 2;\n");
    std::fs::File::options()
        .write(true)
        .open(desk.path("problems/lib.rs"))
        .unwrap()
        .set_modified(saved)
        .unwrap();
    desk.run("test a").exits(1).says("found `2`");
    std::fs::remove_file(desk.path("problems/lib.rs")).unwrap();
    desk.run("test a").exits(1).says("CE");
}

#[test]
fn included_files_and_variables_are_part_of_the_key() {
    let desk = Desk::with(
        r#"fn main() { println!("{}{}", include_str!("a b.txt"), option_env!("MORE").unwrap_or("")); }"#,
    );
    desk.test("1", "", "1\n").file("problems/a b.txt", "1").run("").exits(0);
    Run::of(desk.command("").env("MORE", "0")).exits(1).says("found `10`");
    desk.file("problems/a b.txt", "2").run("").exits(1);
}

#[test]
fn an_unchanged_source_is_not_built_again() {
    let desk = with_module(1);
    let binary = || {
        with_own_cache(&desk).exits(0);
        let binaries: Vec<_> =
            cached(&desk).into_iter().filter(|path| path.file_stem().unwrap() == "main").collect();
        binaries.iter().map(|path| path.metadata().unwrap().modified().unwrap()).collect::<Vec<_>>()
    };
    let first = binary();
    assert!(!first.is_empty());
    assert_eq!(first, binary());
}

#[test]
fn a_truncated_or_deleted_entry_is_mended() {
    let desk = with_module(1);
    with_own_cache(&desk).exits(0);
    for path in cached(&desk) {
        std::fs::File::options()
            .write(true)
            .open(&path)
            .unwrap()
            .set_len(path.metadata().unwrap().len() / 2)
            .unwrap();
        with_own_cache(&desk).exits(0);
        std::fs::remove_file(&path).unwrap();
        with_own_cache(&desk).exits(0);
        assert!(path.exists());
    }
}

#[test]
fn several_runners_share_a_cold_cache() {
    let desk = with_module(1);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| _ = with_own_cache(&desk).exits(0));
        }
    });
}

#[test]
fn a_missing_compiler_is_an_error_and_no_verdict() {
    let desk = with_module(1);
    Run::of(desk.command("test a").env("PATH", desk.path("nothing")))
        .exits(2)
        .says("`rustc`")
        .says("rustup.rs")
        .omits("CE");
}
