//! What only Linux does in this way.

use std::fs;
use std::io;
use std::os::fd::OwnedFd;
use std::path::PathBuf;
use std::time::Duration;

use rustix::process::{self, Pid, PidfdFlags, WaitId, WaitIdOptions};

pub const MAXRSS_UNIT: u64 = 1024;

/// This link still works after a rebuild has replaced the file.
pub fn own_program() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// Orphans pass to the launcher, so that even a child that called `setsid` can be found.
pub fn become_launcher() {
    let _ = process::set_child_subreaper(Some(process::getpid()));
}

/// Becomes readable when the process ends. Kernels before 5.3 have none.
pub fn exit_notice(pid: Pid) -> Option<OwnedFd> {
    process::pidfd_open(pid, PidfdFlags::empty()).ok()
}

/// CPU time so far, and resident bytes now.
pub fn sample(pid: Pid) -> (Option<Duration>, Option<u64>) {
    (cpu_time(pid), resident(pid))
}

fn cpu_time(pid: Pid) -> Option<Duration> {
    let mut clock = 0;
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: both pointers are to live locals.
    let read = unsafe {
        libc::clock_getcpuclockid(pid.as_raw_pid(), &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

fn resident(pid: Pid) -> Option<u64> {
    let statm = fs::read_to_string(format!("/proc/{}/statm", pid.as_raw_pid())).ok()?;
    let pages: u64 = statm.split(' ').nth(1)?.parse().ok()?;
    // SAFETY: takes and returns a number.
    Some(pages * unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64)
}

/// The launcher's children. Once the program is reaped, these are what it left behind.
pub fn orphans() -> Vec<Pid> {
    let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    if process::waitid(WaitId::All, peek).is_err() {
        return Vec::new();
    }
    let launcher = std::process::id().to_string();
    let child = |entry: fs::DirEntry| {
        let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        let stat = fs::read(entry.path().join("stat")).ok()?;
        // The parent is the second field after the name, which may hold anything.
        let fields = stat.rsplit(|&byte| byte == b')').next()?;
        (fields.split(|&byte| byte == b' ').nth(2)? == launcher.as_bytes()).then_some(pid)
    };
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(child).collect()
}
