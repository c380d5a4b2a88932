#include "dynmsg/source/internal/locate.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "dynmsg/base/status.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/wire/internal/record.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {
namespace {

// Deeper paths, as in a message past the depth limit, are truncated.
constexpr int kMaxPathDepth = 24;

bool ContainsPosition(absl::string_view bytes, const char* position) {
  return std::less_equal()(bytes.data(), position) &&
         std::less()(position, GetEnd(bytes));
}

// Whether `position` is within a readable top-level record of `root`.
bool IsInCompleteRecord(WireNode root, const char* position) {
  return std::ranges::any_of(root, [&](absl::string_view part) {
    return ContainsPosition(GetParsablePrefix(part), position);
  });
}

class FieldLocator {
 public:
  explicit FieldLocator(const char* position) : position_(position) {}

  std::string SearchMessage(const MessageLayout& layout, WireNode node,
                            const FieldPathNode* path_node) {
    absl::flat_hash_map<const FieldInfo*, size_t> record_counts;
    for (const absl::string_view part : node) {
      for (const char* cursor = part.data();
           cursor < GetEnd(part) && cursor <= position_;) {
        Record record;
        cursor = ReadRecord(cursor, GetEnd(part), record);
        if (cursor == nullptr) {
          // The tag may still identify the truncated field.
          record.payload = {};
          const FieldInfo* field = layout.FindField(record.number());
          if (field == nullptr || !field->AcceptsTag(record.tag)) break;
          return SearchRecord(*field, node, record, record_counts[field],
                              path_node);
        }
        const FieldInfo* field = FindRecordField(layout, record);
        if (field == nullptr) continue;
        if (position_ < cursor) {
          return SearchRecord(*field, node, record, record_counts[field],
                              path_node);
        }
        ++record_counts[field];
      }
    }
    return path_node == nullptr ? "" : FormatFieldPathForError(path_node);
  }

 private:
  std::string SearchRecord(const FieldInfo& field, WireNode node,
                           const Record& record, size_t index,
                           const FieldPathNode* parent) {
    if (field.is_map && ContainsPosition(record.payload, position_)) {
      const absl::string_view entry = record.payload;
      const Scalar key = DecodeScalar(
          field.map_key(), FindLastRecord(entry, field.map_key().tag));
      return SearchPayload(field.map_value(),
                           FindLastRecord(entry, field.map_value().tag).payload,
                           FieldPathNode::MakeEntry(parent, field, key));
    }
    if (field.parent->is_any() && field.number == 2) {
      Record url;
      for (const absl::string_view part : node) {
        url = FindLastRecord(part, MakeTag(1, WireType::kLength), url);
      }
      const MessageLayout* type = field.parent->FindPayloadType(url.payload);
      if (type != nullptr && ContainsPosition(record.payload, position_)) {
        return SearchPayload(*type, record.payload,
                             FieldPathNode::MakePayload(parent, *type));
      }
    }
    // Records are not elements in a map, or in a list that may be packed.
    const bool has_index =
        field.repeated && !field.is_map && field.packed_tag == field.tag;
    return SearchPayload(field, record.payload,
                         has_index
                             ? FieldPathNode::MakeElement(parent, field, index)
                             : FieldPathNode::MakeField(parent, field));
  }

  std::string SearchPayload(const FieldInfo& field, absl::string_view payload,
                            const FieldPathNode& path_node) {
    if (!field.is_message() || !ContainsPosition(payload, position_)) {
      return FormatFieldPathForError(&path_node);
    }
    return SearchPayload(field.message(), payload, path_node);
  }

  std::string SearchPayload(const MessageLayout& layout,
                            absl::string_view payload,
                            const FieldPathNode& path_node) {
    if (++depth_ > kMaxPathDepth) {
      return FormatFieldPathForError(&path_node) + "...";
    }
    return SearchMessage(layout, {&payload, 1}, &path_node);
  }

  const char* position_;
  int depth_ = 0;
};

}  // namespace

std::string FindPathOfByte(const MessageLayout& layout, WireNode root,
                           const char* position) {
  return FieldLocator(position).SearchMessage(layout, root, nullptr);
}

absl::Status AnnotateWireError(const MessageLayout& layout, WireNode root,
                               const char* position,
                               const absl::Status& cause) {
  absl::Status error = absl::IsDataLoss(cause)
                           ? AttachErrorReason(cause, ErrorReason::kMalformed)
                           : cause;
  if (root.empty() ||
      !ContainsPosition({root.front().data(), GetEnd(root.back())}, position)) {
    return error;
  }
  if (GetErrorReason(error) == ErrorReason::kTruncated &&
      IsInCompleteRecord(root, position)) {
    error = ReclassifyError(error, error.code(), ErrorReason::kMalformed);
  }
  const auto offset = static_cast<uint64_t>(position - root.front().data());
  const std::string path = FindPathOfByte(layout, root, position);
  return AttachErrorDetail(
      AnnotateStatus(
          absl::StrCat("byte ", offset, path.empty() ? "" : ", in ", path),
          error),
      {.offset = offset,
       .field_path = std::string(absl::StripSuffix(path, "..."))});
}

}  // namespace dynmsg::internal
