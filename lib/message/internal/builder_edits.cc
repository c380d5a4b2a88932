// Builder's edits of single fields. Each validates all its arguments, then
// reserves bytes, and only then mutates the message.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/base/attributes.h"
#include "absl/base/optimization.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "dynmsg/base/status.h"
#include "dynmsg/message/builder.h"
#include "dynmsg/message/field_ref.h"
#include "dynmsg/message/internal/builder_node.h"
#include "dynmsg/message/internal/field_lookup.h"
#include "dynmsg/message/internal/private_access.h"
#include "dynmsg/message/internal/reflection_util.h"
#include "dynmsg/message/internal/value_converter.h"
#include "dynmsg/message/value.h"
#include "dynmsg/schema/internal/layout.h"
#include "utf8_validity.h"

namespace dynmsg {
namespace internal {
namespace {

// Whether new values replace the existing content.
enum class WriteMode { kAdd, kReplace };

// Stores `value` if it is a scalar that needs no conversion, detaches no child
// and fits the remaining byte budget. Returns whether it was stored.
ABSL_ATTRIBUTE_ALWAYS_INLINE inline bool TryStoreFastPath(
    BuilderNode& node, const FieldInfo& field, int index, Value& value) {
  const Scalar scalar = ValueAccess::scalar(value);
  if (!CanStoreWithoutConversion(field, value) || !node.CanOverwrite(field) ||
      !node.TryReserveBytes(kMaxRecordOverheadBytes + scalar.bytes.size()) ||
      (field.checks_utf8 && !utf8_range::IsStructurallyValid(scalar.bytes))) {
    return false;
  }
  WriteScalar(node.reflection(), node.GetMutableProto(), field, index,
              scalar.bits, ValueAccess::text(value));
  return true;
}

// `index` may be kSingular or kAppend.
void StoreConverted(BuilderNode& node, const FieldInfo& field, int index,
                    Value& value) {
  if (!field.is_map) {
    node.StoreValue(field, index, value);
  } else if (index == kAppend) {
    node.PutMapEntry(field, value.message()->proto());
  } else {
    node.SetMapEntry(field, index, value.message()->proto());
  }
}

ABSL_ATTRIBUTE_NOINLINE absl::Status ConvertAndStore(BuilderNode& node,
                                                     const FieldInfo& field,
                                                     int index, Value& value) {
  ValueConverter converter(node.depth(), node.is_redacted());
  ABSL_RETURN_IF_ERROR(converter.ConvertValue(field, value));
  ABSL_RETURN_IF_ERROR(node.ReserveBytes(converter.bytes()));
  StoreConverted(node, field, index, value);
  return absl::OkStatus();
}

ABSL_ATTRIBUTE_ALWAYS_INLINE inline absl::Status StoreSingleValue(
    BuilderNode& node, const FieldInfo& field, int index, Value& value) {
  if (ABSL_PREDICT_TRUE(TryStoreFastPath(node, field, index, value))) {
    return absl::OkStatus();
  }
  return ConvertAndStore(node, field, index, value);
}

absl::Status AppendElements(BuilderNode& node, const FieldInfo& field,
                            Value::List values, WriteMode mode) {
  ValueConverter converter(node.depth(), node.is_redacted());
  ABSL_RETURN_IF_ERROR(converter.ConvertList(field, values));
  ABSL_RETURN_IF_ERROR(node.ReserveBytes(converter.bytes()));
  if (mode == WriteMode::kReplace) node.ClearField(field);
  for (Value& value : values) StoreConverted(node, field, kAppend, value);
  return absl::OkStatus();
}

absl::Status PutEntries(BuilderNode& node, const FieldInfo& map,
                        Value::Map entries, WriteMode mode) {
  ValueConverter converter(node.depth(), node.is_redacted());
  ABSL_RETURN_IF_ERROR(converter.ConvertEntries(map, entries));
  ABSL_RETURN_IF_ERROR(node.ReserveBytes(converter.bytes()));
  if (mode == WriteMode::kReplace) node.ClearField(map);
  for (const auto& [key, value] : entries) {
    node.PutMapValue(map, ValueAccess::scalar(key), value);
  }
  return absl::OkStatus();
}

ABSL_ATTRIBUTE_NOINLINE absl::Status ReplaceRepeatedField(
    BuilderNode& node, const FieldInfo& field, const Value& value) {
  if (value.kind() == Value::Kind::kList) {
    return AppendElements(node, field,
                          {value.list().begin(), value.list().end()},
                          WriteMode::kReplace);
  }
  if (value.kind() == Value::Kind::kMap && field.is_map) {
    return PutEntries(node, field, {value.map().begin(), value.map().end()},
                      WriteMode::kReplace);
  }
  return AnnotateWithField(
      field, absl::InvalidArgumentError(absl::StrCat(
                 "expected a whole ", field.is_map ? "map" : "list", ", got ",
                 ValueAccess::DescribeValue(value), "; to add to it, use ",
                 field.is_map ? "PutMapValue" : "AddRepeatedField")));
}

}  // namespace
}  // namespace internal

using internal::ExpectedFieldKind;
using internal::FieldInfo;
using internal::FindField;
using internal::GetElementCount;
using internal::kAppend;
using internal::kSingular;
using internal::WriteMode;

absl::Status Builder::SetField(FieldRef field, Value value) {
  const FieldInfo* info = internal::FindFieldByDescriptor(
      *this, field, ExpectedFieldKind::kSingular);
  if (ABSL_PREDICT_TRUE(info != nullptr && node_ != nullptr)) {
    return internal::StoreSingleValue(*node_, *info, kSingular, value);
  }
  return SetFieldSlow(field, value);
}

ABSL_ATTRIBUTE_NOINLINE absl::Status Builder::SetFieldSlow(FieldRef field,
                                                           Value& value) {
  ABSL_ASSIGN_OR_RETURN(const FieldInfo* info,
                        FindField(*this, field, ExpectedFieldKind::kAny));
  if (info->repeated) {
    return internal::ReplaceRepeatedField(node(), *info, value);
  }
  return internal::StoreSingleValue(node(), *info, kSingular, value);
}

absl::Status Builder::ClearFieldSlow(FieldRef field) {
  ABSL_ASSIGN_OR_RETURN(const FieldInfo* info,
                        FindField(*this, field, ExpectedFieldKind::kAny));
  if (node_ != nullptr) node_->ClearField(*info);
  return absl::OkStatus();
}

absl::Status Builder::ClearOneof(OneofRef oneof) {
  ABSL_ASSIGN_OR_RETURN(const FieldInfo* member,
                        internal::FindActiveOneofMember(*this, oneof));
  if (member != nullptr) node().ClearField(*member);
  return absl::OkStatus();
}

void Builder::Clear() {
  if (node_ != nullptr) node_->Clear();
}

absl::Status Builder::AddRepeatedField(FieldRef field, Value value) {
  ABSL_ASSIGN_OR_RETURN(const FieldInfo* info,
                        FindField(*this, field, ExpectedFieldKind::kRepeated));
  return internal::StoreSingleValue(node(), *info, kAppend, value);
}

absl::Status Builder::AddAllRepeatedField(FieldRef field, Value::List values) {
  ABSL_ASSIGN_OR_RETURN(const FieldInfo* info,
                        FindField(*this, field, ExpectedFieldKind::kRepeated));
  return internal::AppendElements(node(), *info, std::move(values),
                                  WriteMode::kAdd);
}

absl::Status Builder::SetRepeatedField(FieldRef field, int64_t index,
                                       Value value) {
  ABSL_ASSIGN_OR_RETURN(const FieldInfo* info,
                        FindField(*this, field, ExpectedFieldKind::kRepeated));
  ABSL_RETURN_IF_ERROR(
      internal::CheckIndex(*info, index, GetElementCount(*this, *info)));
  return internal::StoreSingleValue(node(), *info, static_cast<int>(index),
                                    value);
}

absl::Status Builder::InsertRepeatedField(FieldRef field, int64_t index,
                                          Value value) {
  Value::List values;
  values.push_back(std::move(value));
  return InsertAllRepeatedField(field, index, std::move(values));
}

absl::Status Builder::InsertAllRepeatedField(FieldRef field, int64_t index,
                                             Value::List values) {
  ABSL_ASSIGN_OR_RETURN(const FieldInfo* info,
                        FindField(*this, field, ExpectedFieldKind::kList));
  ABSL_RETURN_IF_ERROR(
      internal::CheckInsertIndex(*info, index, GetElementCount(*this, *info)));
  const auto count = static_cast<int>(values.size());
  ABSL_RETURN_IF_ERROR(internal::AppendElements(
      node(), *info, std::move(values), WriteMode::kAdd));
  node_->MoveLastElements(*info, count, static_cast<int>(index));
  return absl::OkStatus();
}

absl::Status Builder::RemoveRepeatedField(FieldRef field, int64_t index) {
  return RemoveAllRepeatedField(field, {index});
}

absl::Status Builder::RemoveAllRepeatedField(
    FieldRef field, absl::Span<const int64_t> indexes) {
  ABSL_ASSIGN_OR_RETURN(const FieldInfo* info,
                        FindField(*this, field, ExpectedFieldKind::kRepeated));
  const int size = GetElementCount(*this, *info);
  int first_index = size;
  for (const int64_t index : indexes) {
    ABSL_RETURN_IF_ERROR(internal::CheckIndex(*info, index, size));
    first_index = std::min(first_index, static_cast<int>(index));
  }
  std::vector<bool> is_removed(static_cast<size_t>(size - first_index));
  for (const int64_t index : indexes) is_removed[index - first_index] = true;
  node().RemoveElementsIf(*info, first_index, [&](int index) -> bool {
    return is_removed[index - first_index];
  });
  return absl::OkStatus();
}

absl::Status Builder::PutMapValue(FieldRef field, Value key, Value value) {
  ABSL_ASSIGN_OR_RETURN(const FieldInfo* map,
                        FindField(*this, field, ExpectedFieldKind::kMap));
  internal::ValueConverter converter(node().depth(), IsRedacted());
  ABSL_RETURN_IF_ERROR(converter.ConvertEntry(*map, key, value));
  ABSL_RETURN_IF_ERROR(node_->ReserveBytes(converter.bytes()));
  node_->PutMapValue(*map, internal::ValueAccess::scalar(key), value);
  return absl::OkStatus();
}

absl::Status Builder::PutAllMapValues(FieldRef field, Value::Map entries) {
  ABSL_ASSIGN_OR_RETURN(const FieldInfo* map,
                        FindField(*this, field, ExpectedFieldKind::kMap));
  return internal::PutEntries(node(), *map, std::move(entries),
                              WriteMode::kAdd);
}

absl::Status Builder::RemoveMapKey(FieldRef field, Value key) {
  Value::List keys;
  keys.push_back(std::move(key));
  return RemoveAllMapKeys(field, std::move(keys));
}

absl::Status Builder::RemoveAllMapKeys(FieldRef field, Value::List keys) {
  ABSL_ASSIGN_OR_RETURN(const FieldInfo* map,
                        FindField(*this, field, ExpectedFieldKind::kMap));
  absl::flat_hash_set<const internal::Proto*> entries;
  for (Value& key : keys) {
    ABSL_RETURN_IF_ERROR(internal::ConvertMapKey(*map, key, IsRedacted()));
    const auto* entry = FindMapEntry(*map, internal::ValueAccess::scalar(key));
    if (entry != nullptr) entries.insert(entry);
  }
  if (entries.empty()) return absl::OkStatus();
  const auto should_remove = [&](int index) {
    return entries.contains(
        &reflection_->GetRepeatedMessage(*proto_, map->descriptor, index));
  };
  // Scans backward, so that removing recently added keys is fast.
  int first_index = GetElementCount(*this, *map);
  for (size_t remaining_count = entries.size(); remaining_count > 0;) {
    remaining_count -= should_remove(--first_index) ? 1 : 0;
  }
  node_->RemoveElementsIf(*map, first_index, should_remove);
  return absl::OkStatus();
}

}  // namespace dynmsg
