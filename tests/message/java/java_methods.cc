// Implements each Java method with dynmsg's public API.

#include <cstdint>
#include <memory>
#include <optional>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/hash/hash.h"
#include "absl/status/status.h"
#include "absl/status/status_macros.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/string_view.h"
#include "dynmsg/message/builder.h"
#include "google/protobuf/descriptor.h"
#include "tests/message/java/script_call.h"
#include "tests/message/java/script_values.h"

namespace dynmsg::test {
namespace {

using google::protobuf::FieldDescriptor;
using OperationResult = absl::StatusOr<ScriptObject>;

OperationResult MakeResult(Value value) {
  return ScriptObject(std::move(value));
}
OperationResult MakeResult(const Message& message) {
  return MakeResult(Value(message));
}
OperationResult MakeResult(Builder builder) {
  return ScriptObject(std::make_shared<Builder>(std::move(builder)));
}
OperationResult MakeResult(Value::List list) {
  return MakeResult(Value(std::move(list)));
}
OperationResult MakeResult(const absl::Status& status) {
  return status.ok() ? OperationResult(FormattedResult{"-"}) : status;
}
OperationResult MakeResult(const std::optional<Message>& message) {
  return message.has_value() ? MakeResult(*message) : FormattedResult{"null"};
}

OperationResult MakeResult(const FieldDescriptor* field) {
  return FormattedResult{field == nullptr ? "null" : FormatFieldName(*field)};
}
OperationResult MakeResult(const std::vector<Builder>& builders) {
  const auto append_builder = [](std::string* out, const Builder& builder) {
    absl::StrAppend(out, "builder:", builder.type().full_name());
  };
  return FormattedResult{"[" + absl::StrJoin(builders, ",", append_builder) +
                         "]"};
}
template <typename T>
OperationResult MakeResult(absl::StatusOr<T> result) {
  return result.ok() ? MakeResult(*std::move(result)) : result.status();
}

OperationResult MakeBytesResult(const absl::StatusOr<std::string>& bytes) {
  return bytes.ok() ? MakeResult(Value::Bytes(*bytes)) : bytes.status();
}

// Java's reflection represents a map as a list of entries.
absl::StatusOr<Value> GetFieldAsJavaReflection(const MessageOrBuilder& message,
                                               const FieldDescriptor& field) {
  if (field.is_map()) return message.GetList(field);
  return message.GetField(field);
}

OperationResult GetAllFields(ScriptCall& call) {
  std::vector<std::string> formatted_fields;
  for (const auto& [field, value] : call.target().GetAllFields()) {
    formatted_fields.push_back(absl::StrCat(
        FormatFieldName(*field), "=",
        FormatValue(field->is_map()
                        ? *GetFieldAsJavaReflection(call.target(), *field)
                        : value)));
  }
  return FormattedResult{"{" + absl::StrJoin(formatted_fields, ",") + "}"};
}

OperationResult WriteDelimited(ScriptCall& call) {
  std::ostringstream out;
  ABSL_RETURN_IF_ERROR(call.target().WriteDelimitedTo(out));
  return MakeBytesResult(out.str());
}

using MessageOperation = OperationResult (*)(ScriptCall&);

// Returns the operations that have no field argument, by Java method name.
const auto& GetMessageOperations() {
  static const auto* const kOperations =
      new absl::flat_hash_map<absl::string_view, MessageOperation>({
          {"available",
           [](ScriptCall& call) {
             return MakeResult(
                 static_cast<int>(call.target_stream().rdbuf()->in_avail()));
           }},
          {"stream",
           [](ScriptCall& call) {
             return OperationResult(
                 std::make_shared<std::istringstream>(call.ConsumeBytes()));
           }},
          {"hasOneof",
           [](ScriptCall& call) {
             return MakeResult(call.target().HasOneof(call.ConsumeOneof()));
           }},
          {"getOneofFieldDescriptor",
           [](ScriptCall& call) {
             return MakeResult(
                 call.target().GetOneofField(call.ConsumeOneof()));
           }},
          {"clearOneof",
           [](ScriptCall& call) {
             return MakeResult(call.builder().ClearOneof(call.ConsumeOneof()));
           }},
          {"getAllFields", GetAllFields},
          {"getUnknownFields",
           [](ScriptCall& call) {
             return MakeBytesResult(call.target().GetUnknownFields());
           }},
          {"setUnknownFields",
           [](ScriptCall& call) {
             return MakeResult(
                 call.builder().SetUnknownFields(call.ConsumeBytes()));
           }},
          {"mergeUnknownFields",
           [](ScriptCall& call) {
             return MakeResult(
                 call.builder().MergeUnknownFields(call.ConsumeBytes()));
           }},
          {"isInitialized",
           [](ScriptCall& call) {
             return MakeResult(call.target().IsInitialized());
           }},
          {"findInitializationErrors",
           [](ScriptCall& call) {
             const auto paths = call.target().FindInitializationErrors();
             return MakeResult(Value::List(paths.begin(), paths.end()));
           }},
          {"getInitializationErrorString",
           [](ScriptCall& call) {
             return MakeResult(call.target().InitializationErrorString());
           }},
          {"toString",
           [](ScriptCall& call) {
             return MakeResult(call.target().ToString());
           }},
          {"getDefaultInstanceForType",
           [](ScriptCall& call) {
             return MakeResult(Message(call.target().type()));
           }},
          {"newBuilderForType",
           [](ScriptCall& call) {
             return MakeResult(Builder(call.target().type()));
           }},
          {"toBuilder",
           [](ScriptCall& call) {
             return MakeResult(call.GetTargetSnapshot().ToBuilder());
           }},
          {"equals",
           [](ScriptCall& call) {
             const Value other = call.ConsumeValue();
             return MakeResult(other.message() != nullptr &&
                               *other.message() == call.GetTargetSnapshot());
           }},
          {"sameHashCode",
           [](ScriptCall& call) {
             const Value other = call.ConsumeValue();
             return MakeResult(other.message() != nullptr &&
                               absl::HashOf(*other.message()) ==
                                   absl::HashOf(call.GetTargetSnapshot()));
           }},
          {"getSerializedSize",
           [](ScriptCall& call) {
             return MakeResult(
                 static_cast<int>(call.target().SerializedSize()));
           }},
          {"toByteArray",
           [](ScriptCall& call) {
             return MakeBytesResult(call.target().Serialize());
           }},
          {"writeDelimitedTo", WriteDelimited},
          {"parseFrom",
           [](ScriptCall& call) {
             const std::string bytes = call.ConsumeBytes();
             return MakeResult(Message::ParseFrom(call.target().type(), bytes,
                                                  call.ConsumeOptions()));
           }},
          {"parseDelimitedFrom",
           [](ScriptCall& call) {
             std::istringstream& input = call.ConsumeStream();
             return MakeResult(Message::ParseDelimitedFrom(
                 call.target().type(), input, call.ConsumeOptions()));
           }},
          {"mergeFrom",
           [](ScriptCall& call) -> OperationResult {
             ABSL_ASSIGN_OR_RETURN(const Message source,
                                   call.ConsumeValue().As<Message>());
             return MakeResult(call.builder().MergeFrom(source));
           }},
          {"mergeFromBytes",
           [](ScriptCall& call) {
             const std::string bytes = call.ConsumeBytes();
             return MakeResult(
                 call.builder().MergeFrom(bytes, call.ConsumeOptions()));
           }},
          {"mergeDelimitedFrom",
           [](ScriptCall& call) {
             std::istringstream& input = call.ConsumeStream();
             return MakeResult(call.builder().MergeDelimitedFrom(
                 input, call.ConsumeOptions()));
           }},
          {"clear",
           [](ScriptCall& call) {
             call.builder().Clear();
             return MakeResult(absl::OkStatus());
           }},
          {"clone",
           [](ScriptCall& call) { return MakeResult(call.builder().Clone()); }},
          {"build",
           [](ScriptCall& call) { return MakeResult(call.builder().Build()); }},
          {"buildPartial",
           [](ScriptCall& call) {
             return MakeResult(call.builder().BuildPartial());
           }},
      });
  return *kOperations;
}

// A call on one field. Raw accessors, such as setXValue and getXBytes, behave
// as setX and getX but represent enums as numbers and strings as bytes.
struct FieldCall {
  Value ConsumeValue(const FieldDescriptor& value_field) const {
    return ConvertIfRaw(
        CastToFieldSignedness(value_field, call.ConsumeValue()));
  }
  Value ConsumeValue() const { return ConsumeValue(field); }
  Value ConsumeKey() const {
    return CastToFieldSignedness(GetEntryField(0), call.ConsumeValue());
  }
  Value ConsumeMapValue() const { return ConsumeValue(GetEntryField(1)); }

