//! A job object: a program and all its descendants, which end when the job is closed.

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::process::Child;
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE, WAIT_TIMEOUT};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::JobObjects::*;
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    OpenThread, ResumeThread, THREAD_SUSPEND_RESUME, WaitForSingleObject,
};

pub struct Job(OwnedHandle);

fn checked(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// # Safety
/// `handle` must come straight from a call that opens one.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    checked((!handle.is_null() && handle != INVALID_HANDLE_VALUE).into())?;
    // SAFETY: it is open, and nobody else owns it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

fn size<T>(value: &T) -> u32 {
    size_of_val(value) as u32
}

impl Job {
    /// Memory is not limited here: a job counts what is reserved, and judges what is touched.
    pub fn new(cpu_backstop: Duration) -> io::Result<Job> {
        // SAFETY: both arguments are optional.
        let job = Job(unsafe { owned(CreateJobObjectW(null(), null())) }?);
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.PerJobUserTimeLimit = (cpu_backstop.as_nanos() / 100) as i64;
        // A crash must end the program, and not open a dialog.
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
            | JOB_OBJECT_LIMIT_JOB_TIME;
        // SAFETY: the struct and its size match the class.
        checked(unsafe {
            SetInformationJobObject(
                job.0.as_raw_handle(),
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size(&limits),
            )
        })?;
        Ok(job)
    }

    /// Takes in a program that was started suspended, so that no child of it can escape.
    pub fn adopt_and_resume(&self, child: &Child) -> io::Result<()> {
        // SAFETY: every handle is open, and `entry` carries its own size.
        unsafe {
            checked(AssignProcessToJobObject(self.0.as_raw_handle(), child.as_raw_handle()))?;
            // The standard library keeps the thread's handle to itself.
            let threads = owned(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0))?;
            let mut entry = THREADENTRY32 { dwSize: size_of::<THREADENTRY32>() as u32, ..Default::default() };
            checked(Thread32First(threads.as_raw_handle(), &mut entry))?;
            while entry.th32OwnerProcessID != child.id() {
                checked(Thread32Next(threads.as_raw_handle(), &mut entry))?;
            }
            let thread = owned(OpenThread(THREAD_SUSPEND_RESUME, 0, entry.th32ThreadID))?;
            checked((ResumeThread(thread.as_raw_handle()) != u32::MAX).into())
        }
    }

    fn accounts(&self) -> Option<JOBOBJECT_BASIC_ACCOUNTING_INFORMATION> {
        let mut accounts = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: the struct and its size match the class.
        let read = unsafe {
            QueryInformationJobObject(
                self.0.as_raw_handle(),
                JobObjectBasicAccountingInformation,
                (&raw mut accounts).cast(),
                size(&accounts),
                null_mut(),
            )
        };
        checked(read).ok().map(|()| accounts)
    }

    /// Zero can be true, since the clock ticks every 16 ms. But no program runs without a page
    /// fault, so accounts that show none have measured nothing.
    pub fn cpu_time(&self) -> Option<Duration> {
        let accounts = self.accounts().filter(|accounts| accounts.TotalPageFaultCount > 0)?;
        Some(Duration::from_nanos(100 * (accounts.TotalUserTime + accounts.TotalKernelTime) as u64))
    }

    /// Waits for the end, since a process that is still ending keeps its files from being removed.
    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
        for _ in
            (0..2000).take_while(|_| self.accounts().is_some_and(|accounts| accounts.ActiveProcesses > 0))
        {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

pub fn ends_within(child: &Child, time: Duration) -> bool {
    // SAFETY: the handle is open.
    unsafe { WaitForSingleObject(child.as_raw_handle(), time.as_millis() as u32) != WAIT_TIMEOUT }
}

/// The peak working set so far.
pub fn peak_memory(child: &Child) -> Option<u64> {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let room = size(&counters);
    // SAFETY: the handle is open, and the size is the struct's.
    checked(unsafe { K32GetProcessMemoryInfo(child.as_raw_handle(), &mut counters, room) }).ok()?;
    Some(counters.PeakWorkingSetSize as u64).filter(|peak| *peak > 0)
}
