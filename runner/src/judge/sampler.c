// Loaded into a solution. Every few milliseconds of CPU time it writes one line with the calls that are
// under way: the offset of each in the program, innermost first, or "-" for one in a shared library.
#define _GNU_SOURCE
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

enum { MOST_CALLS = 48, OWN_CALLS = 2 };
static int file;
static size_t base, start = -1, end;

static int find_program(struct dl_phdr_info *program, size_t size, void *unused) {
    base = program->dlpi_addr;
    for (int at = 0; at < program->dlpi_phnum; at++) {
        const ElfW(Phdr) *part = &program->dlpi_phdr[at];
        if (part->p_type == PT_LOAD && (part->p_flags & PF_X)) {
            start = base + part->p_vaddr;
            end = start + part->p_memsz;
        }
    }
    return 1;
}

static void sample(int signal) {
    void *calls[MOST_CALLS];
    char line[MOST_CALLS * 20];
    int count = backtrace(calls, MOST_CALLS), length = 0;
    for (int at = OWN_CALLS; at < count; at++) {
        // A caller's address is that of the step after the call.
        size_t address = (size_t)calls[at] - (at > OWN_CALLS);
        length += address >= start && address < end ? sprintf(line + length, "%zx ", address - base)
                                                    : sprintf(line + length, "- ");
    }
    line[length] = '\n';
    if (write(file, line, length + 1) < 0) _exit(0);
}

__attribute__((constructor)) static void begin(void) {
    // The first call loads the unwinder, which a signal handler must not do.
    void *first;
    backtrace(&first, 1);
    dl_iterate_phdr(find_program, NULL);
    file = open(getenv("RUNNER_SAMPLES"), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = sample, .sa_flags = SA_RESTART}, NULL);
    setitimer(ITIMER_PROF, &(struct itimerval){{0, 5000}, {0, 5000}}, NULL);
}
