// The functions of dynmsg/inspect, for files in any encoding.

#ifndef DYNMSG_FILE_INSPECT_H_
#define DYNMSG_FILE_INSPECT_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "dynmsg/file/file_ref.h"
#include "dynmsg/file/output_file.h"
#include "dynmsg/file/reader.h"
#include "dynmsg/file/type_resolver.h"
#include "dynmsg/inspect/check.h"
#include "dynmsg/inspect/diff.h"
#include "dynmsg/inspect/guess.h"
#include "dynmsg/inspect/raw.h"
#include "dynmsg/inspect/sizes.h"

namespace dynmsg {

// Compares two files, and returns whether they differ. The header of either
// gives the type of both; without any schema, binary fields go by number.
// `reader_options.max_records` applies to each file.
absl::StatusOr<bool> DiffFiles(const FileSource& before,
                               const FileSource& after,
                               const TypeResolver& types,
                               const ReaderOptions& reader_options,
                               const DiffOptions& options,
                               Differ::OnDifference on_difference);

struct FileFinding {
  const CheckFinding& finding;
  std::string location;  // "FILE", or "FILE: record 3 at byte 120".
  uint64_t record_index = 0;
  bool has_offset =
      false;  // Whether `finding.offset` is in the stored message.
};

// Validates every record as MessageChecker does. A record that does not parse,
// whose checksum is wrong, or that has a wire type which conflicts with a
// declared field is a finding too. It fails only if the next record cannot be
// found, or with an error from `on_finding`.
absl::StatusOr<CheckTotals> CheckFile(
    const FileSource& source, const TypeResolver& types,
    const ReaderOptions& options,
    absl::FunctionRef<absl::Status(const FileFinding&)> on_finding);

// Ranks the schema's types for a sample of the file. An error after the first
// records is only a warning.
absl::StatusOr<std::vector<TypeGuess>> GuessFileType(
    const FileSource& source, const TypeResolver& types,
    const ReaderOptions& options = {});

// Adds a profile to `profiles` for each run of files with one type. After an
// error, they hold what came before it.
//   kNoMatch: the filter selects no record.
absl::Status MeasureFiles(absl::Span<const FileSource> sources,
                          const TypeResolver& types,
                          const ReaderOptions& options,
                          std::vector<SizeProfile>& profiles);

// Writes each record as WriteRaw does, under a comment line if there are
// several. A type serves only the filter.
//   kNoMatch: the filter selects no record.
absl::Status WriteRawFiles(absl::Span<const FileSource> sources,
                           const TypeResolver& types,
                           const ReaderOptions& reader_options,
                           const RawOptions& options, OutputFile& output);

}  // namespace dynmsg

#endif  // DYNMSG_FILE_INSPECT_H_
