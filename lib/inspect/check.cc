#include "dynmsg/inspect/check.h"

#include <cstddef>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/hash/hash.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/color.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/inspect/internal/report_strings.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/internal/required_fields.h"
#include "dynmsg/source/internal/validate.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/source/internal/wire_source.h"
#include "dynmsg/source/view.h"
#include "dynmsg/wire/internal/record.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg {
namespace {

using internal::FieldInfo;
using internal::FieldLocation;
using internal::FieldPathNode;
using internal::MessageLayout;
using internal::Scalar;
using internal::WireSource;

// Longer paths are truncated, so that a finding has a bounded size.
constexpr size_t kMaxPathBytes = 300;

// Truncates map keys before formatting, so that the time is bounded too.
std::string FormatShortenedPath(const FieldPathNode* path_node) {
  if (path_node == nullptr) return "";
  std::deque<FieldPathNode> nodes;
  std::deque<Scalar> keys;
  for (; path_node != nullptr; path_node = path_node->parent) {
    FieldPathNode& node = nodes.emplace_front(*path_node);
    if (nodes.size() > 1) nodes[1].parent = &node;
    if (node.kind != FieldPathNode::Kind::kEntry) continue;
    node.key = &keys.emplace_back(
        Scalar{node.key->bits, node.key->bytes.substr(0, kMaxPathBytes)});
  }
  std::string path = FormatFieldPathForError(&nodes.back());
  if (path.size() <= kMaxPathBytes) return path;
  return absl::StrCat(internal::TruncateAtCharacter(path, kMaxPathBytes),
                      "...");
}

// Tracks the field path of the record being validated.
class PathTracker final : public internal::WireObserver {
 public:
  using OnMessage = absl::FunctionRef<void(const MessageLayout&)>;
  using OnLocatedError = absl::FunctionRef<bool(
      const char* position, const FieldPathNode*, const absl::Status& cause)>;

  PathTracker(const FieldPathNode* root, OnMessage on_message,
              OnLocatedError on_error)
      : root_(root), on_message_(on_message), on_error_(on_error) {}

  void OnEnter(const MessageLayout* layout) override {
    if (layout != nullptr) on_message_(*layout);
    levels_.emplace_back();
  }
  void OnLeave() override { levels_.pop_back(); }

  void OnRecord(const FieldInfo* field, absl::string_view payload) override {
    NestingLevel& level = levels_.back();
    level.field = field;
    level.payload = payload;
    level.key.reset();
    if (field != nullptr && IsIndexed(*field)) ++level.element_counts[field];
  }

  bool OnError(const char* position, const absl::Status& cause) override {
    std::deque<FieldPathNode> nodes;
    const FieldPathNode* path_node = root_;
    for (size_t i = 0; i < levels_.size() && levels_[i].field != nullptr; ++i) {
      path_node = &nodes.emplace_back(MakePathNode(levels_[i], path_node));
      if (levels_[i].field->is_map) ++i;  // An entry adds no path node.
    }
    return on_error_(position, path_node, cause);
  }

 private:
  // The state of one nesting level: its current record and element counts.
  struct NestingLevel {
    const FieldInfo* field = nullptr;
    absl::string_view payload;
    std::optional<Scalar> key;  // Of a map entry; read on first use.
    absl::flat_hash_map<const FieldInfo*, size_t> element_counts;
  };

  // Whether each record is one list element: not for maps or packable fields.
  static bool IsIndexed(const FieldInfo& field) {
    return field.repeated && !field.is_map && field.packed_tag == field.tag;
  }

  static FieldPathNode MakePathNode(NestingLevel& level,
                                    const FieldPathNode* parent) {
    const FieldInfo& field = *level.field;
    if (IsIndexed(field)) {
      return FieldPathNode::MakeElement(parent, field,
                                        level.element_counts[&field] - 1);
    }
    if (!field.is_map || level.payload.empty()) {
      return FieldPathNode::MakeField(parent, field);
    }
    if (!level.key.has_value()) {
      WireSource::MapEntry entry;
      WireSource(*field.parent, {}).ReadEntry(level.payload, field, entry);
      level.key = entry.key;
    }
    return FieldPathNode::MakeEntry(parent, field, *level.key);
  }

  const FieldPathNode* root_;
  OnMessage on_message_;
  OnLocatedError on_error_;
  std::vector<NestingLevel> levels_;
};

}  // namespace

// Makes two passes over each message or Any payload. The first reads every
// record, as a parser does. The second checks required fields and payloads on
// merged values; it skips malformed bytes, which the first has reported.
class MessageChecker::MessageWalker {
 public:
  MessageWalker(MessageChecker& checker, absl::string_view root,
                OnFinding on_finding)
      : checker_(checker),
        layout_(checker.type_.layout()),
        root_(root),
        on_finding_(on_finding) {}

  absl::Status Run() {
    const FieldLocation root{.message_begin = root_.data()};
    if (root_.size() > kMaxMessageBytes) {
      ReportError(root, MakeMessageTooLargeError(root_.size()));
    } else {
      CheckBytes(layout_, root_, root);
    }
    return callback_status_;
  }

