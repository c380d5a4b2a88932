#include "dynmsg/source/internal/canonical.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "absl/types/span.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/source.h"
#include "dynmsg/source/internal/validate.h"
#include "dynmsg/source/internal/view_access.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/source/view.h"
#include "dynmsg/wire/internal/record.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {
namespace {

// Every value follows the number of its field, and this marker ends a message.
constexpr uint64_t kEndOfMessage = 0;
// Added to the tag of an unknown field, to distinguish it from a field number.
constexpr uint64_t kUnknownFieldBase = uint64_t{1} << 32;

// Serializes unknown fields ordered by tag, inside groups too.
class UnknownFieldSorter {
 public:
  void AddRecord(const Record& record) {
    std::string& out = bytes_by_tag_[record.tag];
    if (record.wire_type() == WireType::kStartGroup) {
      UnknownFieldSorter group;
      ForEachRecord(record.payload,
                    [&](const Record& member) { group.AddRecord(member); });
      AppendPayloadRecord(record.tag, group.Serialize(), out);
    } else if (record.wire_type() == WireType::kLength) {
      AppendPayloadRecord(record.tag, record.payload, out);
    } else {
      AppendVarint(record.tag, out);
      AppendVarint(record.raw, out);
    }
  }

  std::string Serialize() const {
    std::string out;
    for (const auto& [tag, bytes] : bytes_by_tag_) out.append(bytes);
    return out;
  }

 private:
  std::map<uint32_t, std::string> bytes_by_tag_;
};

// Produces a canonical form or, given `expected`, compares with one. Functions
// return false on malformed data and on a difference from `expected`.
class CanonicalSerializer {
 public:
  CanonicalSerializer(const MessageView& root, const CanonicalOptions& options,
                      std::optional<absl::string_view> expected = std::nullopt)
      : root_(root), sources_(root), form_{options}, expected_(expected) {}

  CanonicalForm ReleaseForm() { return std::move(form_); }
  bool has_matched_all() const { return expected_ == ""; }

  bool WriteRoot() {
    const MessageLayout& layout = ViewAccess::layout(root_);
    return ViewAccess::VisitNode(root_, [&](auto node) {
      return layout.descriptor().map_key() != nullptr
                 ? WriteMapEntry(node, layout)
                 : WriteMessage(node, layout, 1);
    });
  }

  // `level` is that of the message which holds the field.
  template <typename Node>
  bool WriteField(Node node, const FieldInfo& field, int level) {
    auto&& source = sources_.GetSource(node);
    if (field.is_map) {
      return source.VisitEntries(
          node, field,
          [&](const Scalar& key, const FieldValue<Node>& field_value) {
            return WriteValue(field, &key, field_value, level);
          });
    }
    const auto write_value = [&](const FieldValue<Node>& field_value) {
      return WriteValue(field, nullptr, field_value, level);
    };
    return field.repeated ? source.VisitElements(node, field, write_value)
                          : source.VisitSingular(node, field, write_value);
  }

  // `key` is null unless `field` is a map.
  template <typename Node>
  bool WriteValue(const FieldInfo& field, const Scalar* key,
                  const FieldValue<Node>& field_value, int level) {
    if (!WriteNumber(field.number)) return false;
    if (key != nullptr) {
      form_.levels = std::max(form_.levels, ++level);
      if (!WriteScalar(*key)) return false;
    }
    const FieldInfo& value = key != nullptr ? field.map_value() : field;
    return value.is_message()
               ? WriteMessage(field_value.message, value.message(), level + 1)
               : WriteScalar(
                     CanonicalizeScalar(value.type, field_value.scalar));
  }

 private:
  template <typename Node>
  bool WriteMessage(Node node, const MessageLayout& layout, int level) {
    form_.levels = std::max(form_.levels, level);
    // The depth of a message object was checked when it was built.
    if (std::is_same_v<Node, WireNode> && level > layout.max_depth() + 1) {
      return false;
    }
    if (layout.is_any() && form_.options.expand_any) {
      return WriteAny(node, layout, level) && WriteUnknownFields(node, layout);
    }
    bool has_unknown_fields = false;
    const bool ok = sources_.GetSource(node).VisitFields(
        node, layout,
        [&](const FieldInfo& field, Node part) {
          return WriteField(part, field, level);
        },
        [&](const Record& /*unknown*/) {
          has_unknown_fields = true;
          return false;
        });
    if (has_unknown_fields) return WriteUnknownFields(node, layout);
    return ok && WriteNumber(kEndOfMessage);
  }

