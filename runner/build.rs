fn main() {
    // `include_dir` does not notice an added file by itself.
    println!("cargo::rerun-if-changed=templates");
}
