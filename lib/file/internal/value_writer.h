// Writes the values that a path selects from each record.

#ifndef DYNMSG_FILE_INTERNAL_VALUE_WRITER_H_
#define DYNMSG_FILE_INTERNAL_VALUE_WRITER_H_

#include <atomic>
#include <string>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/file/file_ref.h"
#include "dynmsg/file/internal/typed_input.h"
#include "dynmsg/file/output_file.h"
#include "dynmsg/file/query.h"
#include "dynmsg/file/reader.h"
#include "dynmsg/format/print.h"
#include "dynmsg/format/value_text.h"
#include "dynmsg/path/match.h"
#include "dynmsg/path/path.h"
#include "dynmsg/source/view.h"

namespace dynmsg::internal {

// Each thread needs its own.
class ValueWriter {
 public:
  // What the writers of one input share.
  struct Context {
    // Fails if the options conflict with the encoding, or if plain values would
    // replace an input.
    absl::Status Check() const;

    // Whether the output is a text-format file of one message, and not lines.
    bool IsTextFile() const;
    bool HoldsOneValue() const;

    TypedInput& input;
    const Path& path;
    const QueryOptions& options;
    FileEncoding encoding;
    bool has_messages;  // The values may be messages, and have no path or NUL.
    bool names_file;
    OutputFile& output;
    std::atomic<bool>& has_match;
  };

  explicit ValueWriter(const Context& context);

  absl::Status operator()(const DecodedRecord& record, Sink sink);

 private:
  absl::Status WriteMatch(const DecodedRecord& record, const Match& match,
                          Sink sink);
  absl::Status WriteLine(const DecodedRecord& record, const Match& match,
                         Sink sink);
  absl::Status WriteTextFile(const DecodedRecord& record, const Match& match,
                             Sink sink);
  absl::Status WriteAsRecord(const ValueView& value, Sink sink);
  template <typename Out>
  absl::Status PrintValue(const ValueView& value, Out& out) const;
  absl::Status FlushBuffer(Sink sink);

  const Context& context_;
  bool writes_lines_;
  bool is_text_file_;
  AppendValueOptions text_;
  JsonOptions json_;
  std::string buffer_;
  SelectionReport report_;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_FILE_INTERNAL_VALUE_WRITER_H_
