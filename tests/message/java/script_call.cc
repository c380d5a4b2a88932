#include "tests/message/java/script_call.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <sstream>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "dynmsg/message/builder.h"
#include "google/protobuf/descriptor.h"
#include "tests/message/java/script_values.h"

namespace dynmsg::test {
namespace {

using google::protobuf::FieldDescriptor;

template <typename T>
T& DereferenceOrThrow(T* pointer, absl::string_view error_prefix,
                      absl::string_view name = "") {
  if (pointer == nullptr) throw ScriptError(absl::StrCat(error_prefix, name));
  return *pointer;
}

template <typename T>
T* GetSharedIf(const ScriptObject& object) {
  const auto* shared = std::get_if<std::shared_ptr<T>>(&object);
  return shared == nullptr ? nullptr : shared->get();
}

int64_t ParseIndex(absl::string_view text) {
  int64_t index = 0;
  if (absl::SimpleAtoi(text, &index)) return index;
  throw ScriptError(absl::StrCat("invalid index ", text));
}

std::string GetFullName(const MessageOrBuilder& scope, absl::string_view name) {
  return absl::StrContains(name, '.')
             ? std::string(name)
             : absl::StrCat(scope.type().full_name(), ".", name);
}

}  // namespace

const MessageOrBuilder* GetMessageOrBuilder(const ScriptObject& object) {
  if (const auto* value = std::get_if<Value>(&object)) return value->message();
  return GetSharedIf<Builder>(object);
}

absl::Status ScriptCall::ResolveTarget() {
  const std::vector<absl::string_view> path_segments =
      absl::StrSplit(ConsumeCell(), '/');
  target_ = GetVariable(path_segments[0]);
  for (size_t i = 1; i < path_segments.size(); ++i) {
    const std::vector<absl::string_view> name_and_index =
        absl::StrSplit(path_segments[i], absl::ByAnyChar("[]"));
    const FieldDescriptor& field = FindField(name_and_index[0]);
    absl::StatusOr<Builder> child =
        name_and_index.size() == 1 ? builder().GetFieldBuilder(field)
                                   : builder().GetRepeatedFieldBuilder(
                                         field, ParseIndex(name_and_index[1]));
    if (!child.ok()) return child.status();
    target_ = std::make_shared<Builder>(*std::move(child));
  }
  return absl::OkStatus();
}

const MessageOrBuilder& ScriptCall::target() const {
  return DereferenceOrThrow(GetMessageOrBuilder(target_),
                            "target is not a message");
}

Builder& ScriptCall::builder() const {
  return DereferenceOrThrow(GetSharedIf<Builder>(target_),
                            "expected a builder");
}

std::istringstream& ScriptCall::target_stream() const {
  return DereferenceOrThrow(GetSharedIf<std::istringstream>(target_),
                            "expected a stream");
}

Message ScriptCall::GetTargetSnapshot() const {
  const auto* value = std::get_if<Value>(&target_);
  return value == nullptr
             ? builder().BuildPartial()
             : DereferenceOrThrow(value->message(), "expected a message");
}

bool ScriptCall::NextIsIndex() const {
  int64_t index = 0;
  return !cells_.empty() && absl::SimpleAtoi(cells_.front(), &index);
}

bool ScriptCall::NextIsOneof() const {
  return !cells_.empty() && target().type().descriptor().FindOneofByName(
                                cells_.front()) != nullptr;
}

const FieldDescriptor& ScriptCall::ConsumeField() {
  return FindField(ConsumeCell());
}

const google::protobuf::OneofDescriptor& ScriptCall::ConsumeOneof() {
  const std::string name = GetFullName(target(), ConsumeCell());
  return DereferenceOrThrow(GetOracleSchema().pool().FindOneofByName(name),
                            "unknown oneof ", name);
}

int64_t ScriptCall::ConsumeIndex() { return ParseIndex(ConsumeCell()); }

Value ScriptCall::ConsumeValue() {
  absl::string_view cell = ConsumeCell();
  if (cell == "[") {
    Value::List elements;
    while (cells_.empty() || cells_.front() != "]") {
      elements.push_back(ConsumeValue());
    }
    ConsumeCell();
    return elements;
  }
  if (!absl::ConsumePrefix(&cell, "$")) return ParseLiteral(cell);
  const ScriptObject& object = GetVariable(cell);
  if (const auto* value = std::get_if<Value>(&object)) return *value;
  builder_argument_ = GetSharedIf<Builder>(object);
  return DereferenceOrThrow(builder_argument_, "not a value: ", cell);
}

std::string ScriptCall::ConsumeBytes() {
  const Value value = ConsumeValue();
  if (value.kind() != Value::Kind::kBytes) {
    throw ScriptError("expected a hex: literal");
  }
  return *value.As<std::string>();
}

std::istringstream& ScriptCall::ConsumeStream() {
  return DereferenceOrThrow(GetSharedIf<std::istringstream>(GetVariable(
                                absl::StripPrefix(ConsumeCell(), "$"))),
                            "expected a stream");
}

ParseOptions ScriptCall::ConsumeOptions() {
  return {.extensions = cells_.empty() || ConsumeCell() != "noext"};
}

const MessageOrBuilder& ScriptCall::GetLastBuilderOrTarget() const {
  return builder_argument_ != nullptr ? *builder_argument_ : target();
}

absl::string_view ScriptCall::ConsumeCell() {
  if (cells_.empty()) throw ScriptError("missing cell");
  const absl::string_view cell = cells_.front();
  cells_.pop_front();
  return cell;
}

const ScriptObject& ScriptCall::GetVariable(absl::string_view name) const {
  for (const auto& [variable_name, object] : variables_) {
    if (variable_name == name) return object;
  }
  throw ScriptError(absl::StrCat("unbound variable ", name));
}

const FieldDescriptor& ScriptCall::FindField(absl::string_view name) const {
  const google::protobuf::DescriptorPool& pool = GetOracleSchema().pool();
  if (const auto* extension = pool.FindExtensionByName(name)) return *extension;
  return DereferenceOrThrow(pool.FindFieldByName(GetFullName(target(), name)),
                            "unknown field ", name);
}

}  // namespace dynmsg::test
