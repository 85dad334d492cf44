/* Stands in for rustc.exe under Wine: runs the command RUSTC with our own arguments added. */
#include <windows.h>
#include <wchar.h>

int wmain(void) {
    static wchar_t command[32768] = RUSTC;
    wchar_t *own = GetCommandLineW();
    wchar_t *arguments = *own == L'"' ? wcschr(own + 1, L'"') + 1 : own + wcscspn(own, L" ");
    wcsncat(command, arguments, 30000);

    STARTUPINFOW start;
    PROCESS_INFORMATION process;
    DWORD status = 1;
    GetStartupInfoW(&start);
    if (CreateProcessW(NULL, command, NULL, NULL, TRUE, 0, NULL, NULL, &start, &process)) {
        WaitForSingleObject(process.hProcess, INFINITE);
        GetExitCodeProcess(process.hProcess, &status);
    }
    return status;
}
