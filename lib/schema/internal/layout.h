// Flat per-type tables of the field metadata that parsers and serializers need.
//
// Layouts are built on first use, live as long as their schema and may be read
// from many threads.

#ifndef DYNMSG_SCHEMA_INTERNAL_LAYOUT_H_
#define DYNMSG_SCHEMA_INTERNAL_LAYOUT_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "absl/base/call_once.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/wire/internal/record.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg::internal {

class MessageLayout;
class SchemaState;

// Metadata of a field or extension. For a repeated field, `type` and `tag`
// describe its elements.
struct FieldInfo {
  bool is_message() const {
    return type == FieldType::TYPE_MESSAGE || type == FieldType::TYPE_GROUP;
  }
  bool is_string_or_bytes() const {
    return type == FieldType::TYPE_STRING || type == FieldType::TYPE_BYTES;
  }
  bool is_unknown() const { return descriptor == nullptr; }
  WireType wire_type() const { return GetTagWireType(tag); }

  // Whether a record with this field's number and `record_tag` belongs to it.
  // A record with any other tag is an unknown field.
  bool AcceptsTag(uint32_t record_tag) const {
    return record_tag == tag || record_tag == packed_tag;
  }

  // False only for a number that a closed enum does not declare.
  bool AcceptsValue(uint64_t bits) const {
    return closed_enum == nullptr ||
           closed_enum->FindValueByNumber(static_cast<int>(bits)) != nullptr;
  }

  // The type of a message field; for a map, that of its entries.
  const MessageLayout& message() const {
    const MessageLayout* layout =
        cached_message.load(std::memory_order_acquire);
    return layout != nullptr ? *layout : ResolveMessage();
  }
  const MessageLayout& ResolveMessage() const;

  // The two fields of a map's entries.
  const FieldInfo& map_key() const;
  const FieldInfo& map_value() const;

  // The value field of a map; otherwise this field.
  const FieldInfo& value_field() const { return is_map ? map_value() : *this; }

  uint32_t number = 0;
  uint32_t tag = 0;
  // The length-delimited tag if this field is packable, otherwise `tag`.
  uint32_t packed_tag = 0;
  FieldType type = FieldType::TYPE_BYTES;
  bool repeated = false;  // Includes maps.
  bool is_map = false;
  bool writes_packed = false;
  bool has_presence = false;
  bool required = false;
  bool checks_utf8 = false;
  bool in_message_set = false;
  // Whether debug output and error messages must hide its values: it has the
  // `debug_redact` option, or an option whose enum value has that. The key and
  // value fields of a map inherit it; the fields of other messages do not.
  bool is_redacted = false;
  // Index of the containing oneof; -1 for none or a synthetic one.
  int oneof = -1;
  Scalar default_value;
  const google::protobuf::EnumDescriptor* closed_enum = nullptr;
  // Null only in an UnknownFieldInfo.
  const google::protobuf::FieldDescriptor* descriptor = nullptr;
  const MessageLayout* parent = nullptr;
  mutable std::atomic<const MessageLayout*> cached_message = nullptr;
};

// Describes a field that no schema declares. Its `has_presence` means that its
// path names `type`, as in `#7:sint32`.
struct UnknownFieldInfo : FieldInfo {
  explicit UnknownFieldInfo(uint32_t field_number,
                            FieldType field_type = FieldType::TYPE_BYTES) {
    number = field_number;
    type = field_type;
    packed_tag = tag = MakeTag(number, GetWireType(type));
  }
};

// The field tables of one message type.
class MessageLayout {
 public:
  // Use SchemaState::GetLayout, which caches one layout for each type.
  MessageLayout(const SchemaState& schema,
                const google::protobuf::Descriptor& descriptor);

  const SchemaState& schema() const { return schema_; }
  const google::protobuf::Descriptor& descriptor() const { return descriptor_; }
  int max_depth() const { return max_depth_; }

  // The result of GetVerifiedWellKnownType for this type.
  google::protobuf::Descriptor::WellKnownType well_known_type() const {
    return well_known_type_;
  }
  bool is_any() const {
    return well_known_type_ == google::protobuf::Descriptor::WELLKNOWNTYPE_ANY;
  }
  bool is_message_set() const { return is_message_set_; }

  // The declared fields, and the schema's extensions of the type, by number.
  absl::Span<const FieldInfo> fields() const { return fields_; }
  absl::Span<const FieldInfo> extensions() const;

  // The field or extension with `number`, or null.
  const FieldInfo* FindField(uint32_t number) const {
    if (number < fields_by_number_.size() &&
        fields_by_number_[number] != nullptr) {
      return fields_by_number_[number];
    }
    return FindSparseField(number);
  }

  // The layout of another type of the same schema.
  const MessageLayout& GetRelatedLayout(
      const google::protobuf::Descriptor& type) const;

  // The type that an Any's `type_url` names, or null if the schema lacks it.
  const MessageLayout* FindPayloadType(absl::string_view type_url) const;

  // Returns the default instance of this type; call New() on it to create
  // messages. Thread-safe, and cached after the first call.
  //   ResourceExhausted: the type chain length exceeds kMaxTypeChain.
  absl::StatusOr<const google::protobuf::Message*> GetPrototype() const;

  // Per-type data that the format layer computes. `create_cache` runs once.
  struct FormatCache {
    virtual ~FormatCache() = default;
  };
  const FormatCache& GetFormatCache(std::unique_ptr<FormatCache> (
      *create_cache)(const MessageLayout&)) const {
    absl::call_once(format_cache_once_,
                    [&] { format_cache_ = create_cache(*this); });
    return *format_cache_;
  }

 private:
  const FieldInfo* FindSparseField(uint32_t number) const;

  const SchemaState& schema_;
  const google::protobuf::Descriptor& descriptor_;
  int max_depth_;
  google::protobuf::Descriptor::WellKnownType well_known_type_;
  bool is_message_set_;
  std::vector<FieldInfo> fields_;
  std::vector<const FieldInfo*> fields_by_number_;  // Low numbers only.
  mutable absl::once_flag extensions_once_;
  mutable std::vector<FieldInfo> extensions_;
  mutable std::atomic<const google::protobuf::Message*> prototype_ = nullptr;
  mutable absl::once_flag format_cache_once_;
  mutable std::unique_ptr<FormatCache> format_cache_;
};

inline const FieldInfo& FieldInfo::map_key() const {
  return message().fields()[0];
}

inline const FieldInfo& FieldInfo::map_value() const {
  return message().fields()[1];
}

}  // namespace dynmsg::internal

#endif  // DYNMSG_SCHEMA_INTERNAL_LAYOUT_H_
