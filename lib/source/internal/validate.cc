#include "dynmsg/source/internal/validate.h"

#include <cstdint>

#include "absl/base/attributes.h"
#include "absl/base/optimization.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/locate.h"
#include "dynmsg/source/internal/utf8.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/wire/internal/record.h"
#include "utf8_validity.h"

namespace dynmsg::internal {
namespace {

// An observer that stores the first error. Its other callbacks are no-ops.
struct FirstErrorObserver {
  static void OnEnter(const MessageLayout* /*layout*/) {}
  static void OnLeave() {}
  static void OnRecord(const FieldInfo* /*field*/,
                       absl::string_view /*payload*/) {}
  bool OnError(const char* error_position, const absl::Status& error_cause) {
    position = error_position;
    cause = error_cause;
    return false;
  }

  const char* position = nullptr;
  absl::Status cause;
};

// Each function returns whether to continue. `layout` is null in an unknown
// group.
template <typename Observer>
class WireValidator {
 public:
  WireValidator(Observer& observer, int max_depth, bool parse_extensions)
      : observer_(observer),
        max_depth_(max_depth),
        parse_extensions_(parse_extensions) {}

  bool CheckMessage(const MessageLayout* layout, absl::string_view bytes,
                    int depth) {
    observer_.OnEnter(layout);
    const bool should_continue = ForEachRecord(
        bytes,
        [&](Record& record) ABSL_ATTRIBUTE_ALWAYS_INLINE {
          return CheckRecord(layout, record, depth);
        },
        [&](const Record& record) ABSL_ATTRIBUTE_ALWAYS_INLINE {
          return ReportMalformedRecord(layout, record.tag, record.begin,
                                       GetEnd(bytes));
        });
    observer_.OnLeave();
    return should_continue &&
           (ABSL_PREDICT_TRUE(!checks_payloads) || layout == nullptr ||
            !layout->is_any() || CheckPayload(*layout, bytes, depth));
  }

  bool checks_payloads = false;
  WireSummary summary;

 private:
  ABSL_ATTRIBUTE_ALWAYS_INLINE bool CheckRecord(const MessageLayout* layout,
                                                Record& record, int depth) {
    const bool is_group = record.wire_type() == WireType::kStartGroup;
    const FieldInfo* field =
        layout == nullptr ? nullptr : FindRecordField(*layout, record);
    if (ABSL_PREDICT_FALSE(!parse_extensions_) && field != nullptr &&
        field->descriptor->is_extension()) {
      field = nullptr;
    }
    observer_.OnRecord(field, record.payload);
    if (field == nullptr) {
      if (layout != nullptr) CountUnknownField(*layout, record);
      return record.wire_type() != WireType::kStartGroup ||
             CheckChild(nullptr, record, depth + 1);
    }
    if (field->is_message()) {
      summary.has_map_entries |= field->is_map;
      // A MessageSet's item is a level of its own.
      const int levels = field->in_message_set && is_group ? 2 : 1;
      return CheckChild(&field->message(), record, depth + levels);
    }
    if (record.tag != field->tag) {
      return CheckPacked(record.payload, field->wire_type());
    }
    return !field->checks_utf8 || IsUtf8(record.payload) ||
           ReportDataLoss(record.payload.data() +
                              utf8_range::SpanStructurallyValid(record.payload),
                          kInvalidUtf8Message);
  }

  ABSL_ATTRIBUTE_ALWAYS_INLINE bool CheckChild(const MessageLayout* layout,
                                               const Record& record,
                                               int depth) {
    if (ABSL_PREDICT_FALSE(depth > max_depth_)) {
      return observer_.OnError(record.begin, MakeDepthLimitError(max_depth_));
    }
    return CheckMessage(layout, record.payload, depth);
  }

