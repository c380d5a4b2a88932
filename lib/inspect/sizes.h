// Computes the serialized size of binary messages by field path.
//
//   SizeProfile profile(model_type);
//   absl::Status status = profile.Add(bytes);
//   std::string table = FormatSizeTable(profile.GetRows({.top = 20}));

#ifndef DYNMSG_INSPECT_SIZES_H_
#define DYNMSG_INSPECT_SIZES_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg {

struct SizeRow {
  std::string path;    // Such as `node[*].attr["value"]`; "." for the root.
  int depth = 0;       // The number of ancestor rows.
  uint64_t bytes = 0;  // With tags, lengths and everything nested.
  // The part of `bytes` that is in no child row. The sum over all rows is the
  // size of the input.
  uint64_t own_bytes = 0;
  uint64_t count = 0;  // Values; for ".", messages.
  // The field also occurs within itself, and those values are counted here.
  bool is_recursive = false;
  // The row aggregates the map keys that have no separate row.
  bool aggregates_remaining_keys = false;
};

struct SizeOptions {
  int depth = 0;    // Levels of rows below "."; 0 for all.
  size_t top = 30;  // Maximum number of rows besides "."; 0 for all.
};

// Accumulates the sizes of messages of one type. A map with string keys gets a
// row for each key, an Any one for each payload type, and an unknown field one
// by number; so with google.protobuf.Empty it needs no schema. Not thread-safe.
class SizeProfile {
 public:
  explicit SizeProfile(Type type);
  SizeProfile(SizeProfile&&) noexcept;
  SizeProfile& operator=(SizeProfile&&) noexcept;
  ~SizeProfile();

  // Adds one message. After an error, the unparsed bytes are attributed to the
  // enclosing row.
  //   DataLoss: malformed bytes; names their offset and path.
  //   ResourceExhausted: the size or depth limit is exceeded.
  absl::Status Add(absl::string_view bytes);

  // Adds bytes of the file that are in no message, to a row "(framing)".
  void AddFraming(uint64_t bytes);

  // Returns the rows in preorder from ".", with siblings by descending size.
  std::vector<SizeRow> GetRows(const SizeOptions& options = {}) const;

 private:
  class State;

  std::unique_ptr<State> state_;
};

// Formats a table with a header: bytes, own bytes, share, a bar, count and
// path.
std::string FormatSizeTable(absl::Span<const SizeRow> rows, bool color = false);

}  // namespace dynmsg

#endif  // DYNMSG_INSPECT_SIZES_H_
