// Splits new values into the fields that text format writes for them.

#ifndef DYNMSG_EDIT_INTERNAL_TEXT_TEXT_VALUES_H_
#define DYNMSG_EDIT_INTERNAL_TEXT_TEXT_VALUES_H_

#include <cstdint>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {

// Values of one field, as in PlanValue. An expanded Any is represented as its
// `value` field with `payload` set and the type URL as the only key.
struct FieldValues {
  const FieldInfo* field = nullptr;
  absl::InlinedVector<Scalar, 1> items = {};
  absl::InlinedVector<Scalar, 1> keys = {};
  const MessageLayout* payload = nullptr;
};

// Owns the bytes that Scalars point to.
class ByteStore {
 public:
  Scalar StoreBytes(std::string bytes) {
    return {.bytes = strings_.emplace_back(std::move(bytes))};
  }

 private:
  std::deque<std::string> strings_;
};

// Returns the fields encoded in `bytes`, sorted by number. The values point
// into `bytes` or `store`.
//   InvalidArgument: `bytes` contains an unknown field.
absl::StatusOr<std::vector<FieldValues>> SplitFields(
    const MessageLayout& layout, absl::string_view bytes, ByteStore& store);

// Converts the `fields` of an Any at nesting depth `depth` to the expanded
// form, if text format can represent its payload. Does nothing for other types.
void ExpandAny(const MessageLayout& layout, int depth,
               std::vector<FieldValues>& fields);

// The error for writing an unknown field as text.
absl::Status UnknownFieldInTextError(const MessageLayout& layout,
                                     uint32_t number);

}  // namespace dynmsg::internal

#endif  // DYNMSG_EDIT_INTERNAL_TEXT_TEXT_VALUES_H_
