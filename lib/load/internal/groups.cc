#include "dynmsg/load/internal/groups.h"

#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/status.h"
#include "google/protobuf/descriptor.pb.h"
#include "google/protobuf/repeated_ptr_field.h"

namespace dynmsg::internal {
namespace {

using google::protobuf::DescriptorProto;
using google::protobuf::FieldDescriptorProto;
using google::protobuf::RepeatedPtrField;

// `scope` starts and ends with a dot. `types` are those declared in it.
absl::Status CheckGroupFields(
    absl::string_view scope,
    const RepeatedPtrField<FieldDescriptorProto>& fields,
    const RepeatedPtrField<DescriptorProto>& types) {
  absl::flat_hash_set<absl::string_view> type_names;
  for (const FieldDescriptorProto& field : fields) {
    if (field.type() != FieldDescriptorProto::TYPE_GROUP) continue;
    if (type_names.empty()) {
      for (const DescriptorProto& type : types) type_names.insert(type.name());
    }
    const absl::string_view name = absl::StripPrefix(field.type_name(), scope);
    if (!type_names.contains(name) ||
        absl::AsciiStrToLower(name) != field.name()) {
      return absl::FailedPreconditionError(absl::StrCat(
          "the group ",
          QuoteForError(absl::StrCat(scope.substr(1), field.name())),
          " does not have a type of its own name, declared in the same scope"));
    }
  }
  return absl::OkStatus();
}

absl::Status CheckGroupsInTypes(
    absl::string_view scope, const RepeatedPtrField<DescriptorProto>& types) {
  for (const DescriptorProto& type : types) {
    const std::string nested_scope = absl::StrCat(scope, type.name(), ".");
    const auto& nested = type.nested_type();
    ABSL_RETURN_IF_ERROR(CheckGroupFields(nested_scope, type.field(), nested));
    ABSL_RETURN_IF_ERROR(
        CheckGroupFields(nested_scope, type.extension(), nested));
    ABSL_RETURN_IF_ERROR(CheckGroupsInTypes(nested_scope, nested));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckGroups(const google::protobuf::FileDescriptorProto& file) {
  if (file.edition() >= google::protobuf::EDITION_2023) return absl::OkStatus();
  const std::string scope =
      file.package().empty() ? "." : absl::StrCat(".", file.package(), ".");
  ABSL_RETURN_IF_ERROR(
      CheckGroupFields(scope, file.extension(), file.message_type()));
  return CheckGroupsInTypes(scope, file.message_type());
}

}  // namespace dynmsg::internal
