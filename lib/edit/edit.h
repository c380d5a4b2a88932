// Edits by field path, applied to serialized bytes, text format and messages.
//
//   Path devices = *Path::Compile(graph_type, "node[*].device");
//   std::string out = *Edit::Set(devices, "/cpu:0")->Apply(bytes);
//
// Targets are selected before any modification, and a failed edit modifies
// nothing. In bytes and text, everything except the targets is preserved byte
// for byte. An Edit is immutable, cheap to copy and thread-safe. docs/paths.md
// specifies the rules.

#ifndef DYNMSG_EDIT_EDIT_H_
#define DYNMSG_EDIT_EDIT_H_

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/format/value_text.h"
#include "dynmsg/message/builder.h"
#include "dynmsg/message/value.h"
#include "dynmsg/path/path.h"
#include "dynmsg/schema/schema.h"
#include "google/protobuf/message.h"

namespace dynmsg {

namespace internal {
class EditStep;
}  // namespace internal

// A value in command-line syntax. `text` is parsed as the target's type.
struct Typed {
  std::string text;
  BytesStyle bytes = BytesStyle::kEscaped;
};

// A new value: anything that converts to a Value, or a Typed.
struct EditValue {
  // NOLINTBEGIN(google-explicit-constructor): these are the accepted arguments.
  template <std::convertible_to<Value> T>
  EditValue(T&& value) : content(Value(std::forward<T>(value))) {}
  EditValue(Typed typed) : content(std::move(typed)) {}
  // NOLINTEND(google-explicit-constructor)

  std::variant<Value, Typed> content;
};

struct EditOptions {
  // Also after a wildcard, slice, filter or `..`, create absent parents and map
  // entries and displace other oneof members, instead of skipping those
  // targets.
  bool create = false;
  // Allow the result to lack required fields that were not missing in the
  // input.
  bool partial = false;
  // Make `..` skip an Any whose type is not in the schema. Otherwise that is an
  // error, since the payload may contain a target.
  bool force = false;
};

// The statistics of an edit. Each Apply call accumulates into the report, so
// one report can cover a stream.
struct EditReport {
  struct Step {
    // Adds the counts of `other`, which must cover later messages.
    void Merge(const Step& other);

    size_t matched = 0;  // Targets, including those that already had the value.
    size_t skipped = 0;  // Targets that need EditOptions::create.
    std::string first_skipped_path = {};
    std::string first_skip_cause = {};  // Such as `the map has no key "gift"`.
    SelectionReport selection = {};
  };
  absl::InlinedVector<Step, 1> steps;
  // For bytes and text: the output differs from the input.
  bool changed = false;
  // In at least one Apply call, the last modifying step deleted the root
  // message: `del .`.
  bool deleted_message = false;
};

enum class EditVerb : uint8_t {
  kSet,
  kAdd,
  kDelete,
  kMerge,
  kSubstitute,
  kKeep
};

// Returns "set", "add", "del", "merge", "sub" or "keep".
absl::string_view GetEditVerbName(EditVerb verb);

struct EditStepInfo {
  EditVerb verb;
  std::string name;  // Location, verb and path: "fix.edits:3: set a.b".
};

// The factory functions validate values against `path`. They return the errors
// of Builder::SetField, or InvalidArgument if the verb does not support `path`.
class Edit {
 public:
  // Sets a field, a whole list or map, an element or a map entry.
  static absl::StatusOr<Edit> Set(const Path& path, const EditValue& value,
                                  const EditOptions& options = {});

  // Appends to a list, or inserts before `index`, which counts from the end if
  // it is negative.
  static absl::StatusOr<Edit> Add(const Path& path,
                                  std::vector<EditValue> values,
                                  const EditOptions& options = {});
  static absl::StatusOr<Edit> Insert(const Path& path, int64_t index,
                                     std::vector<EditValue> values,
                                     const EditOptions& options = {});

  // Clears fields and oneofs, and removes elements and map entries.
  static absl::StatusOr<Edit> Delete(const Path& path,
                                     const EditOptions& options = {});

  // Merges into a message as Builder::MergeFrom does, or into a list or map.
  static absl::StatusOr<Edit> Merge(const Path& path, const EditValue& value,
                                    const EditOptions& options = {});

  // Replaces every match of an RE2 `pattern` in strings and bytes. In
  // `replacement`, \1 to \9 refer to capture groups and \0 to the whole match.
  static absl::StatusOr<Edit> Substitute(const Path& path,
                                         absl::string_view pattern,
                                         absl::string_view replacement,
                                         const EditOptions& options = {});

  // Deletes everything except the values that `paths` select and their
  // ancestors; with no match, deletes everything. Also removes, at any depth,
  // records that a parser would discard and unknown fields that no path
  // selects. Each element of `paths` may be a comma-separated list, as in a
  // FieldMask.
  static absl::StatusOr<Edit> Keep(const Type& type,
                                   absl::Span<const std::string> paths,
                                   const EditOptions& options = {});

  // Applies `edits` in order and atomically, each to the result of the previous
  // one. All must have the same type. Required fields are checked once, after
  // the last edit.
  static absl::StatusOr<Edit> Sequence(absl::Span<const Edit> edits,
                                       const EditOptions& options = {});

  const Type& type() const;

  // Returns a copy whose errors are prefixed with `location`, such as
  // "fix.edits:3".
  Edit AttachSourceLocation(absl::string_view location) const;

  std::vector<EditStepInfo> GetStepInfos() const;

  // Apply returns the errors of Path::Select, and:
  //   OutOfRange: an index is outside the bounds of its list.
  //   FailedPrecondition: a required field would be missing, or `..` visits an
  //     Any of an unknown type (ErrorReason::kUnknownAnyType).
  // A step with no match is not an error; `report` receives its match count.
  absl::StatusOr<std::string> Apply(absl::string_view bytes,
                                    EditReport* report = nullptr) const;
  absl::Status Apply(Builder& builder, EditReport* report = nullptr) const;
  absl::Status Apply(google::protobuf::Message& proto,
                     EditReport* report = nullptr) const;

  // Writes the edited bytes to `sink` without buffering a copy. `sink` is first
  // called after all other failures are excluded and `report` is complete.
  absl::Status Apply(absl::string_view bytes, Sink sink,
                     EditReport* report = nullptr) const;

  // Edits text format, preserving comments and layout.
  absl::StatusOr<std::string> ApplyToText(absl::string_view text,
                                          EditReport* report = nullptr) const;

 private:
  struct LocatedStep {
    std::shared_ptr<const internal::EditStep> step;
    std::string location;
  };
  class Executor;

  static absl::StatusOr<Edit> MakeSingleStepEdit(
      absl::StatusOr<std::shared_ptr<const internal::EditStep>> step,
      const EditOptions& options);

  Edit(std::vector<LocatedStep> steps, const EditOptions& options)
      : steps_(std::move(steps)), options_(options) {}

  std::vector<LocatedStep> steps_;
  EditOptions options_;  // Only `partial` and `force` are used.
};

}  // namespace dynmsg

#endif  // DYNMSG_EDIT_EDIT_H_
