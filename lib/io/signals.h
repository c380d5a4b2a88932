// For a program's signal handlers; the library installs none. Both functions
// are async-signal-safe.
//
//   void OnBusError(int, siginfo_t* info, void*) {
//     RemoveTemporaryFiles();
//     if (const char* name = FindMappedFileName(info->si_addr)) {
//       ...  // write(2) that `name` was truncated while being read, and _exit.
//     }
//   }

#ifndef DYNMSG_IO_SIGNALS_H_
#define DYNMSG_IO_SIGNALS_H_

namespace dynmsg {

// The name() of the Input whose mapped file contains `address`, or null.
const char* FindMappedFileName(const void* address);

// Removes the temporary files of unfinished Outputs, before the process ends.
// They have names only briefly, or where the file system lacks O_TMPFILE.
void RemoveTemporaryFiles();

}  // namespace dynmsg

#endif  // DYNMSG_IO_SIGNALS_H_
