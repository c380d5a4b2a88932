// Builder's lifetime, snapshots and child builders. The other methods are in
// internal/builder_edits.cc and internal/builder_merges.cc.

#include "dynmsg/message/builder.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/message/field_ref.h"
#include "dynmsg/message/internal/adopt_proto.h"
#include "dynmsg/message/internal/builder_node.h"
#include "dynmsg/message/internal/field_lookup.h"
#include "dynmsg/message/internal/private_access.h"
#include "dynmsg/message/internal/reflection_util.h"
#include "dynmsg/message/internal/value_converter.h"
#include "dynmsg/message/message.h"
#include "dynmsg/message/value.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/view.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg {
namespace {

using internal::BuilderNode;
using internal::ExpectedFieldKind;
using internal::FieldInfo;
using internal::FindField;
using internal::kMaxRecordOverheadBytes;
using internal::MessageLayout;
using internal::Proto;

// Returns a copy of `submessage`, which is the message of `node` or a
// descendant of it.
std::unique_ptr<Proto> CopySubmessage(const BuilderNode& node,
                                      const MessageLayout& layout,
                                      const Proto& submessage) {
  // A wrapped message may be generated, or from a short-lived factory.
  const Proto* prototype = node.is_external()
                               ? layout.GetPrototype().value_or(&submessage)
                               : &submessage;
  std::unique_ptr<Proto> copy(prototype->New());
  copy->MergeFrom(submessage);
  if (node.is_external()) internal::ResolveDuplicateKeys(layout, *copy);
  return copy;
}

// Checks the depth limit for a child of `node` in `field`, and reserves
// `bytes`.
absl::Status ReserveChild(BuilderNode& node, const FieldInfo& field,
                          size_t bytes = kMaxRecordOverheadBytes) {
  const int max_depth = node.layout().max_depth();
  if (node.depth() + internal::GetValueNestingLevels(field) > max_depth) {
    return internal::AnnotateWithField(field, MakeDepthLimitError(max_depth));
  }
  return node.ReserveBytes(bytes);
}

}  // namespace

Builder::Builder(const Type& type)
    : MessageOrBuilder(type.layout()), schema_(type.schema()) {}

Builder::Builder(Schema schema, BuilderNode& node)
    : MessageOrBuilder(node.layout(), node.proto()),
      schema_(std::move(schema)),
      node_(&node) {
  node.Pin();
}

absl::StatusOr<Builder> Builder::Wrap(const Type& type, Proto* proto) {
  if (proto == nullptr) {
    return absl::InvalidArgumentError("the message to wrap is null");
  }
  ABSL_RETURN_IF_ERROR(MessageView::FromProto(type, *proto).status());
  ABSL_RETURN_IF_ERROR(type.layout().GetPrototype().status());
  return Builder(type.schema(),
                 BuilderNode::CreateBorrowingRoot(type.layout(), *proto));
}

// NOLINTBEGIN(performance-move-constructor-init): `other` keeps its type.
Builder::Builder(Builder&& other) noexcept
    : MessageOrBuilder(other),
      schema_(other.schema_),
      node_(other.TakeNode()) {}
// NOLINTEND(performance-move-constructor-init)

Builder& Builder::operator=(Builder&& other) noexcept {
  // The old content is destroyed with `temporary`, before the schema that it
  // needs.
  Builder temporary(std::move(other));
  std::swap(layout_, temporary.layout_);
  std::swap(proto_, temporary.proto_);
  std::swap(descriptor_, temporary.descriptor_);
  std::swap(reflection_, temporary.reflection_);
  std::swap(schema_, temporary.schema_);
  std::swap(node_, temporary.node_);
  std::swap(reserved_bytes_, temporary.reserved_bytes_);
  return *this;
}

Builder::~Builder() {
  if (node_ == nullptr) return;
  node_->ReleaseReservedBytes(reserved_bytes_);
  node_->Unpin();
}

bool Builder::RefillReservedBytes() {
  constexpr size_t kReservationBytes = 4096;
  if (node().is_inside_map() || !node_->TryReserveBytes(kReservationBytes)) {
    return false;
  }
  reserved_bytes_ += kReservationBytes;
  return true;
}

BuilderNode* Builder::TakeNode() {
  if (node_ == nullptr) return nullptr;
  node_->ReleaseReservedBytes(std::exchange(reserved_bytes_, 0));
  proto_ = *layout_->GetPrototype();
  reflection_ = proto_->GetReflection();
  return std::exchange(node_, nullptr);
}

BuilderNode& Builder::MakeNode() {
  node_ = &BuilderNode::CreateOwningRoot(*layout_,
                                         std::unique_ptr<Proto>(proto_->New()));
  node_->Pin();
  proto_ = &node_->proto();
  return *node_;
}

Message Builder::MakeSnapshot(const MessageLayout& layout,
                              const Proto& submessage) const {
  if (node_ == nullptr) return Message(Type(layout));
  return internal::AdoptMessage(Type(layout),
                                CopySubmessage(*node_, layout, submessage));
}

const Proto* Builder::FindMapEntry(const FieldInfo& map,
                                   const internal::Scalar& key) const {
  return node_ == nullptr ? nullptr : node_->FindMapEntry(map, key);
}

