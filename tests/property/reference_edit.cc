#include "tests/property/reference_edit.h"

#include <cstddef>
#include <cstdlib>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "tests/property/model.h"
#include "tests/property/model_schema.h"
#include "tests/property/reference_path.h"

namespace dynmsg::test {
namespace {

bool IsContainer(const ConcreteStep& concrete_step) {
  return concrete_step.field != nullptr && concrete_step.field->repeated &&
         !concrete_step.index.has_value() && !concrete_step.key.has_value();
}

ModelValue& GetOrCreateSingular(ModelValue& parent, const ModelField& field) {
  const ModelField* active = FindActiveOneofMember(parent);
  if (field.oneof >= 0 && active != nullptr && active != &field) {
    parent.fields.erase(active->number);
  }
  std::vector<ModelValue>& values = parent.fields[field.number];
  if (values.empty()) values.push_back(GetDefaultValue(field));
  return values[0];
}

ModelValue& GetOrCreateEntry(ModelValue& parent, const ModelField& map,
                             const ModelValue& key) {
  std::vector<ModelValue>& entries = parent.fields[map.number];
  for (ModelValue& entry : entries) {
    if (entry.fields[1][0].scalar() == key.scalar()) return entry;
  }
  return entries.emplace_back(ModelValue{
      .type = &map.message(),
      .fields = {{1, {key}}, {2, {GetDefaultValue(map.map_value())}}}});
}

ModelValue& GetOrCreatePayload(ModelValue& holder, const ModelType& type) {
  if (!holder.type->is_any()) return holder;
  if (holder.GetValues(1).empty()) {
    holder.fields[1] = {{0, absl::StrCat("type.googleapis.com/",
                                         type.descriptor().full_name())}};
    holder.fields[2] = {{.type = &type}};
  }
  return holder.fields[2][0];
}

// Follows `concrete_step`, creating absent values. For a map, returns the
// entry.
ModelValue& GetOrCreateChild(ModelValue& parent,
                             const ConcreteStep& concrete_step) {
  if (concrete_step.field == nullptr) {
    return GetOrCreatePayload(parent, *concrete_step.payload);
  }
  if (concrete_step.key.has_value()) {
    return GetOrCreateEntry(parent, *concrete_step.field, *concrete_step.key);
  }
  if (concrete_step.index.has_value()) {
    return parent.fields[concrete_step.field->number][*concrete_step.index];
  }
  return GetOrCreateSingular(parent, *concrete_step.field);
}

ModelValue& GetOrCreateValue(ModelValue& parent,
                             const ConcreteStep& concrete_step) {
  ModelValue& holder = GetOrCreateChild(parent, concrete_step);
  return concrete_step.key.has_value() ? holder.fields[2][0] : holder;
}

void ClearMessage(ModelValue& message) { message = {.type = message.type}; }

bool IsIndexInRange(const EditSpec& edit, const ModelMatch& match) {
  if (!edit.index.has_value() || match.is_skipped) return true;
  const size_t size =
      match.value.GetValues(match.concrete_path.back().field->number).size();
  return static_cast<size_t>(std::abs(*edit.index)) <= size;
}

void EditContainer(const EditSpec& edit, const ModelField& field,
                   ModelValue& parent) {
  std::vector<ModelValue>& values = parent.fields[field.number];
  if (edit.verb == ModelVerb::kSet || edit.verb == ModelVerb::kDelete) {
    values.clear();
  }
  const int size = static_cast<int>(values.size());
  int index = edit.index.value_or(size);
  if (index < 0) index += size;

  // In a map, the last entry with a key is the one that a parse keeps.
  values.insert(values.begin() + index, edit.values.begin(), edit.values.end());
}

void ApplyToValue(const EditSpec& edit, ModelValue& value) {
  if (edit.verb == ModelVerb::kSet) {
    value = edit.values[0];
  } else if (edit.verb == ModelVerb::kMerge) {
    value = ParseModelMessage(
        *value.type,
        SerializeModelMessage(value) + SerializeModelMessage(edit.values[0]));
  } else if (edit.verb == ModelVerb::kSubstitute) {
    absl::StrReplaceAll({{edit.from, edit.to}}, &value.bytes);
  } else {
    ClearMessage(value);
  }
}

void EditTarget(const EditSpec& edit,
                const std::vector<ConcreteStep>& concrete_path,
                ModelValue& root) {
  ModelValue* current = &root;
  for (const ConcreteStep& concrete_step : concrete_path) {
    if (IsContainer(concrete_step)) {
      return EditContainer(edit, *concrete_step.field, *current);
    }
    if (&concrete_step == &concrete_path.back() &&
        edit.verb == ModelVerb::kDelete) {
      GetOrCreateChild(*current, concrete_step).erased = true;
      return;
    }
    current = &GetOrCreateValue(*current, concrete_step);
  }
  ApplyToValue(edit, *current);
}

bool ChangesOneofCase(const std::vector<ConcreteStep>& concrete_path,
                      ModelValue root) {
  ModelValue* current = &root;
  for (const ConcreteStep& concrete_step : concrete_path) {
    if (IsContainer(concrete_step)) break;
    if (concrete_step.field != nullptr && concrete_step.field->oneof >= 0) {
      const ModelField* active = FindActiveOneofMember(*current);
      if (active != nullptr && active != concrete_step.field) return true;
    }
    current = &GetOrCreateValue(*current, concrete_step);
  }
  return false;
}

// Erases all that is neither among `kept` nor an ancestor of one of them, and
// the unknown fields that `kept` does not name.
void KeepOnly(const std::vector<std::string>& kept, const std::string& path,
              bool is_embedded, ModelValue& message) {
  // Bytes that are kept as bytes stay as they are.
  if (is_embedded && absl::c_any_of(kept, [&](const auto& kept_path) {
        return IsWithin(path, kept_path);
      })) {
    return;
  }
  const auto is_needed = [&](const std::string& inner) {
    return absl::c_any_of(kept, [&](const std::string& kept_path) {
      return IsWithin(kept_path, inner) || IsWithin(inner, kept_path);
    });
  };
  // An Any's payload, or that of bytes, requires its containing field.
  const bool is_any = message.type->is_any() && !message.GetValues(2).empty();
  ModelValue& payload = is_any ? message.fields[2][0] : message;
  if ((is_any || is_embedded) && payload.type != nullptr) {
    const std::string inner = AppendPathStep(path, {.payload = payload.type});
    if (is_needed(inner)) return KeepOnly(kept, inner, false, payload);
  }
  message.other_unknown.clear();
  for (auto& [number, values] : message.fields) {
    const ModelField& field = FindRecordField(*message.type, number);
    for (size_t i = 0; i < values.size(); ++i) {
      const std::string inner =
          AppendPathStep(path, MakeConcreteStep(field, values, i));
      ModelValue& value = field.is_map ? values[i].fields[2][0] : values[i];
      values[i].erased =
          field.descriptor == nullptr
              ? !absl::c_linear_search(kept, AppendPathStep(path, {&field}))
              : !is_needed(inner);
      if (!values[i].erased && value.type != nullptr) {
        KeepOnly(kept, inner, !GetValueField(field).is_message(), value);
      }
    }
  }
}

}  // namespace

ModelEditResult ApplyToModel(const EditSpec& edit, const ModelValue& message) {
  const bool creates = edit.verb == ModelVerb::kSet ||
                       edit.verb == ModelVerb::kAdd ||
                       edit.verb == ModelVerb::kMerge;
  const EvaluationOptions options = {
      .containers = edit.verb != ModelVerb::kSubstitute,
      .creates = creates,
      .creates_everywhere = edit.create};
  ModelEditResult model_result = {.message = message, .targets = {}};
  std::map<std::string, std::vector<ConcreteStep>> selected;
  for (const RandomPath& path : edit.paths) {
    const bool in_range = EvaluateModelPath(
        path.steps, message, options, [&](const ModelMatch& match) {
          if (!absl::StrContains(match.value.bytes, edit.from)) return;
          ++(match.is_skipped ? model_result.skipped : model_result.selected);
          model_result.in_range &= IsIndexInRange(edit, match);
          std::vector<ConcreteStep> concrete_path = match.concrete_path;
          // Deleting a payload deletes its containing field.
          if (edit.verb == ModelVerb::kDelete && !concrete_path.empty() &&
              concrete_path.back().field == nullptr) {
            concrete_path.pop_back();
          }
          if (!match.is_skipped) {
            selected[FormatConcretePath(concrete_path)] = concrete_path;
          }
        });
    model_result.in_range &= in_range || edit.verb == ModelVerb::kKeep;
  }
  std::vector<std::string> outermost;
  for (auto& [path, concrete_path] : selected) {
    if (absl::c_none_of(outermost, [&, &path = path](const std::string& outer) {
          return IsWithin(path, outer);
        })) {
      outermost.push_back(path);
      model_result.targets.push_back(std::move(concrete_path));
    }
  }
  if (edit.verb == ModelVerb::kKeep) {
    std::vector<std::string> kept;
    kept.reserve(selected.size());
    for (const auto& [path, concrete_path] : selected) kept.push_back(path);
    KeepOnly(kept, "", false, model_result.message);
  } else if (model_result.in_range) {
    // A target that clears another oneof member overrides the targets within
    // that member, and otherwise an outer target overrides an inner one. So
    // those are applied last.
    const auto rank = [&](const std::vector<ConcreteStep>& concrete_path) {
      return std::pair(!ChangesOneofCase(concrete_path, message),
                       concrete_path.size());
    };
    absl::c_sort(model_result.targets, [&](const auto& a, const auto& b) {
      return rank(a) > rank(b);
    });
    for (const std::vector<ConcreteStep>& target : model_result.targets) {
      EditTarget(edit, target, model_result.message);
    }
  }
  model_result.message = ParseModelMessage(
      *message.type, SerializeModelMessage(model_result.message));
  return model_result;
}

}  // namespace dynmsg::test
