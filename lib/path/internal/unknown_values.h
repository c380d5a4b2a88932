// Converts the unknown records of one message to the values that `#5`,
// `#5:type` or `#*` selects.

#ifndef DYNMSG_PATH_INTERNAL_UNKNOWN_VALUES_H_
#define DYNMSG_PATH_INTERNAL_UNKNOWN_VALUES_H_

#include <cstddef>
#include <cstdint>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/source.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/source/internal/wire_source.h"
#include "dynmsg/wire/internal/record.h"

namespace dynmsg::internal {

// Valid during the call that receives it.
struct UnknownValue {
  // A path with this field and index selects the value.
  const FieldInfo* field;
  size_t index;
  WireType wire_type;
  // A payload is given both as bytes and as a message.
  FieldValue<WireNode> field_value;
};

class UnknownValueReader {
 public:
  using OnValue = absl::FunctionRef<bool(const UnknownValue&)>;

  // `selected_field` has number 0 for all numbers, and presence if it has a
  // type.
  UnknownValueReader(const FieldInfo& selected_field, WireSource& source,
                     OnValue on_value)
      : selected_field_(selected_field), source_(source), on_value_(on_value) {}

  // Visits the selected values in `record`. The result is as in source.h.
  bool VisitRecord(const Record& record);

 private:
  bool VisitRecordOfAnyNumber(const Record& record);

  const FieldInfo& selected_field_;
  WireSource& source_;
  OnValue on_value_;
  size_t count_ = 0;
  absl::flat_hash_map<uint32_t, size_t> count_by_tag_;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_PATH_INTERNAL_UNKNOWN_VALUES_H_
