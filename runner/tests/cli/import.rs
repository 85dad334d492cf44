//! `runner import` of loose tests, and what holds for every format.

use std::io::Write;

use zip::write::SimpleFileOptions;

use crate::desk::{Desk, SUM, column};

pub type Files<'a> = [(&'a str, &'a str)];

pub fn lay_out(desk: &Desk, folder: &str, files: &Files) {
    files.iter().for_each(|(path, text)| _ = desk.file(&format!("{folder}/{path}"), text));
}

/// A text that starts with `->` makes a link.
pub fn zipped(files: &Files) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (path, text) in files {
        match text.strip_prefix("->") {
            Some(target) => zip.add_symlink(path, target, SimpleFileOptions::default()).unwrap(),
            None => zip
                .start_file(path, SimpleFileOptions::default())
                .map(|()| zip.write_all(text.as_bytes()).unwrap())
                .unwrap(),
        }
    }
    zip.finish().unwrap().into_inner()
}

#[track_caller]
fn refused(zip: Vec<u8>, words: &str) {
    let desk = Desk::empty();
    desk.file("a.zip", zip).run("import a.zip").exits(2).says(words);
    assert_eq!(desk.path("").read_dir().unwrap().count(), 1);
}

#[test]
fn every_naming_pairs_up_in_a_folder_and_in_a_zip() {
    for (input, answer, name) in [
        ("01", "01.a", "01"),
        ("1.in", "1.ans", "1"),
        ("X.1.IN", "x.1.OK", "X.1"),
        ("001.dat", "001.ans", "001"),
        ("input/input0.txt", "output/output0.txt", "0"),
        ("task.g1-2.in", "task.g1-2.sol", "task.g1-2"),
        ("in/000.txt", "OUT/000.txt", "000"),
        ("000/Sum.inp", "000/Sum.out", "000/Sum"),
        ("INPUT1.TXT", "Output1.txt", "1"),
        ("input01.txt", "output1.txt", "1"),
        ("in-order.in", "in-order.out", "in-order"),
        ("7/input.txt", "7/output.txt", "7"),
        ("limits/1.in", "limits/1.out", "_limits/1"),
    ] {
        let files = [
            (input, "2 3\r\n"),
            (answer, "5"),
            ("README", ""),
            ("notes.cpp", ""),
            ("__MACOSX/._1.in", ""),
            ("Thumbs.db", ""),
        ];
        let desk = Desk::empty();
        lay_out(&desk, "Сума", &files);
        desk.run("import Сума").exits(0).says("problems/suma.rs").says("README, notes.cpp").omits("Thumbs");
        let nested: Vec<_> =
            files.iter().map(|(path, text)| (format!("top/{path}").replace('/', "\\"), *text)).collect();
        desk.file("t.zip", zipped(&nested.iter().map(|(path, text)| (&**path, *text)).collect::<Vec<_>>()));
        desk.file("problems/a.rs", SUM).run("import t.zip --name a").exits(0);
        let judged = desk.judged("a");
        assert_eq!((&*column(&judged, "name"), &*column(&judged, "verdict")), (name, "AC"));
        assert_eq!(desk.read(&format!("testdata/suma/{name}.in")), "2 3\r\n");
    }
}

#[test]
fn an_ambiguous_pairing_names_its_files() {
    refused(zipped(&[("1.in", ""), ("1.dat", ""), ("1.out", "")]), "1.dat, 1.in, 1.out");
    refused(zipped(&[("1.in", ""), ("1.ok", ""), ("1.sol", "")]), "1.ok, 1.sol");
    refused(zipped(&[("notes.txt", "")]), "found no tests among: notes.txt");
}

#[test]
fn an_existing_problem_only_gains_the_tests_that_it_lacks() {
    let desk = Desk::with(SUM);
    desk.test("1", "2 3\n", "5\n").settings("# mine");
    lay_out(
        &desk,
        "t",
        &[
            ("1.in", "1 1"),
            ("1.out", "2"),
            ("2.in", "2 3\r\n"),
            ("2.out", "5"),
            ("3.in", "1 1\n"),
            ("3.out", "9"),
        ],
    );
    desk.run("import t --name a").exits(0).says("1 new test; 2 already there").says("test 3 (as 1)");
    desk.run("import t --name a").exits(0).says("0 new tests");
    assert_eq!(column(&desk.judged(""), "name"), "1 1-2");
    assert_eq!(
        [desk.read("testdata/a/1.in"), desk.read("testdata/a/problem.toml"), desk.read("problems/a.rs")],
        ["2 3\n", "# mine", SUM]
    );
}

#[test]
fn nothing_leads_outside_the_package() {
    for (path, text) in [
        ("../2.in", ""),
        ("/tmp/2.in", ""),
        ("C:\\2.in", ""),
        ("..\\2.in", ""),
        ("2.in", "->../secret"),
        ("2.in", "->/secret"),
    ] {
        refused(zipped(&[("1.in", ""), (path, text)]), "leads outside");
    }
    let desk = Desk::empty();
    desk.file("a.zip", zipped(&[("g/1.in", "1"), ("g/1.out", "->1.in"), ("h", "->g")]))
        .run("import a.zip")
        .exits(0);
    assert_eq!(desk.read("testdata/a/g/1.out"), "1");
    assert_eq!(desk.read("testdata/a/h/1.out"), "1");
    #[cfg(unix)]
    {
        desk.file("t/1.in", "").file("secret", "");
        std::os::unix::fs::symlink("../secret", desk.path("t/1.out")).unwrap();
        desk.run("import t").exits(2).says("1.out leads outside");
    }
}

#[test]
fn a_damaged_or_oversized_zip_leaves_nothing_behind() {
    let large = "1 ".repeat(5000);
    let zip = zipped(&[("1.in", "1"), ("1.out", "1"), ("2.in", &large), ("2.out", &large)]);
    let with_sizes = |size: u32| {
        let mut zip = zip.clone();
        let headers: Vec<_> = (0..zip.len()).filter(|&at| zip[at..].starts_with(b"PK\x01\x02")).collect();
        headers[2..].iter().for_each(|at| zip[at + 24..at + 28].copy_from_slice(&size.to_le_bytes()));
        zip
    };
    refused(with_sizes(10), "cannot read 2.");
    refused(with_sizes(4_000_000_000), "the limit is 4 GiB");
    refused(zip[..zip.len() / 2].to_vec(), "damaged");

    let desk = Desk::with(SUM);
    desk.file("a.zip", with_sizes(10)).run("import a.zip").exits(2);
    assert_eq!(desk.path("testdata/a").read_dir().unwrap().count(), 0);
}

#[test]
fn too_many_entries_are_refused() {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    (0..=100_000).for_each(|number| zip.start_file(format!("{number}.in"), stored).unwrap());
    refused(zip.finish().unwrap().into_inner(), "the limit is 100000");
}

#[test]
fn a_web_page_points_to_better_ways() {
    let desk = Desk::empty();
    desk.file("Problem - Eolymp.html", "<!DOCTYPE html>")
        .run_with("import", &["Problem - Eolymp.html"])
        .exits(2)
        .says("Competitive Companion");
    assert_eq!(desk.path("").read_dir().unwrap().count(), 1);
}
