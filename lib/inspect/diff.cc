#include "dynmsg/inspect/diff.h"

#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/base/suggest.h"
#include "dynmsg/inspect/internal/diff/diff_value.h"
#include "dynmsg/inspect/internal/diff/stream_diff.h"
#include "dynmsg/inspect/internal/diff/value_comparer.h"
#include "dynmsg/path/internal/parser.h"
#include "dynmsg/path/internal/program.h"
#include "dynmsg/path/internal/syntax.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/view_access.h"

namespace dynmsg {
namespace {

using internal::DiffRules;
using internal::FieldInfo;
using internal::MessageLayout;
using internal::PathProgram;
using internal::ValueComparer;
using internal::ViewAccess;

// Searches the types reachable from `root` for a singular field named `key`.
class KeyFieldSearch {
 public:
  explicit KeyFieldSearch(absl::string_view key) : key_(key), suggester_(key) {}

  absl::Status Run(const Type& root) {
    EnqueueType(root.layout());
    while (!pending_.empty()) {
      const MessageLayout& type = *pending_.back();
      pending_.pop_back();
      if (VisitType(type)) return absl::OkStatus();
      if (type.is_any()) EnqueueAllTypes(root.schema());
    }
    return absl::NotFoundError(absl::StrCat(
        "no message within ", root.full_name(), " has a singular field ",
        QuoteForError(key_), " to match by", suggester_.FormatHint()));
  }

 private:
  void EnqueueType(const MessageLayout& type) {
    if (visited_.insert(&type).second) pending_.push_back(&type);
  }

  void EnqueueAllTypes(const Schema& schema) {
    for (const std::string& name : schema.ListTypeNames()) {
      if (const auto type = schema.FindType(name); type.ok()) {
        EnqueueType(type->layout());
      }
    }
  }

  // Enqueues the field types of `type`. Returns whether `type` has the key.
  bool VisitType(const MessageLayout& type) {
    for (const auto fields : {type.fields(), type.extensions()}) {
      for (const FieldInfo& field : fields) {
        const FieldInfo& value = field.value_field();
        if (value.is_message()) EnqueueType(value.message());
        if (field.repeated || field.descriptor->is_extension()) continue;
        if (field.descriptor->name() == key_ ||
            field.descriptor->json_name() == key_) {
          return true;
        }
        suggester_.AddCandidate(field.descriptor->name());
      }
    }
    return false;
  }

  absl::string_view key_;
  internal::Suggester suggester_;
  absl::flat_hash_set<const MessageLayout*> visited_;
  std::vector<const MessageLayout*> pending_;
};

absl::StatusOr<std::shared_ptr<const PathProgram>> CompileIgnoredPath(
    const Type& type, absl::string_view text) {
  ABSL_ASSIGN_OR_RETURN(
      auto path, PathProgram::Compile(type, text, internal::ParsePath, {}));
  for (const internal::Selector& selector : path->query()) {
    if (internal::Selector::IsComputed(selector.kind)) {
      return absl::InvalidArgumentError(absl::StrCat(
          QuoteForError(text), " computes a value; name the fields to ignore"));
    }
  }
  return path;
}

// Returns the bytes of `message`. Serializes it to `copy` only if it is not one
// contiguous byte range.
absl::StatusOr<absl::string_view> GetMessageBytes(const MessageView& message,
                                                  const Type& type,
                                                  std::string& copy) {
  if (message.type().full_name() != type.full_name()) {
    return absl::InvalidArgumentError(absl::StrCat("expected a ",
                                                   type.full_name(), ", got a ",
                                                   message.type().full_name()));
  }
  if (const auto* proto = ViewAccess::proto(message); proto != nullptr) {
    const size_t size = proto->ByteSizeLong();
    if (size > kMaxMessageBytes) return MakeMessageTooLargeError(size);
  } else if (ViewAccess::wire(message).size() == 1) {
    return ViewAccess::wire(message).front();
  }
  return copy = message.ToBytes();
}

}  // namespace

absl::StatusOr<Differ> Differ::Create(const Type& type,
                                      const DiffOptions& options) {
  if (!(options.tolerance >= 0)) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the tolerance must be zero or more, not ", options.tolerance));
  }
  DiffRules rules{type, options.keys, {}, options.tolerance};
  for (const std::string& key : options.keys) {
    ABSL_RETURN_IF_ERROR(KeyFieldSearch(key).Run(type));
  }
  for (const std::string& text : options.ignore) {
    ABSL_ASSIGN_OR_RETURN(auto path, CompileIgnoredPath(type, text));
    rules.ignore.push_back(std::move(path));
  }
  return Differ(std::make_shared<const DiffRules>(std::move(rules)));
}

absl::StatusOr<bool> Differ::Compare(const MessageView& before,
                                     const MessageView& after,
                                     OnDifference on_difference) const {
  std::string old_copy;
  std::string new_copy;
  ABSL_ASSIGN_OR_RETURN(const absl::string_view old_bytes,
                        GetMessageBytes(before, rules_->type, old_copy));
  ABSL_ASSIGN_OR_RETURN(const absl::string_view new_bytes,
                        GetMessageBytes(after, rules_->type, new_copy));
  return CompareRecords({old_bytes}, {new_bytes}, on_difference);
}

absl::StatusOr<bool> Differ::CompareRecords(const DiffRecord& before,
                                            const DiffRecord& after,
                                            OnDifference on_difference) const {
  ValueComparer comparer(on_difference);
  ABSL_RETURN_IF_ERROR(DiffRecords(*rules_, &before, &after, comparer));
  return comparer.found_difference();
}

absl::StatusOr<bool> Differ::CompareStreams(RecordCallback before,
                                            RecordCallback after,
                                            OnDifference on_difference) const {
  ValueComparer comparer(on_difference);
  ABSL_RETURN_IF_ERROR(DiffStreams(*rules_, before, after, comparer));
  return comparer.found_difference();
}

}  // namespace dynmsg
