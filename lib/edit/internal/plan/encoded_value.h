// An edit's operands, validated and encoded once for all targets of a terminal
// step.

#ifndef DYNMSG_EDIT_INTERNAL_PLAN_ENCODED_VALUE_H_
#define DYNMSG_EDIT_INTERNAL_PLAN_ENCODED_VALUE_H_

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "dynmsg/edit/edit.h"
#include "dynmsg/edit/internal/plan/plan_node.h"
#include "dynmsg/message/builder.h"
#include "dynmsg/path/internal/step.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/canonical.h"
#include "dynmsg/source/internal/source.h"
#include "dynmsg/source/internal/view_access.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {

class EncodedValue {
 public:
  // `terminal_step` is the kEmit or kContainer step of the target. With
  // `as_elements`, each operand is an element of that list; otherwise there is
  // one operand.
  static absl::StatusOr<std::unique_ptr<EncodedValue>> Encode(
      const BoundStep& terminal_step, absl::Span<const EditValue> operands,
      bool as_elements);

  const PlanValue& value() const { return value_; }
  // Empty for a scalar.
  const CanonicalForm& canonical_form() const { return canonical_form_; }
  // The path of a required field that is missing from the value, or empty.
  const std::string& missing_field_path() const { return missing_field_path_; }

 private:
  explicit EncodedValue(bool redact) : redact_(redact) {}

  absl::Status AddMessage(const MessageLayout& type, const EditValue& operand);
  absl::Status AddField(const FieldInfo& field,
                        absl::Span<const EditValue> operands, bool as_elements);
  absl::Status AddUnknownField(const FieldInfo& field,
                               const EditValue& operand);
  absl::Status AddItem(const FieldInfo& field,
                       const FieldValue<ProtoNode>& item);
  absl::Status AddProto(const MessageLayout& type, ProtoNode message);
  Scalar CopyScalar(const Scalar& scalar);

  bool redact_;  // Whether error messages omit the operands.
  std::deque<std::string> storage_;
  std::vector<Scalar> items_;
  std::vector<Scalar> keys_;
  PlanValue value_;
  CanonicalForm canonical_form_;
  std::string missing_field_path_;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_EDIT_INTERNAL_PLAN_ENCODED_VALUE_H_
