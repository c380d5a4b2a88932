// Compares two messages, or two streams of messages, and reports the
// differences by field path.
//
//   Differ differ = *Differ::Create(order_type, {.keys = {"sku"}});
//   absl::StatusOr<bool> differs =
//       differ.Compare(before, after, [&](const Difference& difference) {
//         return WriteDifference(difference, {}, sink);
//       });
//
// Compares parsed values, so field order, map entry order and packing are
// ignored. Unknown fields and Any payloads are compared. Floats are compared
// bitwise. Submessages with identical bytes are not parsed, so malformed data
// within them is not reported.

#ifndef DYNMSG_INSPECT_DIFF_H_
#define DYNMSG_INSPECT_DIFF_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/view.h"

namespace dynmsg {

namespace internal {
struct DiffRules;
}  // namespace internal

struct DiffOptions {
  // Field names. Elements of a list, or records, whose type has some of these
  // as singular fields are matched by those fields' values, in any order.
  // Duplicate keys are paired in input order.
  std::vector<std::string> keys = {};

  // Paths whose values, in either input, are excluded from the comparison.
  std::vector<std::string> ignore = {};

  // Floats and doubles that differ by no more than this are equal, as are any
  // two NaNs if it is above zero.
  double tolerance = 0;
};

// One message of a stream, in binary.
struct DiffRecord {
  absl::string_view bytes;
  uint64_t number = 0;  // 1-based. With 0 and no key, output omits it.
  std::optional<absl::string_view> key = std::nullopt;
};

// Valid during the callback that receives it.
struct Difference {
  // A value and its location in one of the two inputs.
  struct LocatedValue {
    ValueView value;
    std::string path;  // Selects `value`; "." for a whole message.
    const DiffRecord* record = nullptr;  // Null outside streams.
  };

  // An added value has no `before`, and a removed one no `after`.
  std::optional<LocatedValue> before;
  std::optional<LocatedValue> after;
};

// Immutable, cheap to copy and thread-safe.
class Differ {
 public:
  // An error stops the comparison, which returns it.
  using OnDifference = absl::FunctionRef<absl::Status(const Difference&)>;

  // Returns the next record, valid until the next call, or nullopt at the end.
  using RecordCallback =
      absl::FunctionRef<absl::StatusOr<std::optional<DiffRecord>>()>;

  // Fails as Path::Compile does for a path to ignore, or with:
  //   NotFound: a key that no element type has; suggests a similar name.
  //   InvalidArgument: a tolerance that is negative or not a number.
  static absl::StatusOr<Differ> Create(const Type& type,
                                       const DiffOptions& options = {});

  // Reports each difference, in field number order, and returns whether there
  // is any.
  //   InvalidArgument: a message of another type.
  //   DataLoss: malformed data; names the "first input" or "second input" and
  //     the location.
  //   ResourceExhausted: the size or depth limit is exceeded.
  absl::StatusOr<bool> Compare(const MessageView& before,
                               const MessageView& after,
                               OnDifference on_difference) const;

  // Like Compare, for two records that are known to correspond.
  absl::StatusOr<bool> CompareRecords(const DiffRecord& before,
                                      const DiffRecord& after,
                                      OnDifference on_difference) const;

  // Like Compare, for two streams. Errors also carry the record index. Records
  // are paired by the first of these that applies:
  //   - DiffRecord::key, which must ascend in both streams.
  //   - DiffOptions::keys, in any order and in linear time. A record is held in
  //     memory until the matching record is read. Added and removed records are
  //     reported once the stream that lacks them has ended.
  //   - Alignment, as for list elements, within a look-ahead of
  //     kDiffWindowRecords or kDiffWindowBytes.
  absl::StatusOr<bool> CompareStreams(RecordCallback before,
                                      RecordCallback after,
                                      OnDifference on_difference) const;

 private:
  explicit Differ(std::shared_ptr<const internal::DiffRules> rules)
      : rules_(std::move(rules)) {}

  std::shared_ptr<const internal::DiffRules> rules_;
};

struct DiffStyle {
  bool color = false;

  // A longer value is truncated with "...", around the change in a string.
  // 0 disables truncation.
  size_t max_value_bytes = 400;
};

// Writes one line, with all data escaped. The path is that in the second input,
// unless the value was removed:
//
//   ~ items[1].quantity: 1 -> 3
//   + items[3]: { sku: "spoon" }
//   - record 7: labels["region"]: "eu"
absl::Status WriteDifference(const Difference& difference,
                             const DiffStyle& style, Sink sink);

}  // namespace dynmsg

#endif  // DYNMSG_INSPECT_DIFF_H_