  ABSL_ATTRIBUTE_NOINLINE bool CheckPayload(const MessageLayout& any,
                                            absl::string_view bytes,
                                            int depth) {
    const MessageLayout* type =
        any.FindPayloadType(FindLastRecord(bytes, any.fields()[0].tag).payload);
    const Record value = FindLastRecord(bytes, any.fields()[1].tag);
    return type == nullptr || value.payload.empty() ||
           CheckChild(type, value, depth + 1);
  }

  void CountUnknownField(const MessageLayout& layout, const Record& record) {
    ++summary.unknown_fields;
    const FieldInfo* declared = layout.FindField(record.number());
    if (summary.conflicting_field == nullptr && declared != nullptr &&
        !declared->AcceptsTag(record.tag)) {
      summary.first_wire_type_conflict = record.begin;
      summary.conflicting_field = declared;
    }
  }

  bool CheckPacked(absl::string_view payload, WireType type) {
    const char* const end = GetEnd(payload);
    const char* cursor = payload.data();
    if (type != WireType::kVarint) {
      cursor = end - payload.size() % (type == WireType::kFixed32 ? 4 : 8);
    }
    while (cursor < end) {
      const char* const next = ReadPackedElement(cursor, end, type).next;
      if (next == nullptr) {
        return ReportDataLoss(cursor, kMalformedPackedNumberMessage);
      }
      cursor = next;
    }
    return true;
  }

  ABSL_ATTRIBUTE_COLD bool ReportMalformedRecord(const MessageLayout* layout,
                                                 uint32_t tag,
                                                 const char* cursor,
                                                 const char* end) {
    const FieldInfo* field =
        layout == nullptr ? nullptr : layout->FindField(GetTagFieldNumber(tag));
    const bool is_known = field != nullptr && field->AcceptsTag(tag);
    observer_.OnRecord(is_known ? field : nullptr, {});
    const WireParseError error = DiagnoseRecord(cursor, end);
    return observer_.OnError(error.position, error.cause);
  }

  ABSL_ATTRIBUTE_COLD bool ReportDataLoss(const char* position,
                                          absl::string_view message) {
    return observer_.OnError(position, absl::DataLossError(message));
  }

  Observer& observer_;
  int max_depth_;
  bool parse_extensions_;
};

absl::Status ValidateUntilFirstError(const MessageLayout& layout,
                                     absl::string_view bytes, int depth,
                                     WireSummary* summary,
                                     bool parse_extensions,
                                     bool checks_payloads) {
  if (bytes.size() > kMaxMessageBytes) {
    return MakeMessageTooLargeError(bytes.size());
  }
  FirstErrorObserver first_error;
  WireValidator validator(first_error, layout.max_depth(), parse_extensions);
  validator.checks_payloads = checks_payloads;
  const bool valid = validator.CheckMessage(&layout, bytes, depth);
  if (summary != nullptr) *summary = validator.summary;
  if (valid) return absl::OkStatus();
  return AnnotateWireError(layout, {&bytes, 1}, first_error.position,
                           first_error.cause);
}

}  // namespace

absl::Status ValidateWire(const MessageLayout& layout, absl::string_view bytes,
                          int depth, WireSummary* summary,
                          bool parse_extensions) {
  return ValidateUntilFirstError(layout, bytes, depth, summary,
                                 parse_extensions, /*checks_payloads=*/false);
}

absl::Status ValidateWireAndPayloads(const MessageLayout& layout,
                                     absl::string_view bytes,
                                     WireSummary& summary) {
  return ValidateUntilFirstError(layout, bytes, 0, &summary,
                                 /*parse_extensions=*/true,
                                 /*checks_payloads=*/true);
}

WireSummary ObserveWire(const MessageLayout& layout, absl::string_view bytes,
                        int depth, WireObserver& observer) {
  WireValidator validator(observer, layout.max_depth(),
                          /*parse_extensions=*/true);
  validator.CheckMessage(&layout, bytes, depth);
  return validator.summary;
}

}  // namespace dynmsg::internal
