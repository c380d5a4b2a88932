#include "dynmsg/schema/internal/well_known.h"

#include <vector>

#include "absl/algorithm/container.h"
#include "google/protobuf/any.pb.h"
#include "google/protobuf/api.pb.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/descriptor.pb.h"
#include "google/protobuf/duration.pb.h"
#include "google/protobuf/empty.pb.h"
#include "google/protobuf/field_mask.pb.h"
#include "google/protobuf/source_context.pb.h"
#include "google/protobuf/struct.pb.h"
#include "google/protobuf/timestamp.pb.h"
#include "google/protobuf/type.pb.h"
#include "google/protobuf/wrappers.pb.h"

namespace dynmsg::internal {
namespace {

namespace pb = google::protobuf;

bool HaveSameDeclaration(const pb::FieldDescriptor& a,
                         const pb::FieldDescriptor& b) {
  return a.name() == b.name() && a.type() == b.type() &&
         a.is_repeated() == b.is_repeated() && a.is_map() == b.is_map() &&
         a.is_required() == b.is_required() &&
         (a.real_containing_oneof() == nullptr) ==
             (b.real_containing_oneof() == nullptr) &&
         (a.enum_type() == nullptr ||
          a.enum_type()->full_name() == b.enum_type()->full_name());
}

// `visited` contains the types already being compared, since Struct contains
// itself.
bool HaveSameStructure(const pb::Descriptor& type,
                       const pb::Descriptor& linked_type,
                       std::vector<const pb::Descriptor*>& visited) {
  if (type.full_name() != linked_type.full_name()) return false;
  if (absl::c_linear_search(visited, &type)) return true;
  visited.push_back(&type);
  if (type.field_count() != linked_type.field_count() ||
      type.real_oneof_decl_count() != linked_type.real_oneof_decl_count()) {
    return false;
  }
  for (int i = 0; i < linked_type.field_count(); ++i) {
    const pb::FieldDescriptor& expected = *linked_type.field(i);
    const pb::FieldDescriptor* field =
        type.FindFieldByNumber(expected.number());
    if (field == nullptr || !HaveSameDeclaration(*field, expected)) {
      return false;
    }
    if (expected.message_type() != nullptr &&
        !HaveSameStructure(*field->message_type(), *expected.message_type(),
                           visited)) {
      return false;
    }
  }
  return true;
}

}  // namespace

std::vector<const pb::FileDescriptor*> ListLinkedWellKnownFiles() {
  return {
      pb::Any::descriptor()->file(),
      pb::Duration::descriptor()->file(),
      pb::Empty::descriptor()->file(),
      pb::FieldMask::descriptor()->file(),
      pb::SourceContext::descriptor()->file(),
      pb::Struct::descriptor()->file(),
      pb::Timestamp::descriptor()->file(),
      pb::BoolValue::descriptor()->file(),
      pb::Type::descriptor()->file(),
      pb::Api::descriptor()->file(),
      pb::FileDescriptorSet::descriptor()->file(),
  };
}

pb::Descriptor::WellKnownType GetVerifiedWellKnownType(
    const pb::Descriptor& type) {
  constexpr auto kNone = pb::Descriptor::WELLKNOWNTYPE_UNSPECIFIED;
  if (type.well_known_type() == kNone) return kNone;
  const pb::Descriptor* linked_type =
      pb::DescriptorPool::generated_pool()->FindMessageTypeByName(
          type.full_name());
  std::vector<const pb::Descriptor*> visited;
  return linked_type != nullptr &&
                 HaveSameStructure(type, *linked_type, visited)
             ? type.well_known_type()
             : kNone;
}

}  // namespace dynmsg::internal
