// The Source for message objects, read through reflection; source.h has the
// contract. A message's descriptor must be that of the layout which it is read
// with.

#ifndef DYNMSG_SOURCE_INTERNAL_REFLECTION_SOURCE_H_
#define DYNMSG_SOURCE_INTERNAL_REFLECTION_SOURCE_H_

#include <cstddef>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/source.h"
#include "dynmsg/wire/internal/record.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/message.h"

namespace dynmsg::internal {

class ReflectionSource {
 public:
  using Node = const google::protobuf::Message*;
  using OnValue = absl::FunctionRef<bool(const FieldValue<Node>&)>;
  using OnRecord = absl::FunctionRef<bool(const Record&)>;

  static bool VisitSingular(Node node, const FieldInfo& field,
                            OnValue on_value);
  static bool VisitElements(Node node, const FieldInfo& field,
                            OnValue on_value);
  static bool VisitEntries(
      Node node, const FieldInfo& field,
      absl::FunctionRef<bool(const Scalar&, const FieldValue<Node>&)> on_entry);
  static bool VisitEntry(Node node, const FieldInfo& field, const Scalar& key,
                         OnValue on_value);
  static bool CountElements(Node node, const FieldInfo& field, size_t& count);
  static bool FindActiveMember(Node node, const MessageLayout& layout,
                               int oneof, const FieldInfo*& member);
  static bool ComputePresenceMask(Node /*node*/,
                                  const MessageLayout& /*layout*/,
                                  uint64_t& presence_mask) {
    presence_mask = ~uint64_t{0};  // HasField is as fast as the mask.
    return true;
  }
  static bool VisitFields(
      Node node, const MessageLayout& layout,
      absl::FunctionRef<bool(const FieldInfo&, Node)> on_field,
      OnRecord on_record);
  static bool VisitUnknownFields(Node node, const MessageLayout& layout,
                                 OnRecord on_record);
  static absl::Status status() { return absl::OkStatus(); }

  // Visits one element of a list in constant time. `index` must be in range.
  static bool VisitElement(Node node, const FieldInfo& field, size_t index,
                           OnValue on_value);
};

static_assert(Source<ReflectionSource>);

}  // namespace dynmsg::internal

#endif  // DYNMSG_SOURCE_INTERNAL_REFLECTION_SOURCE_H_