  // Writes a map entry that is the root message. An absent key or value equals
  // the default.
  template <typename Node>
  bool WriteMapEntry(Node node, const MessageLayout& entry) {
    form_.levels = 1;
    for (const FieldInfo& field : entry.fields()) {
      const bool is_absent = sources_.GetSource(node).VisitSingular(
          node, field, [](const FieldValue<Node>&) { return false; });
      const FieldValue<WireNode> default_value{.scalar = field.default_value};
      if (!(is_absent ? WriteValue(field, nullptr, default_value, 1)
                      : WriteField(node, field, 1))) {
        return false;
      }
    }
    return WriteUnknownFields(node, entry);
  }

  template <typename Node>
  bool WriteAny(Node node, const MessageLayout& any, int level) {
    return sources_.VisitAnyFields(
        node, any, [&](absl::string_view url, absl::string_view payload) {
          const MessageLayout* type = any.FindPayloadType(url);
          if (type == nullptr || !ValidateWire(*type, payload).ok()) {
            return WriteScalar({0, url}) && WriteScalar({0, payload});
          }
          return WriteScalar({1, url}) &&
                 WriteMessage(WireNode(&payload, 1), *type, level + 1);
        });
  }

  // Also writes kEndOfMessage.
  template <typename Node>
  bool WriteUnknownFields(Node node, const MessageLayout& layout) {
    UnknownFieldSorter sorter;
    const bool ok = sources_.GetSource(node).VisitUnknownFields(
        node, layout, [&](const Record& record) {
          if (form_.options.sort_unknown_fields) {
            sorter.AddRecord(record);
            return true;
          }
          return WriteNumber(kUnknownFieldBase + record.tag) &&
                 WriteScalar({record.raw, record.payload});
        });
    const std::string sorted = sorter.Serialize();
    return ok &&
           (sorted.empty() ||
            (WriteNumber(kUnknownFieldBase) && WriteScalar({0, sorted}))) &&
           WriteNumber(kEndOfMessage);
  }

  bool WriteScalar(const Scalar& scalar) {
    if (!WriteNumber(scalar.bits) || !WriteNumber(scalar.bytes.size())) {
      return false;
    }
    if (expected_.has_value()) {
      return absl::ConsumePrefix(&*expected_, scalar.bytes);
    }
    form_.bytes.append(scalar.bytes);
    return true;
  }

  bool WriteNumber(uint64_t number) {
    if (!expected_.has_value()) {
      AppendVarint(number, form_.bytes);
      return true;
    }
    const VarintReadResult read =
        ReadVarint(expected_->data(), GetEnd(*expected_));
    if (read.next == nullptr || read.value != number) return false;
    expected_->remove_prefix(GetVarintSize(number));
    return true;
  }

  const MessageView& root_;
  SourcePair sources_;
  CanonicalForm form_;
  std::optional<absl::string_view> expected_;  // The part not yet matched.
};

}  // namespace

CanonicalForm SerializeCanonical(const MessageView& message,
                                 const CanonicalOptions& options) {
  CanonicalSerializer serializer(message, options);
  serializer.WriteRoot();
  return serializer.ReleaseForm();
}

CanonicalForm SerializeCanonicalCollection(const FieldInfo& field,
                                           absl::Span<const Scalar> keys,
                                           absl::Span<const Scalar> values) {
  const MessageView parent = ViewAccess::MakeMessage(*field.parent, WireNode());
  CanonicalSerializer serializer(parent, {});
  for (size_t i = 0; i < values.size(); ++i) {
    const FieldValue<WireNode> field_value{values[i], {&values[i].bytes, 1}};
    serializer.WriteValue(field, field.is_map ? &keys[i] : nullptr, field_value,
                          0);
  }
  return serializer.ReleaseForm();
}

bool MessageMatchesCanonicalForm(const MessageView& message,
                                 const CanonicalForm& form) {
  CanonicalSerializer serializer(message, form.options, form.bytes);
  return serializer.WriteRoot() && serializer.has_matched_all();
}

bool CollectionMatchesCanonicalForm(const MessageView& parent,
                                    const FieldInfo& field,
                                    const CanonicalForm& form) {
  CanonicalSerializer serializer(parent, form.options, form.bytes);
  const auto write_field = [&](auto node) {
    return serializer.WriteField(node, field, 0);
  };
  return ViewAccess::VisitNode(parent, write_field) &&
         serializer.has_matched_all();
}

}  // namespace dynmsg::internal
