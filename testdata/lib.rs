//! Empty on purpose: as the library of problems/Cargo.toml, it makes editors index this folder.
