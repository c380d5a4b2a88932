#include "dynmsg/schema/internal/layout.h"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/base/call_once.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/schema/internal/state.h"
#include "dynmsg/schema/internal/well_known.h"
#include "dynmsg/wire/internal/record.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/descriptor.pb.h"

namespace dynmsg::internal {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;

Scalar GetDefaultScalar(const FieldDescriptor& field) {
  if (field.is_repeated()) return {};
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      return MakeSignedScalar(field.default_value_int32());
    case FieldDescriptor::CPPTYPE_INT64:
      return MakeSignedScalar(field.default_value_int64());
    case FieldDescriptor::CPPTYPE_UINT32:
      return {.bits = field.default_value_uint32()};
    case FieldDescriptor::CPPTYPE_UINT64:
      return {.bits = field.default_value_uint64()};
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return MakeDoubleScalar(field.default_value_double());
    case FieldDescriptor::CPPTYPE_FLOAT:
      return MakeFloatScalar(field.default_value_float());
    case FieldDescriptor::CPPTYPE_BOOL:
      return {.bits = field.default_value_bool() ? 1U : 0U};
    case FieldDescriptor::CPPTYPE_ENUM:
      return MakeSignedScalar(field.default_value_enum()->number());
    case FieldDescriptor::CPPTYPE_STRING:
      return {.bytes = field.default_value_string()};
    case FieldDescriptor::CPPTYPE_MESSAGE:
      break;
  }
  return {};
}

// Whether `record`, an occurrence of `option`, contains an enum value that is
// marked `debug_redact`, at most `depth_limit` message levels deep.
bool ContainsRedactedEnumValue(const FieldDescriptor& option,
                               const Record& record, int depth_limit) {
  const bool has_payload = record.wire_type() == WireType::kLength ||
                           record.wire_type() == WireType::kStartGroup;
  const absl::string_view bytes =
      has_payload ? record.payload : absl::string_view(record.body, record.end);
  const char* cursor = bytes.data();
  const char* const end = cursor + bytes.size();
  if (const auto* enum_type = option.enum_type()) {
    while (cursor != end) {
      const VarintReadResult number = ReadVarint(cursor, end);
      cursor = number.next;
      if (cursor == nullptr) break;
      const auto* value =
          enum_type->FindValueByNumber(static_cast<int>(number.value));
      if (value != nullptr && value->options().debug_redact()) return true;
    }
  } else if (const Descriptor* type = option.message_type()) {
    if (depth_limit == 0) return true;
    for (Record nested_record;
         cursor != end &&
         (cursor = ReadRecord(cursor, end, nested_record)) != nullptr;) {
      const int number = static_cast<int>(nested_record.number());
      const FieldDescriptor* field =
          type->IsExtensionNumber(number)
              ? type->file()->pool()->FindExtensionByNumber(type, number)
              : type->FindFieldByNumber(number);
      if (field != nullptr &&
          ContainsRedactedEnumValue(*field, nested_record, depth_limit - 1)) {
        return true;
      }
    }
  }
  return false;
}

bool IsRedacted(const FieldDescriptor& field) {
  const Descriptor& parent = *field.containing_type();
  if (!field.is_extension() && parent.map_key() != nullptr &&
      parent.containing_type() != nullptr) {
    const Descriptor& owner = *parent.containing_type();
    for (int i = 0; i < owner.field_count(); ++i) {
      if (owner.field(i)->message_type() == &parent) {
        return IsRedacted(*owner.field(i));
      }
    }
  }
  if (field.options().debug_redact()) return true;
  // The linked FieldOptions lacks the schema's custom options, so they are read
  // from bytes. A field without custom options causes no pool lookup.
  const std::string options = field.options().SerializePartialAsString();
  const char* cursor = options.data();
  const char* const end = cursor + options.size();
  const google::protobuf::DescriptorPool& pool = *field.file()->pool();
  for (Record record; cursor != end &&
                      (cursor = ReadRecord(cursor, end, record)) != nullptr;) {
    constexpr int kFirstCustomOption = 1000;
    const int number = static_cast<int>(record.number());
    if (number < kFirstCustomOption) continue;
    const Descriptor* type =
        pool.FindMessageTypeByName("google.protobuf.FieldOptions");
    const FieldDescriptor* option =
        type == nullptr ? nullptr : pool.FindExtensionByNumber(type, number);
    if (option != nullptr &&
        ContainsRedactedEnumValue(*option, record, kHighestMaxDepth)) {
      return true;
    }
  }
  return false;
}