  const FieldDescriptor& GetEntryField(int index) const {
    return field.is_map() ? *field.message_type()->field(index) : field;
  }

  // For a raw accessor, converts enums and int32s to untyped integers, and
  // strings to bytes.
  Value ConvertIfRaw(const Value& value) const {
    if (!is_raw_accessor) return value;
    if (value.kind() == Value::Kind::kList) {
      Value::List elements;
      for (const Value& element : value.list()) {
        elements.push_back(ConvertIfRaw(element));
      }
      return elements;
    }
    if (value.kind() == Value::Kind::kMap) {
      Value::Map entries;
      for (const auto& [key, element] : value.map()) {
        entries.emplace_back(key, ConvertIfRaw(element));
      }
      return entries;
    }
    if (value.kind() == Value::Kind::kString) {
      return Value::Bytes(*value.As<std::string>());
    }
    const absl::StatusOr<int32_t> number = value.As<int32_t>();
    return number.ok() ? *number : value;
  }

  OperationResult MakeReadResult(const absl::StatusOr<Value>& value) const {
    return value.ok() ? MakeResult(ConvertIfRaw(*value)) : value.status();
  }

  ScriptCall& call;
  const FieldDescriptor& field;
  bool is_raw_accessor;
};

OperationResult RunGetter(const FieldCall& field_call) {
  const MessageOrBuilder& target = field_call.call.target();
  return field_call.MakeReadResult(
      field_call.call.NextIsIndex()
          ? target.GetRepeatedField(field_call.field,
                                    field_call.call.ConsumeIndex())
          : target.GetField(field_call.field));
}

OperationResult RunSetter(const FieldCall& field_call) {
  Builder& builder = field_call.call.builder();
  if (!field_call.call.NextIsIndex()) {
    return MakeResult(
        builder.SetField(field_call.field, field_call.ConsumeValue()));
  }
  const int64_t index = field_call.call.ConsumeIndex();
  return MakeResult(builder.SetRepeatedField(field_call.field, index,
                                             field_call.ConsumeValue()));
}

OperationResult AddElement(const FieldCall& field_call) {
  Builder& builder = field_call.call.builder();
  if (!field_call.call.NextIsIndex()) {
    return MakeResult(
        builder.AddRepeatedField(field_call.field, field_call.ConsumeValue()));
  }
  const int64_t index = field_call.call.ConsumeIndex();
  return MakeResult(builder.InsertRepeatedField(field_call.field, index,
                                                field_call.ConsumeValue()));
}

OperationResult GetChildBuilder(const FieldCall& field_call) {
  Builder& builder = field_call.call.builder();
  return MakeResult(field_call.call.NextIsIndex()
                        ? builder.GetRepeatedFieldBuilder(
                              field_call.field, field_call.call.ConsumeIndex())
                        : builder.GetFieldBuilder(field_call.field));
}

OperationResult CheckPresence(const FieldCall& field_call) {
  return MakeResult(field_call.call.target().HasField(field_call.field));
}

OperationResult CountElements(const FieldCall& field_call) {
  return MakeResult(
      field_call.call.target().GetRepeatedFieldCount(field_call.field));
}

OperationResult ClearTargetField(const FieldCall& field_call) {
  return MakeResult(field_call.call.builder().ClearField(field_call.field));
}

using FieldOperation = OperationResult (*)(const FieldCall&);

const auto& GetFieldOperations() {
  static const auto* const kOperations =
      new absl::flat_hash_map<absl::string_view, FieldOperation>({
          {"getField",
           [](const FieldCall& field_call) {
             return MakeResult(GetFieldAsJavaReflection(
                 field_call.call.target(), field_call.field));
           }},
          {"getRepeatedField", RunGetter},
          {"getX", RunGetter},
          {"getXList", RunGetter},
          {"getXMap", RunGetter},
          {"getXOrBuilder", RunGetter},
          {"getXOrBuilderList", RunGetter},
          {"hasField", CheckPresence},
          {"hasX", CheckPresence},
          {"getRepeatedFieldCount", CountElements},
          {"getXCount", CountElements},
          {"setField", RunSetter},
          {"setRepeatedField", RunSetter},
          {"setX", RunSetter},
          {"addRepeatedField", AddElement},
          {"addX", AddElement},
          {"clearField", ClearTargetField},
          {"clearX", ClearTargetField},
          {"getFieldBuilder", GetChildBuilder},
          {"getRepeatedFieldBuilder", GetChildBuilder},
          {"getXBuilder", GetChildBuilder},
          {"getXBuilderList",
           [](const FieldCall& field_call) {
             return MakeResult(
                 field_call.call.builder().GetRepeatedFieldBuilders(
                     field_call.field));
           }},
          {"addXBuilder",
           [](const FieldCall& field_call) {
             Builder& builder = field_call.call.builder();
             return MakeResult(
                 field_call.call.NextIsIndex()
                     ? builder.InsertRepeatedFieldBuilder(
                           field_call.field, field_call.call.ConsumeIndex())
                     : builder.AddRepeatedFieldBuilder(field_call.field));
           }},
          {"newBuilderForField",
           [](const FieldCall& field_call) {
             return MakeResult(
                 field_call.call.target().NewBuilderForField(field_call.field));
           }},
          {"addAllX",
           [](const FieldCall& field_call) {
             const Value values = field_call.ConsumeValue();
             return MakeResult(field_call.call.builder().AddAllRepeatedField(
                 field_call.field,
                 {values.list().begin(), values.list().end()}));
           }},
          {"removeX",
           [](const FieldCall& field_call) {
             Builder& builder = field_call.call.builder();
             return MakeResult(
                 field_call.call.NextIsIndex()
                     ? builder.RemoveRepeatedField(
                           field_call.field, field_call.call.ConsumeIndex())
                     : builder.RemoveMapKey(field_call.field,
                                            field_call.ConsumeKey()));
           }},
          {"mergeX",
           [](const FieldCall& field_call) {
             return MakeResult(field_call.call.builder().MergeField(
                 field_call.field, field_call.ConsumeValue()));
           }},
          {"putX",
           [](const FieldCall& field_call) {
             const Value key = field_call.ConsumeKey();
             return MakeResult(field_call.call.builder().PutMapValue(
                 field_call.field, key, field_call.ConsumeMapValue()));
           }},
          {"putAllX",
           [](const FieldCall& field_call) {
             const Value entries = field_call.ConsumeValue();
             return MakeResult(field_call.call.builder().PutAllMapValues(
                 field_call.field,
                 {entries.map().begin(), entries.map().end()}));
           }},
          {"putXBuilderIfAbsent",
           [](const FieldCall& field_call) {
             return MakeResult(field_call.call.builder().GetMapValueBuilder(
                 field_call.field, field_call.ConsumeKey()));
           }},
          {"containsX",
           [](const FieldCall& field_call) {
             return MakeResult(field_call.call.target().ContainsMapKey(
                 field_call.field, field_call.ConsumeKey()));
           }},
          {"getXOrThrow",
           [](const FieldCall& field_call) {
             return field_call.MakeReadResult(
                 field_call.call.target().GetMapValue(field_call.field,
                                                      field_call.ConsumeKey()));
           }},
          {"getXOrDefault",
           [](const FieldCall& field_call) {
             const Value key = field_call.ConsumeKey();
             return field_call.MakeReadResult(
                 field_call.call.target().GetMapValueOr(
                     field_call.field, key, field_call.ConsumeMapValue()));
           }},
      });
  return *kOperations;
}

}  // namespace

absl::StatusOr<ScriptObject> RunJavaMethod(absl::string_view name,
                                           ScriptCall& call) {
  if (name == "clearX" && call.NextIsOneof()) name = "clearOneof";
  if (const auto it = GetMessageOperations().find(name);
      it != GetMessageOperations().end()) {
    return it->second(call);
  }
  const std::string base_name =
      absl::StrReplaceAll(name, {{"XValue", "X"}, {"XBytes", "X"}});
  const auto it = GetFieldOperations().find(base_name);
  if (it == GetFieldOperations().end()) throw ScriptError("unknown operation");
  return it->second({call, call.ConsumeField(), base_name != name});
}

}  // namespace dynmsg::test
