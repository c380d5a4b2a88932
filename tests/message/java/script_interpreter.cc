#include "tests/message/java/script_interpreter.h"

#include <deque>
#include <memory>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "dynmsg/message/builder.h"
#include "tests/message/java/script_call.h"
#include "tests/message/java/script_values.h"

namespace dynmsg::test {
namespace {

std::string FormatObject(const ScriptObject& object) {
  if (const auto* formatted = std::get_if<FormattedResult>(&object)) {
    return formatted->text;
  }
  if (const auto* value = std::get_if<Value>(&object)) {
    return FormatValue(*value);
  }
  const MessageOrBuilder* builder = GetMessageOrBuilder(object);
  return builder == nullptr
             ? "stream"
             : absl::StrCat("builder:", builder->type().full_name());
}

std::string FormatException(absl::string_view operation, const ScriptCall& call,
                            const absl::Status& error) {
  if (absl::IsOutOfRange(error)) return "IndexOutOfBoundsException";
  if (absl::IsInvalidArgument(error) || absl::IsNotFound(error)) {
    return "IllegalArgumentException";
  }
  if (!absl::IsFailedPrecondition(error) ||
      absl::StartsWith(operation, "parse")) {
    return "InvalidProtocolBufferException";
  }
  const auto paths = call.GetLastBuilderOrTarget().FindInitializationErrors();
  return "UninitializedMessageException " +
         FormatValue(Value::List(paths.begin(), paths.end()));
}

}  // namespace

std::string ScriptInterpreter::RunLine(absl::string_view line) {
  if (absl::StartsWith(line, "=")) return "";
  if (absl::StartsWith(line, "case\t")) {
    variables_.clear();
    BindVariable("a", std::make_shared<Builder>(
                          GetOracleType(line.substr(line.rfind('\t') + 1))));
  } else if (!line.empty() && !absl::StartsWith(line, "#")) {
    return absl::StrCat(line, "\n=\t", RunOperation(line), "\n");
  }
  return absl::StrCat(line, "\n");
}

std::string ScriptInterpreter::RunOperation(absl::string_view line) {
  std::deque<absl::string_view> cells = absl::StrSplit(line, '\t');
  absl::string_view operation = cells.front();
  cells.pop_front();
  const bool omit_state = absl::ConsumePrefix(&operation, "~");
  absl::string_view result_variable;
  if (!cells.empty() && absl::StartsWith(cells.back(), ">")) {
    result_variable = cells.back().substr(1);
    cells.pop_back();
  }
  ScriptCall call(variables_, std::move(cells));
  const absl::Status target_status = call.ResolveTarget();
  const absl::StatusOr<ScriptObject> result =
      target_status.ok() ? RunJavaMethod(operation, call) : target_status;
  const std::string result_text =
      result.ok() ? "ok\t" + FormatObject(*result)
                  : "err\t" + FormatException(operation, call, result.status());
  if (result.ok() && !result_variable.empty() && result_text != "ok\tnull") {
    BindVariable(result_variable, *result);
  }
  return absl::StrCat(result_text, "\t", omit_state ? "-" : FormatState());
}

void ScriptInterpreter::BindVariable(absl::string_view name,
                                     ScriptObject object) {
  for (auto& [variable_name, bound_object] : variables_) {
    if (variable_name == name) {
      bound_object = std::move(object);
      return;
    }
  }
  variables_.emplace_back(name, std::move(object));
}

std::string ScriptInterpreter::FormatState() const {
  std::vector<std::string> formatted_variables;
  for (const auto& [name, object] : variables_) {
    if (const MessageOrBuilder* message = GetMessageOrBuilder(object)) {
      formatted_variables.push_back(
          absl::StrCat(name, "=", FormatHexBytes(*message)));
    }
  }
  return absl::StrJoin(formatted_variables, " ");
}

std::string RunScript(absl::string_view script) {
  ScriptInterpreter interpreter;
  std::string output;
  for (const absl::string_view line :
       absl::StrSplit(absl::StripSuffix(script, "\n"), '\n')) {
    output += interpreter.RunLine(line);
  }
  return output;
}

}  // namespace dynmsg::test