void InitFieldInfo(const FieldDescriptor& field, const MessageLayout& parent,
                   FieldInfo& info) {
  info.number = static_cast<uint32_t>(field.number());
  info.type = field.type();
  info.tag = MakeTag(info.number, GetWireType(info.type));
  info.packed_tag =
      field.is_packable() ? MakeTag(info.number, WireType::kLength) : info.tag;
  info.repeated = field.is_repeated();
  info.is_map = field.is_map();
  info.writes_packed = field.is_packed();
  info.has_presence = field.has_presence();
  info.required = field.is_required();
  info.checks_utf8 = field.requires_utf8_validation();
  info.in_message_set = field.is_extension() && parent.is_message_set();
  info.is_redacted = IsRedacted(field);
  if (const auto* oneof = field.real_containing_oneof()) {
    info.oneof = oneof->index();
  }
  info.default_value = GetDefaultScalar(field);
  // The C++ parser also treats an open enum as closed if a proto2 file uses it.
  if (field.legacy_enum_field_treated_as_closed()) {
    info.closed_enum = field.enum_type();
  }
  info.descriptor = &field;
  info.parent = &parent;
}

std::vector<FieldInfo> MakeSortedFieldInfos(
    std::vector<const FieldDescriptor*> fields, const MessageLayout& parent) {
  std::ranges::sort(fields, {}, &FieldDescriptor::number);
  std::vector<FieldInfo> infos(fields.size());
  for (size_t i = 0; i < fields.size(); ++i) {
    InitFieldInfo(*fields[i], parent, infos[i]);
  }
  return infos;
}

const FieldInfo* FindFieldInSortedSpan(absl::Span<const FieldInfo> fields,
                                       uint32_t number) {
  const auto* found =
      std::ranges::lower_bound(fields, number, {}, &FieldInfo::number);
  return found != fields.end() && found->number == number ? found : nullptr;
}

}  // namespace

const MessageLayout& FieldInfo::ResolveMessage() const {
  const MessageLayout& layout =
      parent->GetRelatedLayout(*descriptor->message_type());
  cached_message.store(&layout, std::memory_order_release);
  return layout;
}

MessageLayout::MessageLayout(const SchemaState& schema,
                             const Descriptor& descriptor)
    : schema_(schema),
      descriptor_(descriptor),
      max_depth_(schema.max_depth()),
      well_known_type_(GetVerifiedWellKnownType(descriptor)),
      is_message_set_(descriptor.options().message_set_wire_format()) {
  std::vector<const FieldDescriptor*> declared_fields;
  declared_fields.reserve(descriptor.field_count());
  for (int i = 0; i < descriptor.field_count(); ++i) {
    declared_fields.push_back(descriptor.field(i));
  }
  fields_ = MakeSortedFieldInfos(std::move(declared_fields), *this);

  // Keeps the table size linear in the field count, even with sparse numbers.
  const size_t table_limit = 256 + 8 * fields_.size();
  for (const FieldInfo& field : fields_) {
    if (field.number >= table_limit) break;
    fields_by_number_.resize(field.number + 1);
    fields_by_number_.back() = &field;
  }
}

absl::Span<const FieldInfo> MessageLayout::extensions() const {
  if (descriptor_.extension_range_count() == 0) return {};
  absl::call_once(extensions_once_, [this] {
    std::vector<const FieldDescriptor*> found;
    schema_.pool().FindAllExtensions(&descriptor_, &found);
    extensions_ = MakeSortedFieldInfos(std::move(found), *this);
  });
  return extensions_;
}

const FieldInfo* MessageLayout::FindSparseField(uint32_t number) const {
  if (const FieldInfo* field = FindFieldInSortedSpan(fields_, number)) {
    return field;
  }
  if (!descriptor_.IsExtensionNumber(static_cast<int>(number))) return nullptr;
  return FindFieldInSortedSpan(extensions(), number);
}

const MessageLayout& MessageLayout::GetRelatedLayout(
    const Descriptor& type) const {
  return schema_.GetLayout(type);
}

const MessageLayout* MessageLayout::FindPayloadType(
    absl::string_view type_url) const {
  return schema_.FindPayloadType(type_url);
}

absl::StatusOr<const google::protobuf::Message*> MessageLayout::GetPrototype()
    const {
  const auto* prototype = prototype_.load(std::memory_order_acquire);
  if (prototype == nullptr) {
    ABSL_ASSIGN_OR_RETURN(prototype, schema_.GetPrototype(descriptor_));
    prototype_.store(prototype, std::memory_order_release);
  }
  return prototype;
}

}  // namespace dynmsg::internal
