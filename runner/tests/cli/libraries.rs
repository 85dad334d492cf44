//! A library of one's own: usable in every command, and pasted as far as it is used.

use crate::desk::{Desk, needs_tools};

const MANIFEST: &str = "[package]\nname = 'algo'\nversion = '0.1.0'\nedition = '2021'\n";

/// A workspace whose solution must print 5, and a library of these files.
fn with_library(solution: &str, files: &[(&str, &str)]) -> Desk {
    let desk = Desk::with(solution);
    desk.test("1", "", "5\n").file("runner.toml", "libraries = ['algo']").file("algo/Cargo.toml", MANIFEST);
    for (name, text) in files {
        desk.file(&format!("algo/src/{name}"), text);
    }
    desk
}

/// The text, which must have passed with nothing but its used items.
fn pruned(desk: &Desk) -> String {
    desk.run("paste a --stdout").exits(0).omits("since").out.clone()
}

#[test]
fn one_function_of_a_large_library_is_all_that_is_pasted() {
    let solution = "use algo::m5::value;\n\nfn main() {\n    println!(\"{}\", value());\n}\n";
    let modules: String = (0..200).map(|number| format!("pub mod m{number};\n")).collect();
    let desk = with_library(solution, &[("lib.rs", &modules)]);
    for number in 0..200 {
        let module = format!(
            "//! Secret.\n/// Secret.\npub fn value() -> u8 {{ crate::m{number}::inner() }}\nfn inner() -> u8 {{ {number} }}\n\
             pub fn secret() {{}}\n#[cfg(test)]\nmod tests;\n#[test]\nfn inner_secret() {{}}\n"
        );
        desk.file(&format!("algo/src/m{number}.rs"), module);
    }
    let text = pruned(&desk);
    assert!(
        text.starts_with(solution) && text.len() < 400 && !text.to_lowercase().contains("secret"),
        "{text}"
    );

    desk.run("test").exits(0);
    desk.file("algo/src/m5.rs", "pub fn value() -> u8 { 6 }").run("test").exits(1);
}

#[test]
fn traits_impls_and_reexports_follow_their_use() {
    let desk = with_library(
        "use algo::prelude::*;\nmod inner { pub fn two() -> algo::Num { algo::Num::new(2) } }\n\
         fn main() { println!(\"{}\", (inner::two() + Num::new(1)).grown()) }",
        &[
            (
                "lib.rs",
                "mod num; mod ops; mod grow; pub use num::{Num, Unused};\npub mod prelude { pub use crate::{grow::Grow, Num}; }",
            ),
            (
                "num.rs",
                "pub struct Num(pub u8); pub struct Unused;\nimpl Num { pub fn new(n: u8) -> Num { Num(n) } pub fn unused(&self) {} }",
            ),
            (
                "ops.rs",
                "use super::*;\nimpl std::ops::Add for Num { type Output = Num; fn add(self, o: Num) -> Num { Num(self.0 + o.0) } }\n\
                        impl Default for Unused { fn default() -> Self { Unused } }",
            ),
            (
                "grow.rs",
                "use crate::Num;\nconst STEP: u8 = 2;\npub trait Grow { fn grown(self) -> String; }\ntrait Twice { fn more(self) -> u8; }\n\
                         impl Twice for u8 { fn more(self) -> u8 { self + format!(\"{STEP}\").parse::<u8>().unwrap() } }\n\
                         impl Grow for Num { fn grown(self) -> String { self.0.more().to_string() } }",
            ),
        ],
    );
    assert!(!pruned(&desk).to_lowercase().contains("unused"));
}

#[test]
fn exported_macros_work_however_they_are_reached() {
    let library = [
        ("lib.rs", "#[macro_use] mod macros; pub mod math; pub mod all { pub use crate::five; }"),
        (
            "macros.rs",
            "#[macro_export(local_inner_macros)] macro_rules! five { () => { two!() + $crate::math::three() } }\n\
                       #[macro_export] macro_rules! two { () => { 2 } }\n#[macro_export] macro_rules! unused { () => {} }",
        ),
        ("math.rs", "pub fn three() -> u8 { two!() + crate::two!() - 1 }"),
    ];
    for (start, call) in [
        ("use algo::five;", "five!()"),
        ("", "algo::five!()"),
        ("use algo::*;", "five!()"),
        ("use ::algo::all::five;", "five!()"),
        ("#[macro_use]\nextern crate algo;", "five!()"),
    ] {
        let desk = with_library(&format!("{start}\nfn main() {{ println!(\"{{}}\", {call}) }}"), &library);
        assert!(!pruned(&desk).contains("unused"), "{start}");
    }
}