absl::Status Builder::ValidateContent() const {
  if (node_ == nullptr || !node_->is_external()) {
    return MessageOrBuilder::ValidateContent();
  }
  return internal::ValidateExternalMessage(*layout_, *proto_);
}

bool Builder::IsRedacted() const {
  return node_ != nullptr && node_->is_redacted();
}

Builder Builder::Clone() const {
  if (node_ == nullptr) return Builder(type());
  return internal::AdoptBuilder(type(),
                                CopySubmessage(*node_, *layout_, *proto_));
}

Message Builder::BuildPartial() const& {
  return MakeSnapshot(*layout_, *proto_);
}

Message Builder::BuildPartial() && {
  std::unique_ptr<Proto> content =
      node_ == nullptr ? nullptr : node_->ReleaseIfUnique();
  if (content == nullptr) return BuildPartial();
  TakeNode()->Unpin();
  return internal::AdoptMessage(type(), std::move(content));
}

absl::StatusOr<Message> Builder::Build() const& {
  ABSL_RETURN_IF_ERROR(ValidateContent());
  ABSL_RETURN_IF_ERROR(internal::CheckInitialized(*this));
  return BuildPartial();
}

absl::StatusOr<Message> Builder::Build() && {
  ABSL_RETURN_IF_ERROR(ValidateContent());
  ABSL_RETURN_IF_ERROR(internal::CheckInitialized(*this));
  return std::move(*this).BuildPartial();
}

absl::StatusOr<Builder> Builder::GetFieldBuilder(FieldRef field) {
  ABSL_ASSIGN_OR_RETURN(
      const FieldInfo* info,
      FindField(*this, field, ExpectedFieldKind::kSingularMessage));
  ABSL_RETURN_IF_ERROR(ReserveChild(node(), *info));
  return Builder(schema_, node_->GetOrCreateChild(*info, internal::kSingular));
}

absl::StatusOr<Builder> Builder::GetRepeatedFieldBuilder(FieldRef field,
                                                         int64_t index) {
  ABSL_ASSIGN_OR_RETURN(
      const FieldInfo* info,
      FindField(*this, field, ExpectedFieldKind::kMessageList));
  ABSL_RETURN_IF_ERROR(internal::CheckIndex(
      *info, index, internal::GetElementCount(*this, *info)));
  ABSL_RETURN_IF_ERROR(ReserveChild(node(), *info, /*bytes=*/0));
  return Builder(schema_,
                 node_->GetOrCreateChild(*info, static_cast<int>(index)));
}

absl::StatusOr<std::vector<Builder>> Builder::GetRepeatedFieldBuilders(
    FieldRef field) {
  ABSL_ASSIGN_OR_RETURN(
      const FieldInfo* info,
      FindField(*this, field, ExpectedFieldKind::kMessageList));
  const int size = internal::GetElementCount(*this, *info);
  std::vector<Builder> children;
  children.reserve(static_cast<size_t>(size));
  for (int i = 0; i < size; ++i) {
    ABSL_ASSIGN_OR_RETURN(Builder child,
                          GetRepeatedFieldBuilder(info->descriptor, i));
    children.push_back(std::move(child));
  }
  return children;
}

absl::StatusOr<Builder> Builder::AddRepeatedFieldBuilder(FieldRef field) {
  ABSL_ASSIGN_OR_RETURN(
      const FieldInfo* info,
      FindField(*this, field, ExpectedFieldKind::kMessageList));
  ABSL_RETURN_IF_ERROR(ReserveChild(node(), *info));
  return Builder(schema_, node_->GetOrCreateChild(*info, internal::kAppend));
}

absl::StatusOr<Builder> Builder::InsertRepeatedFieldBuilder(FieldRef field,
                                                            int64_t index) {
  ABSL_ASSIGN_OR_RETURN(
      const FieldInfo* info,
      FindField(*this, field, ExpectedFieldKind::kMessageList));
  ABSL_RETURN_IF_ERROR(internal::CheckInsertIndex(
      *info, index, internal::GetElementCount(*this, *info)));
  absl::StatusOr<Builder> child = AddRepeatedFieldBuilder(info->descriptor);
  if (child.ok()) node_->MoveLastElements(*info, 1, static_cast<int>(index));
  return child;
}

absl::StatusOr<Builder> Builder::GetMapValueBuilder(FieldRef field, Value key) {
  ABSL_ASSIGN_OR_RETURN(
      const FieldInfo* map,
      FindField(*this, field, ExpectedFieldKind::kMessageMap));
  ABSL_RETURN_IF_ERROR(internal::ConvertMapKey(*map, key, IsRedacted()));
  const internal::Scalar scalar = internal::ValueAccess::scalar(key);
  ABSL_RETURN_IF_ERROR(ReserveChild(
      node(), *map, 3 * kMaxRecordOverheadBytes + scalar.bytes.size()));
  return Builder(schema_, node_->GetOrCreateMapValueChild(*map, scalar));
}

namespace internal {

void MessageAccess::MarkRedacted(Builder& builder) {
  if (reflection(builder) != nullptr) builder.node().MarkRedacted();
}

Builder AdoptBuilder(const Type& type, std::unique_ptr<Proto> proto) {
  return MessageAccess::MakeBuilder(
      type.schema(),
      BuilderNode::CreateOwningRoot(type.layout(), std::move(proto)));
}

}  // namespace internal
}  // namespace dynmsg
