// Builder's merge and unknown field methods. libprotobuf's MergeFrom is used
// only for an empty target: it keeps duplicate map keys, and frees oneof
// members that a child builder may reference.

#include <istream>
#include <memory>
#include <optional>
#include <string>

#include "absl/base/no_destructor.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/message/builder.h"
#include "dynmsg/message/field_ref.h"
#include "dynmsg/message/internal/builder_node.h"
#include "dynmsg/message/internal/field_lookup.h"
#include "dynmsg/message/internal/parse.h"
#include "dynmsg/message/internal/private_access.h"
#include "dynmsg/message/internal/reflection_util.h"
#include "dynmsg/message/internal/value_converter.h"
#include "dynmsg/message/message.h"
#include "dynmsg/message/value.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/view.h"
#include "dynmsg/wire/internal/record.h"
#include "google/protobuf/arena.h"
#include "google/protobuf/unknown_field_set.h"

namespace dynmsg {
namespace internal {
namespace {

using google::protobuf::UnknownFieldSet;

UnknownFieldSet& GetMutableUnknownFields(BuilderNode& node) {
  Proto& proto = node.GetMutableProto();
  return *proto.GetReflection()->MutableUnknownFields(&proto);
}

void AppendUnknownFields(BuilderNode& node, const Proto& source) {
  const UnknownFieldSet& fields =
      source.GetReflection()->GetUnknownFields(source);
  if (!fields.empty()) GetMutableUnknownFields(node).MergeFrom(fields);
}

// Calls `edit` with the node of the singular message `field`.
template <typename Callback>
void EditChild(BuilderNode& node, const FieldInfo& field,
               const Callback& edit) {
  BuilderNode& child = node.GetOrCreateChild(field, kSingular);
  child.Pin();
  edit(child);
  child.Unpin();
}

// `source` must not alias any message in the tree of `node`.
void MergeIntoNode(BuilderNode& node, const Proto& source) {
  if (node.IsEmptyAndUntracked()) {
    return node.GetMutableProto().MergeFrom(source);
  }
  VisitFields(node.layout(), source, [&](const FieldInfo& field) {
    VisitValues(source, field, [&](const ProtoFieldValue& field_value) {
      if (field.is_map) {
        node.PutMapEntry(field, *field_value.message);
      } else if (field.is_message() && !field.repeated) {
        EditChild(node, field, [&](BuilderNode& child) {
          MergeIntoNode(child, *field_value.message);
        });
      } else {
        node.StoreValue(field, field.repeated ? kAppend : kSingular,
                        field_value);
      }
    });
  });
  AppendUnknownFields(node, source);
}

// Applies to `node` the effects of the valid `bytes` that are lost by parsing
// them separately: an explicit zero overwrites, and each oneof member clears
// the other members.
void ClearOverwrittenFields(BuilderNode& node, absl::string_view bytes,
                            const ParseOptions& options) {
  const Proto& proto = node.proto();
  ForEachRecord(bytes, [&](const Record& record) {
    const FieldInfo* field = node.layout().FindField(record.number());
    if (field == nullptr || field->repeated || record.tag != field->tag ||
        !field->AcceptsValue(record.raw) ||
        (field->descriptor->is_extension() && !options.extensions)) {
      return;
    }
    node.ClearOtherOneofMembers(*field);
    if (!field->has_presence) node.ClearField(*field);
    if (field->is_message() &&
        proto.GetReflection()->HasField(proto, field->descriptor)) {
      EditChild(node, *field, [&](BuilderNode& child) {
        ClearOverwrittenFields(child, record.payload, options);
      });
    }
  });
}

// Parses `bytes` as the unknown fields of an empty message, and checks the
// depth and size limits of `node`.
absl::StatusOr<std::unique_ptr<Proto>> ParseUnknownFields(
    BuilderNode& node, absl::string_view bytes) {
  static const absl::NoDestructor<Type> kEmptyType(
      *Schema::WellKnown({.max_depth = kHighestMaxDepth})
           .FindType("google.protobuf.Empty"));
  const MessageLayout& empty_layout = kEmptyType->layout();
  std::unique_ptr<Proto> parsed((*empty_layout.GetPrototype())->New());
  ABSL_RETURN_IF_ERROR(
      ParseBinaryInto(empty_layout, bytes, {}, /*depth=*/0, *parsed));
  const int max_depth = node.layout().max_depth();
  if (!IsWithinDepth(empty_layout, *parsed, max_depth - node.depth())) {
    return MakeDepthLimitError(max_depth);
  }
  ABSL_RETURN_IF_ERROR(node.ReserveBytes(bytes.size()));
  return parsed;
}

}  // namespace
}  // namespace internal

using internal::BuilderNode;
using internal::Proto;

absl::Status Builder::MergeFrom(const Message& source) {
  ABSL_RETURN_IF_ERROR(layout_->GetPrototype().status());
  internal::ValueConverter converter(node().depth());
  Value converted = source;
  ABSL_RETURN_IF_ERROR(
      converter.ConvertMessageValue(*layout_, converted, /*levels=*/0));
  ABSL_RETURN_IF_ERROR(node_->ReserveBytes(converter.bytes()));
  internal::MergeIntoNode(*node_, converted.message()->proto());
  return absl::OkStatus();
}

absl::Status Builder::MergeFrom(const MessageView& source) {
  ABSL_ASSIGN_OR_RETURN(const Message copy, Message::CopyOf(source));
  return MergeFrom(copy);
}

absl::Status Builder::MergeField(FieldRef field, Value value) {
  ABSL_ASSIGN_OR_RETURN(
      const internal::FieldInfo* info,
      internal::FindField(*this, field,
                          internal::ExpectedFieldKind::kSingularMessage));
  internal::ValueConverter converter(node().depth());
  ABSL_RETURN_IF_ERROR(converter.ConvertValue(*info, value));
  ABSL_RETURN_IF_ERROR(node_->ReserveBytes(converter.bytes()));
  internal::EditChild(*node_, *info, [&](BuilderNode& child) {
    internal::MergeIntoNode(child, value.message()->proto());
  });
  return absl::OkStatus();
}

absl::Status Builder::MergeFrom(absl::string_view bytes,
                                const ParseOptions& options) {
  ABSL_ASSIGN_OR_RETURN(const Proto* prototype, layout_->GetPrototype());
  ABSL_RETURN_IF_ERROR(node().ReserveBytes(bytes.size()));
  const int depth = node_->depth();
  // A generated class would not parse by this schema's rules.
  if (!node_->is_external() && node_->IsEmptyAndUntracked()) {
    return internal::ParseBinaryInto(*layout_, bytes, options, depth,
                                     node_->GetMutableProto());
  }
  google::protobuf::Arena arena;
  Proto& parsed = *prototype->New(&arena);
  ABSL_RETURN_IF_ERROR(
      internal::ParseBinaryInto(*layout_, bytes, options, depth, parsed));
  // Copies `bytes`, which may alias a field that they overwrite.
  internal::ClearOverwrittenFields(*node_, std::string(bytes), options);
  internal::MergeIntoNode(*node_, parsed);
  return absl::OkStatus();
}

absl::Status Builder::MergeFrom(std::istream& in, const ParseOptions& options) {
  ABSL_ASSIGN_OR_RETURN(const std::string bytes, internal::ReadToEnd(in));
  return MergeFrom(bytes, options);
}

absl::StatusOr<bool> Builder::MergeDelimitedFrom(std::istream& in,
                                                 const ParseOptions& options) {
  ABSL_ASSIGN_OR_RETURN(const std::optional<std::string> bytes,
                        internal::ReadDelimitedRecord(in));
  if (!bytes.has_value()) return false;
  ABSL_RETURN_IF_ERROR(MergeFrom(*bytes, options));
  return true;
}

absl::Status Builder::SetUnknownFields(absl::string_view bytes) {
  ABSL_RETURN_IF_ERROR(layout_->GetPrototype().status());
  ABSL_ASSIGN_OR_RETURN(const auto parsed,
                        internal::ParseUnknownFields(node(), bytes));
  ClearUnknownFields();
  internal::AppendUnknownFields(*node_, *parsed);
  return absl::OkStatus();
}

absl::Status Builder::MergeUnknownFields(absl::string_view bytes) {
  ABSL_RETURN_IF_ERROR(layout_->GetPrototype().status());
  ABSL_ASSIGN_OR_RETURN(const auto parsed,
                        internal::ParseUnknownFields(node(), bytes));
  internal::AppendUnknownFields(*node_, *parsed);
  return absl::OkStatus();
}

void Builder::ClearUnknownFields() {
  if (node_ != nullptr) internal::GetMutableUnknownFields(*node_).Clear();
}

void Builder::ClearUnknownField(int number) {
  if (node_ != nullptr) {
    internal::GetMutableUnknownFields(*node_).DeleteByNumber(number);
  }
}

}  // namespace dynmsg