#[test]
fn too_much_pruning_is_undone() {
    // Nothing names the module whose macro call implements the trait.
    let desk = with_library(
        "use algo::Five;\nfn main() { println!(\"{}\", 0u8.five()) }",
        &[
            ("lib.rs", "mod bytes; pub trait Five { fn five(&self) -> u8 { 5 } }"),
            ("bytes.rs", "macro_rules! give { ($t:ty) => { impl crate::Five for $t {} } }\ngive!(u8);"),
        ],
    );
    desk.run("paste a --stdout").exits(0);
}

#[test]
fn errors_and_panics_name_the_real_line() {
    let solution = "fn main() {\n    println!(\"{}\", algo::deep::at(9));\n}\n";
    let module = "/// Unused.\npub fn other() {}\n\npub fn at(index: usize) -> u8 {\n    [1, 2][index]\n}\n";
    let desk = with_library(solution, &[("lib.rs", "pub mod deep;"), ("deep.rs", module)]);
    let test = desk.judged("")["tests"][0].take();
    assert_eq!((&test["file"], &test["line"]), (&"algo/src/deep.rs".into(), &5.into()));
    desk.run("paste a").exits(1).prints("algo/src/deep.rs:5").omits("pasted.rs");

    desk.file("algo/src/deep.rs", module.replace("[1, 2][index]", "index"));
    desk.run("test").exits(1).prints("algo/src/deep.rs:5:5").prints("5 |     index").omits("pasted.rs");
    desk.file("problems/a.rs", solution.replace("at(9)", "att(9)"))
        .run("test")
        .exits(1)
        .prints("problems/a.rs:2:");
}

#[test]
fn a_path_dependency_serves_with_its_features_and_its_own_dependencies() {
    let desk = with_library(
        "fn main() { println!(\"{}\", mine::five()) }",
        &[(
            "lib.rs",
            "#[cfg(feature = \"on\")] pub fn five() -> u8 { base::FIVE }\n#[cfg(feature = \"off\")] pub fn five() {}",
        )],
    );
    desk.file("runner.toml", "")
        .file(
            "algo/Cargo.toml",
            format!("{MANIFEST}[features]\ndefault = ['on']\non = []\n[dependencies]\nbase.path = '../base'"),
        )
        .file("base/Cargo.toml", MANIFEST.replace("algo", "base"))
        .file("base/src/lib.rs", "pub const FIVE: u8 = 5;")
        .file(
            "problems/Cargo.toml",
            "[package]\nname = 'p'\n[dependencies]\nmine = { package = 'algo', path = '../algo' }",
        );
    desk.run("run a").exits(0).prints("5");
}

#[test]
fn plain_modules_are_pruned_and_follow_the_solution() {
    let desk = Desk::with("mod math;\nfn main() { println!(\"{}\", math::five()) }\n");
    desk.test("1", "", "5\n").file("problems/math.rs", "pub fn five() -> u8 { 5 }\npub fn unused() {}\n");
    let text = pruned(&desk);
    assert!(!text.contains("unused") && text.find("fn main") < text.find("fn five"), "{text}");
}

#[test]
fn a_wrong_library_path_is_named() {
    with_library("fn main() {}", &[]).run("test").exits(2).tells("names algo, which is not a Cargo library");
}

#[test]
fn local_headers_are_inlined_once() {
    if needs_tools(&["gcc"]) {
        let source = "#include <stdio.h>\n#include \"lib/b.h\"\n#include \"lib/a.h\"\nint main() { printf(\"%d\\n\", five()); }\n";
        let desk = Desk::written_in("c", source);
        desk.test("1", "", "5\n")
            .file("problems/lib/a.h", "#pragma once\nint two() { return 2; }\n")
            .file("problems/lib/b.h", "#include \"a.h\"\nint five() { return two() + 3; }\n");
        assert_eq!(desk.run("paste a --stdout").exits(0).out.matches("int two").count(), 1);
        desk.file("problems/lib/b.h", "#include \"a.h\"\nint five() { return six; }\n");
        desk.run("paste a").exits(1).prints("problems/lib/b.h:2");
    }
}