 private:
  // These functions return whether to continue.
  bool CheckBytes(const MessageLayout& layout, absl::string_view bytes,
                  const FieldLocation& location) {
    bool needs_second_pass = false;
    const auto on_message = [&](const MessageLayout& type) {
      needs_second_pass = needs_second_pass || NeedsSecondPass(type);
    };
    const auto on_error = [&](const char* position,
                              const FieldPathNode* path_node,
                              const absl::Status& cause) {
      return ReportError({path_node, position}, cause);
    };
    PathTracker tracker(location.path_node, on_message, on_error);
    checker_.totals_.unknown_fields +=
        ObserveWire(layout, bytes, location.depth, tracker).unknown_fields;
    if (!callback_status_.ok()) return false;
    const auto on_missing = [&](const FieldLocation& field) {
      return ReportFinding(field, ErrorReason::kMissingRequiredField,
                           "a required field is missing");
    };
    const auto on_any = [&](absl::string_view url, absl::string_view payload,
                            const FieldLocation& any) {
      return CheckPayload(url, payload, any);
    };
    return !needs_second_pass ||
           VisitMissingRequiredFields(MessageView(Type(layout), bytes),
                                      {on_missing, on_any}, location);
  }

  bool CheckPayload(absl::string_view url, absl::string_view payload,
                    const FieldLocation& any) {
    if (const MessageLayout* type = layout_.FindPayloadType(url)) {
      if (any.depth >= layout_.max_depth()) {
        return ReportError(any, MakeDepthLimitError(layout_.max_depth()));
      }
      const FieldPathNode path_node =
          FieldPathNode::MakePayload(any.path_node, *type);
      return CheckBytes(*type, payload,
                        {&path_node, any.message_begin, any.depth + 1});
    }
    if (url.empty()) {
      return payload.empty() ||
             ReportFinding(any, ErrorReason::kMalformed,
                           "an Any has a payload but no type");
    }
    return !checker_.warned_url_hashes_.insert(absl::HashOf(url)).second ||
           ReportFinding(
               any, ErrorReason::kUnknownAnyType,
               absl::StrCat("the schema has no type for ", QuoteForError(url),
                            ", so such payloads are not checked"));
  }

  bool ReportError(const FieldLocation& location, const absl::Status& cause) {
    const bool is_malformed =
        absl::IsDataLoss(cause) &&
        (GetErrorReason(cause) != ErrorReason::kTruncated ||
         IsInCompleteRecord(location.message_begin));
    return ReportFinding(
        location,
        is_malformed ? ErrorReason::kMalformed : GetErrorReason(cause),
        cause.message());
  }

  // Whether `position` is in a complete top-level record, so that more input
  // would not resolve an error there.
  bool IsInCompleteRecord(const char* position) {
    if (readable_end_ == nullptr) {
      readable_end_ = internal::GetEnd(internal::GetParsablePrefix(root_));
    }
    return position < readable_end_;
  }

  bool ReportFinding(const FieldLocation& location, ErrorReason reason,
                     absl::string_view problem) {
    const bool is_warning = reason == ErrorReason::kUnknownAnyType;
    ++(is_warning ? checker_.totals_.warnings : checker_.totals_.errors);
    callback_status_ = on_finding_(
        {is_warning, static_cast<size_t>(location.message_begin - root_.data()),
         FormatShortenedPath(location.path_node), std::string(problem),
         reason});
    return callback_status_.ok();
  }

  bool NeedsSecondPass(const MessageLayout& type) {
    const auto [entry, is_new] = needs_second_pass_.try_emplace(&type);
    if (is_new) {
      // A map's value is a message even where the entry omits it.
      entry->second = type.is_any() || DeclaresRequiredField(type) ||
                      (type.descriptor().map_key() != nullptr &&
                       type.fields()[1].is_message() &&
                       DeclaresRequiredField(type.fields()[1].message()));
    }
    return entry->second;
  }

  MessageChecker& checker_;
  const MessageLayout& layout_;
  absl::string_view root_;
  OnFinding on_finding_;
  absl::flat_hash_map<const MessageLayout*, bool> needs_second_pass_;
  const char* readable_end_ = nullptr;  // Computed on first use.
  absl::Status callback_status_;
};

absl::Status MessageChecker::Check(absl::string_view bytes,
                                   OnFinding on_finding) {
  ++totals_.messages;
  return MessageWalker(*this, bytes, on_finding).Run();
}

std::string FormatFinding(absl::string_view location,
                          const CheckFinding& finding,
                          const FindingStyle& style) {
  std::string position_text = finding.path;
  if (style.offsets) {
    position_text =
        absl::StrCat("byte ", finding.offset,
                     position_text.empty() ? "" : ", in ", position_text);
  }
  return absl::StrCat(
      location, location.empty() ? "" : ": ",
      ColorizeText(style.color, AnsiStyle::kBold, position_text),
      position_text.empty() ? "" : ": ",
      finding.is_warning
          ? ColorizeText(style.color, AnsiStyle::kYellow, "warning")
          : ColorizeText(style.color, AnsiStyle::kRed, "error"),
      ": ", finding.message, "\n");
}

std::string FormatCheckTotals(absl::string_view location,
                              const CheckTotals& totals,
                              const FindingStyle& style) {
  using internal::FormatCount;
  const bool ok = totals.errors == 0;
  std::string line =
      absl::StrCat(location, location.empty() ? "" : ": ",
                   ok ? ColorizeText(style.color, AnsiStyle::kGreen, "ok")
                      : ColorizeText(style.color, AnsiStyle::kRed,
                                     FormatCount(totals.errors, "error")));
  if (totals.messages != 1) {
    absl::StrAppend(&line, ok ? ", " : " in ",
                    FormatCount(totals.messages, "message"));
  }
  if (totals.warnings > 0) {
    absl::StrAppend(&line, "; ", FormatCount(totals.warnings, "warning"));
  }
  if (totals.unknown_fields > 0) {
    absl::StrAppend(&line, "; ",
                    FormatCount(totals.unknown_fields, "unknown field"));
  }
  return line + "\n";
}

}  // namespace dynmsg
