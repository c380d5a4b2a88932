// The values that a diff compares, and functions that read their children.

#ifndef DYNMSG_INSPECT_INTERNAL_DIFF_DIFF_VALUE_H_
#define DYNMSG_INSPECT_INTERNAL_DIFF_DIFF_VALUE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/inspect/diff.h"
#include "dynmsg/inspect/internal/diff/ignored_values.h"
#include "dynmsg/inspect/internal/payload_classifier.h"
#include "dynmsg/path/internal/program.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/source/internal/wire_source.h"
#include "dynmsg/source/view.h"
#include "dynmsg/wire/internal/record.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {

// DiffOptions, checked against a type.
struct DiffRules {
  Type type;
  std::vector<std::string> keys;
  std::vector<std::shared_ptr<const PathProgram>> ignore;
  double tolerance;
};

using WireParts = absl::InlinedVector<absl::string_view, 1>;

class DiffInput;

// A value and its location. It points to its parent, which must outlive it.
struct DiffValue {
  bool is_message() const { return layout != nullptr; }
  const FieldPathNode* path_node() const {
    return step.has_value() ? &*step : nullptr;
  }
  ValueView view() const;

  DiffInput* input = nullptr;
  std::optional<FieldPathNode> step = std::nullopt;
  IgnoredValues::Cursor ignore = {};
  int depth = 0;
  FieldType type = FieldType::TYPE_MESSAGE;
  const FieldInfo* field = nullptr;  // Null if unknown, a root or a payload.
  Scalar scalar = {};
  const MessageLayout* layout = nullptr;
  WireParts parts = {};
};

// One top-level message of the first or second input.
class DiffInput {
 public:
  enum class InputSide : uint8_t { kBefore, kAfter };

  // The bytes must outlive it. A `record` with no number or key is omitted from
  // errors and differences.
  DiffInput(const DiffRules& rules, InputSide side, WireNode bytes,
            const DiffRecord& record = {});
  DiffInput(const DiffInput&) = delete;
  DiffInput& operator=(const DiffInput&) = delete;

  // Checks the size and finds the values to ignore. Call it before
  // GetRootValue.
  absl::Status Prepare();
  DiffValue GetRootValue();

  const DiffRules& rules() const { return rules_; }
  const DiffRecord* record() const;
  WireSource& source() { return source_; }
  PayloadClassifier& classifier() { return classifier_; }

  // The cached fingerprints of large list elements, by address. Without the
  // cache, each level of nested lists would hash its descendants again.
  absl::flat_hash_map<const char*, uint64_t>& fingerprints() {
    return fingerprints_;
  }

  // Returns the status of a call on source() that returned `ok`. Not for a call
  // that its visitor stopped.
  absl::Status GetReadStatus(bool ok) const {
    return ok ? absl::OkStatus() : AnnotateWithInput(source_.status());
  }

 private:
  absl::Status AnnotateWithInput(const absl::Status& status) const;

  const DiffRules& rules_;
  InputSide side_;
  WireParts bytes_;
  DiffRecord record_;
  WireSource source_;
  IgnoredValues ignored_;
  PayloadClassifier classifier_;
  absl::flat_hash_map<const char*, uint64_t> fingerprints_;
};

// Returns `record 7`, `record "key"`, or "" for null.
std::string FormatRecordName(const DiffRecord* record);

// Whether `a` and `b` have identical bytes or are floats within the tolerance,
// so that no recursive comparison is needed.
bool AreValuesShallowEqual(const DiffValue& a, const DiffValue& b);

// The known fields of a message that may have values, and its unknown fields,
// each sorted by number.
struct MessageFields {
  struct KnownField {
    const FieldInfo* field;
    WireParts runs;  // The byte ranges that contain the field.
  };

  // The records that one path segment selects. If the type declares the number,
  // the segment includes the wire type, so each wire type is a separate list.
  struct UnknownField {
    uint32_t id;  // The tag, with wire type kVarint unless `needs_wire_type`.
    bool needs_wire_type;
    std::vector<Record> records;
  };

  absl::InlinedVector<KnownField, 4> known;
  std::vector<UnknownField> unknown;
};

// `message` may also be an unknown field that is known to parse.
absl::Status ReadMessageFields(const DiffValue& message, MessageFields& fields);

// Visits the values of one field, ignored ones too, until `on_value` fails or
// returns false. The key of a map's value is valid during the call.
absl::Status ForEachValue(
    const DiffValue& message, const FieldInfo& field, WireNode runs,
    absl::FunctionRef<absl::StatusOr<bool>(DiffValue& value)> on_value);

// Makes the value of a singular field. The `value` field of an Any becomes a
// message if the schema has its type.
DiffValue MakeFieldValue(const DiffValue& message, const FieldInfo& field,
                         const FieldValue<WireNode>& field_value);
DiffValue MakeElementValue(const DiffValue& message, const FieldInfo& field,
                           size_t index,
                           const FieldValue<WireNode>& field_value);

// The values of an unknown field.
class UnknownValueList {
 public:
  // Unless `is_indexed`, there is at most one value and its path has no index.
  UnknownValueList(const DiffValue& message,
                   const MessageFields::UnknownField* values, bool is_indexed);

  size_t size() const {
    return values_ == nullptr ? 0 : values_->records.size();
  }
  DiffValue operator()(size_t index) const;

 private:
  const DiffValue& message_;
  const MessageFields::UnknownField* values_;  // Null for none.
  bool is_indexed_;
  UnknownFieldInfo field_;
};

// Reinterprets `bytes` as a message of `type`.
DiffValue MakePayloadValue(const DiffValue& bytes, const MessageLayout& type);

// Returns the type URL of `any`, or "" if `any` is malformed.
absl::string_view GetTypeUrl(const DiffValue& any);

}  // namespace dynmsg::internal

#endif  // DYNMSG_INSPECT_INTERNAL_DIFF_DIFF_VALUE_H_
