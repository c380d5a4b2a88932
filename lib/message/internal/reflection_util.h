// Unchecked reads, writes and traversals of libprotobuf messages. Each message
// is accessed through its own Reflection, so it may be generated or dynamic.

#ifndef DYNMSG_MESSAGE_INTERNAL_REFLECTION_UTIL_H_
#define DYNMSG_MESSAGE_INTERNAL_REFLECTION_UTIL_H_

#include <cstdint>
#include <string>
#include <utility>

#include "absl/base/attributes.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "dynmsg/message/accessors.h"
#include "dynmsg/message/internal/private_access.h"
#include "dynmsg/message/value.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/position.h"
#include "dynmsg/source/internal/reflection_source.h"
#include "dynmsg/source/internal/source.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/message.h"

namespace dynmsg::internal {

using google::protobuf::Reflection;
using ProtoFieldValue = FieldValue<const Proto*>;
using ProtoFieldValueVisitor = absl::FunctionRef<void(const ProtoFieldValue&)>;

// Sentinel indexes: a singular field, and an element appended to a list.
inline constexpr int kSingular = -1;
inline constexpr int kAppend = -2;

// Visits the element at `index`, or a singular field's value or default.
void VisitValue(const Proto& proto, const FieldInfo& field, int index,
                ProtoFieldValueVisitor visit);

// Visits a singular field's value or default, or each element of a list.
void VisitValues(const Proto& proto, const FieldInfo& field,
                 ProtoFieldValueVisitor visit);

// Visits the present fields in number order. The key and value of a map entry
// are always visited.
void VisitFields(const MessageLayout& layout, const Proto& proto,
                 absl::FunctionRef<void(const FieldInfo&)> visit);

// Visits the direct submessages of `proto`, including map entries, until
// `visit` returns false. Returns false if it stopped early.
bool VisitChildren(
    const MessageLayout& layout, const Proto& proto,
    absl::FunctionRef<bool(const FieldInfo&, const Proto&)> visit);

// Like GetDepthIncrement, but for a map with message values it counts both the
// entry and the value.
inline int GetValueNestingLevels(const FieldInfo& field) {
  return field.is_map && field.map_value().is_message()
             ? 2
             : GetDepthIncrement(field);
}

// Whether at most `levels` levels of messages and groups are nested in `proto`.
bool IsWithinDepth(const MessageLayout& layout, const Proto& proto, int levels);

// Succeeds if `proto`, which dynmsg did not create, is within the depth limit
// and has valid UTF-8 in the fields that require it.
absl::Status ValidateExternalMessage(const MessageLayout& layout,
                                     const Proto& proto);

// Writes a scalar: `text` for strings and bytes, otherwise `bits`, encoded as
// in Scalar.
ABSL_ATTRIBUTE_ALWAYS_INLINE inline void WriteScalar(
    const Reflection& reflection, Proto& proto, const FieldInfo& field,
    int index, uint64_t bits, std::string& text) {
  const auto write = [&](const auto& accessors,
                         auto&& value) ABSL_ATTRIBUTE_ALWAYS_INLINE {
    using T = decltype(value);
    if (index == kSingular) {
      (reflection.*accessors.set)(&proto, field.descriptor,
                                  std::forward<T>(value));
    } else if (index == kAppend) {
      (reflection.*accessors.add)(&proto, field.descriptor,
                                  std::forward<T>(value));
    } else {
      (reflection.*accessors.set_repeated)(&proto, field.descriptor, index,
                                           std::forward<T>(value));
    }
  };
  switch (GetValueKind(field.type)) {
    case Value::Kind::kInt32:
      return write(kAccessors<int32_t>, static_cast<int32_t>(bits));
    case Value::Kind::kInt64:
      return write(kAccessors<int64_t>, static_cast<int64_t>(bits));
    case Value::Kind::kUint32:
      return write(kAccessors<uint32_t>, static_cast<uint32_t>(bits));
    case Value::Kind::kUint64:
      return write(kAccessors<uint64_t>, bits);
    case Value::Kind::kFloat:
      return write(kAccessors<float>, Scalar{bits}.as_float());
    case Value::Kind::kDouble:
      return write(kAccessors<double>, Scalar{bits}.as_double());
    case Value::Kind::kBool:
      return write(kAccessors<bool>, bits != 0);
    case Value::Kind::kEnum:
      return write(kEnumAccessors, static_cast<int>(bits));
    default:
      return write(kAccessors<std::string>, std::move(text));
  }
}

}  // namespace dynmsg::internal

#endif  // DYNMSG_MESSAGE_INTERNAL_REFLECTION_UTIL_H_
