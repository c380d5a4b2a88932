#include "tests/property/random_edit.h"

#include <array>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/statusor.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "dynmsg/base/status.h"
#include "dynmsg/edit/edit.h"
#include "dynmsg/message/message.h"
#include "dynmsg/message/value.h"
#include "dynmsg/path/path.h"
#include "dynmsg/schema/schema.h"
#include "google/protobuf/descriptor.h"
#include "tests/property/model.h"
#include "tests/property/model_schema.h"
#include "tests/property/random.h"
#include "tests/property/random_bytes.h"
#include "tests/property/random_path.h"
#include "tests/property/reference_edit.h"
#include "tests/support/status.h"

namespace dynmsg::test {
namespace {

// Merging such an Any gives its URL to the bytes of another, whose encoding the
// model does not know.
bool HasEmptyPayload(const ModelValue& message) {
  if (message.type != nullptr && message.type->is_any()) {
    return message.GetValues(2).empty() ||
           (message.GetValues(2)[0].type != nullptr &&
            SerializeModelMessage(message.GetValues(2)[0]).empty());
  }
  return absl::c_any_of(message.fields, [](const auto& field) {
    return absl::c_any_of(field.second, HasEmptyPayload);
  });
}

bool EndsAtUnknown(const RandomPath& path) {
  return path.field != nullptr && path.field->descriptor == nullptr;
}

bool CanKeep(const RandomPath& path) {
  return !EndsAtUnknown(path) || path.is_container;
}

// For the same reason, a type URL is only ever changed in its prefix.
std::vector<ModelVerb> ListApplicableVerbs(const RandomPath& path,
                                           bool allow_unknown) {
  const ModelField* field = path.field;
  if (field != nullptr && field->parent != nullptr && field->parent->is_any()) {
    return {ModelVerb::kSubstitute, ModelVerb::kKeep};
  }
  std::vector<ModelVerb> verbs = {ModelVerb::kDelete};
  if (CanKeep(path)) verbs.push_back(ModelVerb::kKeep);
  if ((field == nullptr && path.type == nullptr) ||
      (EndsAtUnknown(path) && !allow_unknown)) {
    return verbs;
  }
  verbs.insert(verbs.end(), 3, ModelVerb::kSet);
  if (path.is_container && !field->is_map) {
    verbs.insert(verbs.end(), 3, ModelVerb::kAdd);
  }
  if (path.is_container || path.type != nullptr) {
    verbs.insert(verbs.end(), 2, ModelVerb::kMerge);
  }
  if (field != nullptr && GetValueField(*field).is_string_or_bytes() &&
      FindContainedType(GetValueField(*field)) == nullptr) {
    verbs.insert(verbs.end(), 2, ModelVerb::kSubstitute);
  }
  return verbs;
}

ModelValue MakeRandomMessage(const ModelType& type, bool allow_unknown,
                             Random& random) {
  return ParseModelMessage(
      type,
      MakeRandomBytes(type, {random.NextInRange(0, 2), allow_unknown}, random));
}

ModelValue MakeRandomValue(const RandomPath& path, bool allow_unknown,
                           Random& random) {
  if (path.field == nullptr) {
    return MakeRandomMessage(*path.type, allow_unknown, random);
  }
  const ModelField& field = GetValueField(*path.field);
  ModelValue value =
      FindContainedType(field) != nullptr
          ? MakeRandomMessage(*FindContainedType(field), allow_unknown, random)
          : MakeRandomScalar(field, random);
  if (!path.is_container || !path.field->is_map) return value;
  return {.type = &path.field->message(),
          .fields = {{1, {MakeRandomScalar(path.field->map_key(), random)}},
                     {2, {std::move(value)}}}};
}

Value ToScalarValue(const ModelField& field, const ModelValue& model_value) {
  using google::protobuf::FieldDescriptor;
  const ModelScalar scalar = model_value.scalar();
  switch (FieldDescriptor::TypeToCppType(field.type)) {
    case FieldDescriptor::CPPTYPE_STRING:
      return field.type == FieldType::TYPE_BYTES
                 ? Value::Bytes(model_value.bytes)
                 : Value::String(model_value.bytes);
    case FieldDescriptor::CPPTYPE_FLOAT:
      return scalar.as_float();
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return scalar.as_double();
    case FieldDescriptor::CPPTYPE_BOOL:
      return scalar.bits != 0;
    case FieldDescriptor::CPPTYPE_ENUM:
      return Value::Enum(*field.descriptor->enum_type(),
                         static_cast<int>(scalar.bits));
    default:
      return IsSignedType(field.type) ? Value(scalar.as_signed())
                                      : Value(scalar.bits);
  }
}

Value ToValue(const Schema& schema, const ModelField* field,
              const ModelValue& model_value) {
  if (model_value.type == nullptr) return ToScalarValue(*field, model_value);
  if (field != nullptr && !field->is_message()) {
    return Value::Bytes(SerializeModelMessage(model_value));
  }
  const Type type =
      GetValueOrThrow(schema.TypeOf(model_value.type->descriptor()));
  return GetValueOrThrow(
      Message::ParsePartialFrom(type, SerializeModelMessage(model_value)));
}

Value::List ToList(const Schema& schema, const EditSpec& spec) {
  const ModelField* field = spec.paths[0].field;
  Value::List values;
  for (const ModelValue& value : spec.values) {
    values.push_back(ToValue(
        schema, field == nullptr ? field : &GetValueField(*field), value));
  }
  return values;
}

Value ToEditValue(const Schema& schema, const EditSpec& spec) {
  const RandomPath& path = spec.paths[0];
  if (!path.is_container) return ToList(schema, spec)[0];
  if (!path.field->is_map) return ToList(schema, spec);
  Value::Map entries;
  for (const ModelValue& entry : spec.values) {
    entries.emplace_back(
        ToValue(schema, &path.field->map_key(), entry.GetValues(1)[0]),
        ToValue(schema, &path.field->map_value(), entry.GetValues(2)[0]));
  }
  return entries;
}

}  // namespace

EditSpec MakeRandomEdit(const ModelValue& root, bool allow_unknown,
                        Random& random) {
  EditSpec spec;
  const RandomPath path = MakeRandomPath(root, /*for_edit=*/true, random);
  spec.paths = {path};
  spec.verb =
      ModelVerb(random.ChooseElement(ListApplicableVerbs(path, allow_unknown)));
  spec.create = random.NextOneIn(4);
  if (spec.verb == ModelVerb::kKeep) {
    while (random.NextOneIn(2)) {
      RandomPath another = MakeRandomPath(root, /*for_edit=*/true, random);
      if (CanKeep(another)) spec.paths.push_back(std::move(another));
    }
  } else if (spec.verb == ModelVerb::kSubstitute) {
    spec.from = random.Choose({"a", "b"});
    spec.to = random.Choose({"", "a", "xyz"});
  } else if (spec.verb != ModelVerb::kDelete) {
    const int min_count = spec.verb == ModelVerb::kSet ? 0 : 1;
    const auto count = static_cast<size_t>(
        path.is_container ? random.NextInRange(min_count, 3) : 1);
    while (spec.values.size() < count) {
      ModelValue value = MakeRandomValue(path, allow_unknown, random);
      if (spec.verb != ModelVerb::kMerge || !HasEmptyPayload(value)) {
        spec.values.push_back(std::move(value));
      }
    }
    if (spec.verb == ModelVerb::kAdd && random.NextOneIn(2)) {
      spec.index = random.Choose({0, 0, 1, 2, -1});
    }
  }
  return spec;
}

absl::StatusOr<Edit> MakeEdit(const Type& type, const EditSpec& spec,
                              EditOptions options) {
  options.create = spec.create;
  options.force = true;  // The model skips an Any of an unknown type.
  if (spec.verb == ModelVerb::kKeep) {
    std::vector<std::string> paths;
    paths.reserve(spec.paths.size());
    for (const RandomPath& path : spec.paths) paths.push_back(path.text);
    return Edit::Keep(type, paths, options);
  }
  ABSL_ASSIGN_OR_RETURN(const Path path,
                        Path::Compile(type, spec.paths[0].text));
  switch (spec.verb) {
    case ModelVerb::kSet:
      return Edit::Set(path, ToEditValue(type.schema(), spec), options);
    case ModelVerb::kMerge:
      return Edit::Merge(path, ToEditValue(type.schema(), spec), options);
    case ModelVerb::kDelete:
      return Edit::Delete(path, options);
    case ModelVerb::kSubstitute:
      return Edit::Substitute(path, spec.from, spec.to, options);
    default:
      break;
  }
  const Value::List values = ToList(type.schema(), spec);
  std::vector<EditValue> operands(values.begin(), values.end());
  return spec.index.has_value()
             ? Edit::Insert(path, *spec.index, std::move(operands), options)
             : Edit::Add(path, std::move(operands), options);
}

std::string DescribeEdit(const EditSpec& spec) {
  constexpr std::array kNames = {"set", "add", "del", "merge", "sub", "keep"};
  std::string text = kNames[static_cast<size_t>(spec.verb)];
  if (spec.create) text += " --create";
  if (spec.index.has_value()) absl::StrAppend(&text, " --at ", *spec.index);
  for (const RandomPath& path : spec.paths) {
    absl::StrAppend(&text, " ", path.text);
  }
  for (const ModelValue& value : spec.values) {
    absl::StrAppend(&text, " '", absl::CHexEscape(ComputeFingerprint(value)),
                    "'");
  }
  return absl::StrCat(text, " ", spec.from, " ", spec.to);
}

}  // namespace dynmsg::test
