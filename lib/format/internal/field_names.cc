#include "dynmsg/format/internal/field_names.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "absl/base/call_once.h"
#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/internal/redaction.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/base/suggest.h"
#include "dynmsg/format/internal/print_buffer.h"
#include "dynmsg/format/internal/scalar/escape.h"
#include "dynmsg/schema/internal/layout.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg::internal {
namespace {

using google::protobuf::FieldDescriptor;

// Whether `field` is declared as a proto2 group is, together with its type.
bool IsGroupLike(const FieldDescriptor& field) {
  return field.type() == FieldDescriptor::TYPE_GROUP && !field.is_extension() &&
         field.message_type()->containing_type() == field.containing_type() &&
         field.name() == absl::AsciiStrToLower(field.message_type()->name());
}

bool IsBracketed(absl::string_view name) {
  return absl::StartsWith(name, "[") && absl::EndsWith(name, "]");
}

JsonKey MakeJsonKey(absl::string_view name, bool round_trips) {
  std::string text = "\"";
  PrintToString(text, [&](Sink sink) {
    PrintBuffer out(sink);
    round_trips &= PutJsonEscaped(name, out);
    out.Put("\":");
    return out.Finish();
  }).IgnoreError();  // Appending cannot fail.
  return {PaddedText(std::move(text)), round_trips && name != "@type"};
}

}  // namespace

std::string GetTextFormatName(const FieldDescriptor& field) {
  if (field.is_extension()) {
    return absl::StrCat("[", field.PrintableNameForExtension(), "]");
  }
  return std::string(IsGroupLike(field) ? field.message_type()->name()
                                        : field.name());
}

std::unique_ptr<MessageLayout::FormatCache> FieldNameTable::CreateCache(
    const MessageLayout& layout) {
  return std::make_unique<FieldNameTable>(layout);
}

FieldNameTable::FieldNameTable(const MessageLayout& layout) : layout_(layout) {
  // Inserted in libprotobuf's lookup order: the first field with a key owns it.
  for (const FieldInfo& field : layout.fields()) {
    fields_by_json_key_.try_emplace(field.descriptor->camelcase_name(), &field);
  }
  for (const FieldInfo& field : layout.fields()) {
    fields_by_json_key_.try_emplace(field.descriptor->name(), &field);
    fields_by_text_name_.try_emplace(field.descriptor->name(), &field);
  }
  for (int i = 0; i < layout.descriptor().field_count(); ++i) {
    const FieldDescriptor& descriptor = *layout.descriptor().field(i);
    const FieldInfo* field =
        layout.FindField(static_cast<uint32_t>(descriptor.number()));
    const absl::string_view key = descriptor.json_name();
    const FieldInfo* owner =
        fields_by_json_key_.try_emplace(key, field).first->second;
    if (owner->descriptor->json_name() != key) {
      ambiguous_json_keys_.push_back(key);
    }
    if (IsGroupLike(descriptor)) {
      fields_by_text_name_.try_emplace(descriptor.message_type()->name(),
                                       field);
    }
  }
  std::ranges::sort(ambiguous_json_keys_);
  fields_.reserve(layout.fields().size());
  for (const FieldInfo& field : layout.fields()) {
    fields_.push_back(MakeFieldNames(field));
  }
}

PrintedFieldNames FieldNameTable::MakeFieldNames(const FieldInfo& field) const {
  const FieldDescriptor& descriptor = *field.descriptor;
  const PaddedText text(GetTextFormatName(descriptor));
  if (descriptor.is_extension()) {
    const JsonKey key =
        MakeJsonKey(absl::StrCat("[", descriptor.full_name(), "]"), true);
    return {text, key, key};
  }
  const auto key = [&](absl::string_view name) {
    return MakeJsonKey(name,
                       FindInJson(name) == &field && !IsAmbiguousJsonKey(name));
  };
  return {text, key(descriptor.json_name()), key(descriptor.name())};
}

const PrintedFieldNames& FieldNameTable::GetExtensionNames(
    const FieldInfo& field) const {
  absl::call_once(extensions_once_, [this] {
    for (const FieldInfo& extension : layout_.extensions()) {
      extensions_.push_back(MakeFieldNames(extension));
    }
  });
  return extensions_[&field - layout_.extensions().data()];
}

const FieldInfo* FieldNameTable::FindInIndex(const FieldsByName& index,
                                             absl::string_view name) const {
  if (!IsBracketed(name)) {
    const auto found = index.find(name);
    return found == index.end() ? nullptr : found->second;
  }
  const google::protobuf::Descriptor& type = layout_.descriptor();
  const google::protobuf::DescriptorPool& pool = *type.file()->pool();
  name = name.substr(1, name.size() - 2);
  const FieldDescriptor* extension =
      &index == &fields_by_text_name_
          ? pool.FindExtensionByPrintableName(&type, name)
          : pool.FindExtensionByName(name);
  if (extension == nullptr || extension->containing_type() != &type) {
    return nullptr;
  }
  return layout_.FindField(static_cast<uint32_t>(extension->number()));
}

const FieldInfo* FieldNameTable::FindInText(absl::string_view name) const {
  return FindInIndex(fields_by_text_name_, name);
}

const FieldInfo* FieldNameTable::FindInJson(absl::string_view key) const {
  return FindInIndex(fields_by_json_key_, key);
}

absl::Status FieldNameTable::MakeUnknownFieldError(
    absl::string_view name) const {
  const bool extension = IsBracketed(name);
  Suggester suggester(name);
  for (const FieldInfo& field :
       extension ? layout_.extensions() : layout_.fields()) {
    suggester.AddCandidate(GetTextFormatName(*field.descriptor));
  }
  // Within a redacted field, an unknown name may be a misplaced value.
  return MakeValueError(
      {.prefix = absl::StrCat(layout_.descriptor().full_name(), " has no ",
                              extension ? "extension " : "field "),
       .value = QuoteForError(name),
       .hint = suggester.FormatHint()});
}

bool FieldNameTable::IsAmbiguousJsonKey(absl::string_view key) const {
  return std::ranges::binary_search(ambiguous_json_keys_, key);
}

}  // namespace dynmsg::internal
