#include "dynmsg/inspect/raw.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/inspect/internal/payload_classifier.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/wire/internal/record.h"

namespace dynmsg {
namespace internal {
namespace {

using Kind = RawField::Kind;

// Reads groups tag by tag: reading each as one record would scan its content
// once per nesting level.
class RawWalker {
 public:
  using OnField = absl::FunctionRef<absl::Status(const RawField&)>;

  RawWalker(absl::string_view bytes, const RawOptions& options,
            OnField on_field)
      : bytes_(bytes),
        options_(options),
        on_field_(on_field),
        cursor_(bytes.data()) {}

  absl::Status Run() {
    while (!is_stopped_ && (cursor_ < end() || !open_levels_.empty())) {
      ABSL_RETURN_IF_ERROR(ReadNextField());
    }
    while (!open_levels_.empty()) ABSL_RETURN_IF_ERROR(CloseLevel());
    return first_error_;
  }

 private:
  struct OpenLevel {
    Kind kind;
    Record record;  // A group's `end` is that of the enclosing message.
  };

  const char* end() const {
    return open_levels_.empty() ? GetEnd(bytes_)
                                : open_levels_.back().record.end;
  }
  int depth() const { return static_cast<int>(open_levels_.size()); }
  size_t GetOffset(const char* position) const {
    return static_cast<size_t>(position - bytes_.data());
  }

  absl::Status ReadNextField() {
    const bool in_group =
        !open_levels_.empty() && open_levels_.back().kind == Kind::kGroup;
    if (cursor_ == end()) {
      if (in_group) SaveParseError(open_levels_.back().record.begin);
      return CloseLevel();
    }
    const VarintReadResult read = ReadVarint32(cursor_, end());
    Record record{.tag = static_cast<uint32_t>(read.value),
                  .begin = cursor_,
                  .end = end(),
                  .payload = {}};
    if (in_group && record.tag == MakeTag(open_levels_.back().record.number(),
                                          WireType::kEndGroup)) {
      cursor_ = read.next;
      return CloseLevel();
    }
    if (record.number() != 0 && record.wire_type() == WireType::kStartGroup) {
      return OpenGroup(record, read.next);
    }
    if (ReadRecord(cursor_, end(), record) != nullptr) {
      return VisitRecord(record, /*is_truncated=*/false);
    }
    SaveParseError(cursor_);
    const std::optional<Record> truncated =
        ReadTruncatedRecord({cursor_, end()});
    is_stopped_ = !truncated.has_value();
    return is_stopped_ ? absl::OkStatus()
                       : VisitRecord(*truncated, /*is_truncated=*/true);
  }

  absl::Status OpenGroup(const Record& record, const char* content) {
    if (depth() >= options_.max_depth) {
      SaveError(cursor_, MakeDepthLimitError(options_.max_depth));
      is_stopped_ = true;
      return absl::OkStatus();
    }
    cursor_ = content;
    ABSL_RETURN_IF_ERROR(
        EmitField(Kind::kGroup, record, /*is_truncated=*/false));
    open_levels_.push_back({Kind::kGroup, record});
    return absl::OkStatus();
  }

  absl::Status VisitRecord(const Record& record, bool is_truncated) {
    const Kind kind = ClassifyRecord(record, is_truncated);
    ABSL_RETURN_IF_ERROR(EmitField(kind, record, is_truncated));
    if (kind == Kind::kMessage) open_levels_.push_back({kind, record});
    cursor_ = kind == Kind::kMessage ? record.payload.data() : record.end;
    return absl::OkStatus();
  }

  Kind ClassifyRecord(const Record& record, bool is_truncated) {
    if (record.wire_type() == WireType::kVarint) return Kind::kVarint;
    if (record.wire_type() == WireType::kFixed32) return Kind::kFixed32;
    if (record.wire_type() == WireType::kFixed64) return Kind::kFixed64;
    const PayloadKind kind = is_truncated
                                 ? classifier_.ClassifyTruncated(record.payload)
                                 : classifier_.Classify(record.payload);
    if (kind == PayloadKind::kText) return Kind::kText;
    return kind == PayloadKind::kMessage && IsWithinDepthLimit(record.payload)
               ? Kind::kMessage
               : Kind::kBytes;
  }

  // Whether the groups in `payload` stay within `max_depth` if it is read as a
  // message. A heuristic classification must not make valid input fail.
  bool IsWithinDepthLimit(absl::string_view payload) const {
    int level = depth() + 1;
    const char* const payload_end = GetEnd(payload);
    for (const char* position = payload.data(); position != nullptr &&
                                                position < payload_end &&
                                                level <= options_.max_depth;) {
      const VarintReadResult tag = ReadVarint32(position, payload_end);
      const WireType type = GetTagWireType(static_cast<uint32_t>(tag.value));
      if (type == WireType::kStartGroup || type == WireType::kEndGroup) {
        level += type == WireType::kStartGroup ? 1 : -1;
        position = tag.next;
      } else {
        Record record;
        position = ReadRecord(position, payload_end, record);
      }
    }
    return level <= options_.max_depth;
  }

  absl::Status EmitField(Kind kind, const Record& record, bool is_truncated) {
    return on_field_({kind, GetOffset(record.begin), depth(), record.number(),
                      record.raw, record.payload, is_truncated});
  }

  absl::Status CloseLevel() {
    const uint32_t number = open_levels_.back().record.number();
    open_levels_.pop_back();
    return on_field_({Kind::kEnd, GetOffset(cursor_), depth(), number, 0, {}});
  }

  void SaveParseError(const char* position) {
    if (!first_error_.ok()) return;
    const WireParseError error = DiagnoseRecord(position, end());
    SaveError(error.position, error.cause);
  }
  void SaveError(const char* position, const absl::Status& cause) {
    first_error_.Update(
        AnnotateStatus(absl::StrCat("byte ", GetOffset(position)), cause));
  }

  absl::string_view bytes_;
  const RawOptions& options_;
  OnField on_field_;
  const char* cursor_;
  std::vector<OpenLevel> open_levels_;
  PayloadClassifier classifier_;
  absl::Status first_error_;
  bool is_stopped_ = false;
};

}  // namespace
}  // namespace internal

absl::Status VisitRawFields(
    absl::string_view bytes, const RawOptions& options,
    absl::FunctionRef<absl::Status(const RawField&)> on_field) {
  if (bytes.size() > kMaxMessageBytes) {
    return MakeMessageTooLargeError(bytes.size());
  }
  RawOptions bounded = options;
  bounded.max_depth = std::clamp(options.max_depth, 0, kHighestMaxDepth);
  return internal::RawWalker(bytes, bounded, on_field).Run();
}

}  // namespace dynmsg
