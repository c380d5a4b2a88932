// One operation of an oracle script, with its target and arguments.

#ifndef DYNMSG_TESTS_MESSAGE_JAVA_SCRIPT_CALL_H_
#define DYNMSG_TESTS_MESSAGE_JAVA_SCRIPT_CALL_H_

#include <cstdint>
#include <deque>
#include <memory>
#include <sstream>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/message/builder.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg::test {

// A result that is printed but cannot be used as an argument.
struct FormattedResult {
  std::string text;
};

// The value of a script variable or the result of an operation.
using ScriptObject =
    std::variant<FormattedResult, Value, std::shared_ptr<Builder>,
                 std::shared_ptr<std::istringstream>>;

// Variable names and values, in order of first binding.
using ScriptVariables = std::vector<std::pair<std::string, ScriptObject>>;

// Returns the message or builder in `object`, or null.
const MessageOrBuilder* GetMessageOrBuilder(const ScriptObject& object);

// Consumes argument cells from left to right. Methods throw ScriptError if a
// cell is missing or has the wrong type.
class ScriptCall {
 public:
  using FieldDescriptor = google::protobuf::FieldDescriptor;

  ScriptCall(const ScriptVariables& variables,
             std::deque<absl::string_view> cells)
      : variables_(variables), cells_(std::move(cells)) {}

  // Consumes the target cell and gets each child builder on its path.
  absl::Status ResolveTarget();

  const MessageOrBuilder& target() const;
  Builder& builder() const;
  std::istringstream& target_stream() const;
  // Returns the target if it is a message, otherwise its BuildPartial().
  Message GetTargetSnapshot() const;

  bool NextIsIndex() const;
  bool NextIsOneof() const;
  const FieldDescriptor& ConsumeField();
  const google::protobuf::OneofDescriptor& ConsumeOneof();
  int64_t ConsumeIndex();
  Value ConsumeValue();
  std::string ConsumeBytes();
  std::istringstream& ConsumeStream();
  ParseOptions ConsumeOptions();

  // Returns the last builder consumed as a value, or else the target.
  const MessageOrBuilder& GetLastBuilderOrTarget() const;

 private:
  absl::string_view ConsumeCell();
  const ScriptObject& GetVariable(absl::string_view name) const;
  const FieldDescriptor& FindField(absl::string_view name) const;

  const ScriptVariables& variables_;
  std::deque<absl::string_view> cells_;
  ScriptObject target_;
  const Builder* builder_argument_ = nullptr;
};

// Runs the Java method `name`, in which X is a placeholder for a field name.
absl::StatusOr<ScriptObject> RunJavaMethod(absl::string_view name,
                                           ScriptCall& call);

}  // namespace dynmsg::test

#endif  // DYNMSG_TESTS_MESSAGE_JAVA_SCRIPT_CALL_H_
