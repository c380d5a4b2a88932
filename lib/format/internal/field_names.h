// The names of a type's fields in text format and JSON.

#ifndef DYNMSG_FORMAT_INTERNAL_FIELD_NAMES_H_
#define DYNMSG_FORMAT_INTERNAL_FIELD_NAMES_H_

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/base/call_once.h"
#include "absl/base/optimization.h"
#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/format/internal/print_buffer.h"
#include "dynmsg/schema/internal/layout.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg::internal {

// "sku", "[pkg.extension]", or for a group the name of its type.
std::string GetTextFormatName(const google::protobuf::FieldDescriptor& field);

struct JsonKey {
  PaddedText text;  // Escaped, in quotes, and with its colon.
  // False if a parser would resolve it to another field.
  bool round_trips = true;
};

struct PrintedFieldNames {
  PaddedText text;
  JsonKey json_name;
  JsonKey proto_name;
};

// The field name tables of one type, built once. Thread-safe.
class FieldNameTable : public MessageLayout::FormatCache {
 public:
  static const FieldNameTable& ForLayout(const MessageLayout& layout) {
    return static_cast<const FieldNameTable&>(
        layout.GetFormatCache(&CreateCache));
  }

  explicit FieldNameTable(const MessageLayout& layout);

  const PrintedFieldNames& operator[](const FieldInfo& field) const {
    const absl::Span<const FieldInfo> declared = layout_.fields();
    if (ABSL_PREDICT_FALSE(std::less()(&field, declared.begin()) ||
                           !std::less()(&field, declared.end()))) {
      return GetExtensionNames(field);
    }
    return fields_[&field - declared.begin()];
  }

  // Return the field that libprotobuf's parser resolves a name to, or null. An
  // extension name includes its brackets.
  const FieldInfo* FindInText(absl::string_view name) const;
  const FieldInfo* FindInJson(absl::string_view key) const;

  // The error for a name that FindInText or FindInJson does not find, with a
  // suggestion.
  absl::Status MakeUnknownFieldError(absl::string_view name) const;

  // Whether `key` is the JSON name of a field other than FindInJson(key).
  bool IsAmbiguousJsonKey(absl::string_view key) const;

 private:
  using FieldsByName = absl::flat_hash_map<absl::string_view, const FieldInfo*>;

  static std::unique_ptr<FormatCache> CreateCache(const MessageLayout& layout);

  const PrintedFieldNames& GetExtensionNames(const FieldInfo& field) const;
  const FieldInfo* FindInIndex(const FieldsByName& index,
                               absl::string_view name) const;
  PrintedFieldNames MakeFieldNames(const FieldInfo& field) const;

  const MessageLayout& layout_;
  FieldsByName fields_by_text_name_;
  FieldsByName fields_by_json_key_;
  std::vector<absl::string_view> ambiguous_json_keys_;  // Sorted.
  std::vector<PrintedFieldNames> fields_;
  mutable absl::once_flag extensions_once_;
  mutable std::vector<PrintedFieldNames> extensions_;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_FORMAT_INTERNAL_FIELD_NAMES_H_
