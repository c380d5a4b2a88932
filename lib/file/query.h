// Reads any number of files into one output: whole messages, or the values that
// a path selects.
//
//   absl::Status status = ConvertFiles({"orders.jsonl"}, order_type,
//   "orders.tfrecord.gz");
//
// Unless the result is OK, no file is created or replaced. A descriptor has the
// output of the records before an error. An input that the target replaces is
// validated in full. The first input decides the output's encoding.

#ifndef DYNMSG_FILE_QUERY_H_
#define DYNMSG_FILE_QUERY_H_

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/file/file_ref.h"
#include "dynmsg/file/reader.h"
#include "dynmsg/file/type_resolver.h"
#include "dynmsg/file/writer.h"
#include "dynmsg/format/value_text.h"

namespace dynmsg {

struct QueryOptions {
  ReaderOptions reader = {};
  WriterOptions writer = {};

  // For QueryFiles.
  bool with_paths = false;  // Writes "PATH = VALUE".
  bool null_terminated =
      false;  // Ends each value with NUL, and refuses one that has a NUL.
  BytesStyle bytes = BytesStyle::kEscaped;
};

// Writes each selected message.
//   kNoMatch: the filter selects none, or the output needs exactly one and
//   there is none. kLossyConversion: the output cannot represent something.
absl::Status ConvertFiles(absl::Span<const FileSource> sources,
                          const TypeResolver& types, const FileTarget& target,
                          const QueryOptions& options = {});

// Writes each value that `path` selects: in text or JSON as a line, and in
// binary as its own bytes. A message that goes to a text-format file is written
// as ConvertFiles writes it. A path that starts with a field number needs no
// type.
//   kNoMatch: there is no value.
absl::Status QueryFiles(absl::string_view path,
                        absl::Span<const FileSource> sources,
                        const TypeResolver& types, const FileTarget& target,
                        const QueryOptions& options = {});

}  // namespace dynmsg

#endif  // DYNMSG_FILE_QUERY_H_
