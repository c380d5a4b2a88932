#include "dynmsg/message/internal/field_lookup.h"

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/status.h"
#include "dynmsg/base/suggest.h"
#include "dynmsg/message/field_ref.h"
#include "dynmsg/message/internal/private_access.h"
#include "dynmsg/message/message_or_builder.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/internal/required_fields.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg::internal {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::OneofDescriptor;

constexpr size_t kMaxReportedPaths = 20;

absl::string_view DescribeFieldKind(ExpectedFieldKind expected_kind) {
  switch (expected_kind) {
    case ExpectedFieldKind::kAny:
    case ExpectedFieldKind::kSingular:
      break;
    case ExpectedFieldKind::kRepeated:
      return "a list or a map";
    case ExpectedFieldKind::kList:
      return "a list";
    case ExpectedFieldKind::kMap:
      return "a map";
    case ExpectedFieldKind::kAnyMessage:
      return "a field that holds messages";
    case ExpectedFieldKind::kSingularMessage:
      return "a singular message field";
    case ExpectedFieldKind::kMessageList:
      return "a list of messages";
    case ExpectedFieldKind::kMessageMap:
      return "a map with message values";
  }
  return "a singular field";
}

std::string DescribeFieldKind(const FieldInfo& field) {
  if (field.is_map) {
    return absl::StrCat("a map with ",
                        field.map_value().descriptor->type_name(), " values");
  }
  return absl::StrCat(field.repeated ? "a repeated " : "a singular ",
                      field.descriptor->type_name(), " field");
}

// `member` is a field or oneof that is null or does not belong to `type`.
template <typename Member>
absl::Status MakeInvalidMemberError(const Descriptor& type,
                                    const Member* member) {
  const std::string name = EscapeForError(type.full_name());
  if (member == nullptr) {
    return absl::InvalidArgumentError(
        absl::StrCat(name, ": the field or oneof descriptor is null"));
  }
  const bool has_same_type_name =
      member->containing_type()->full_name() == type.full_name();
  return absl::InvalidArgumentError(absl::StrCat(
      EscapeForError(member->full_name()), " is not a member of ", name,
      has_same_type_name ? " in this schema; pass its name instead" : ""));
}

absl::StatusOr<const FieldDescriptor*> ResolveFieldName(
    const MessageOrBuilder& message, absl::string_view name) {
  const Descriptor& type = MessageAccess::layout(message).descriptor();
  if (const auto* field = type.FindFieldByName(name)) return field;
  if (absl::StartsWith(name, "(") && absl::EndsWith(name, ")")) {
    return message.type().FindExtension(name.substr(1, name.size() - 2));
  }
  const auto* extension = type.file()->pool()->FindExtensionByName(name);
  if (extension != nullptr) return extension;
  return message.type().FindField(name);
}

absl::StatusOr<const OneofDescriptor*> FindOneof(const Descriptor& type,
                                                 OneofRef ref) {
  if (!ref.is_name()) {
    const OneofDescriptor* oneof = ref.descriptor();
    if (oneof != nullptr && oneof->containing_type() == &type) return oneof;
    return MakeInvalidMemberError(type, oneof);
  }
  if (const auto* oneof = type.FindOneofByName(ref.name())) return oneof;
  Suggester suggester(ref.name());
  for (int i = 0; i < type.oneof_decl_count(); ++i) {
    suggester.AddCandidate(type.oneof_decl(i)->name());
  }
  return absl::NotFoundError(
      absl::StrCat(EscapeForError(type.full_name()), " has no oneof ",
                   QuoteForError(ref.name()), suggester.FormatHint()));
}

absl::Status MakeIndexError(const FieldInfo& field, int64_t index, int size) {
  return AnnotateWithField(
      field, absl::OutOfRangeError(absl::StrCat(
                 "index ", index, " is out of range for size ", size)));
}

}  // namespace

absl::StatusOr<const FieldInfo*> FindFieldSlow(
    const MessageOrBuilder& message, FieldRef ref,
    ExpectedFieldKind expected_kind) {
  const MessageLayout& layout = MessageAccess::layout(message);
  if (MessageAccess::reflection(message) == nullptr) {
    return layout.GetPrototype().status();
  }
  const FieldDescriptor* descriptor = ref.descriptor();
  if (ref.is_name()) {
    ABSL_ASSIGN_OR_RETURN(descriptor, ResolveFieldName(message, ref.name()));
  }
  const FieldInfo* field =
      FindFieldByDescriptor(message, descriptor, ExpectedFieldKind::kAny);
  if (field == nullptr) {
    return MakeInvalidMemberError(layout.descriptor(), descriptor);
  }
  if (HasFieldKind(*field, expected_kind)) return field;
  return AnnotateWithField(
      *field, absl::InvalidArgumentError(absl::StrCat(
                  "this call is for ", DescribeFieldKind(expected_kind),
                  ", not ", DescribeFieldKind(*field))));
}

absl::StatusOr<const FieldInfo*> FindActiveOneofMember(
    const MessageOrBuilder& message, OneofRef ref) {
  const MessageLayout& layout = MessageAccess::layout(message);
  const auto* reflection = MessageAccess::reflection(message);
  if (reflection == nullptr) return layout.GetPrototype().status();
  ABSL_ASSIGN_OR_RETURN(const OneofDescriptor* oneof,
                        FindOneof(layout.descriptor(), ref));
  return FindFieldByDescriptor(
      message, reflection->GetOneofFieldDescriptor(message.proto(), oneof),
      ExpectedFieldKind::kAny);
}

absl::Status CheckIndex(const FieldInfo& field, int64_t index, int size) {
  if (index >= 0 && index < size) return absl::OkStatus();
  return MakeIndexError(field, index, size);
}

absl::Status CheckInsertIndex(const FieldInfo& field, int64_t index, int size) {
  if (index >= 0 && index <= size) return absl::OkStatus();
  return MakeIndexError(field, index, size);
}

absl::Status AnnotateWithField(const FieldInfo& field,
                               const absl::Status& status) {
  if (status.ok()) return status;
  return AnnotateStatus(EscapeForError(field.descriptor->full_name()), status);
}

absl::Status CheckInitialized(const MessageOrBuilder& message) {
  if (message.IsInitialized()) return absl::OkStatus();
  const std::vector<std::string> paths = message.FindInitializationErrors();
  std::string text = absl::StrCat(
      EscapeForError(message.type().full_name()),
      " is missing required fields: ",
      absl::StrJoin(absl::MakeConstSpan(paths).subspan(0, kMaxReportedPaths),
                    ", ", [](std::string* out, const std::string& path) {
                      out->append(EscapeForError(path));
                    }));
  if (paths.size() > kMaxReportedPaths) {
    absl::StrAppend(&text, " and ", paths.size() - kMaxReportedPaths, " more");
  }
  return MakeMissingRequiredFieldError(paths.front(), text);
}

}  // namespace dynmsg::internal
