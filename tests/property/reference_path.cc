#include "tests/property/reference_path.h"

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "tests/property/model.h"
#include "tests/property/model_schema.h"

namespace dynmsg::test {
namespace {

using Bracket = ModelPathStep::Bracket;
using Kind = ModelPathStep::Kind;

class ReferenceEvaluator {
 public:
  ReferenceEvaluator(const std::vector<ModelPathStep>& steps,
                     EvaluationOptions options,
                     absl::FunctionRef<void(const ModelMatch&)> on_match)
      : steps_(steps), options_(options), on_match_(on_match) {}

  // The evaluation state at a value.
  struct EvaluationState {
    size_t step = 0;  // The next one.
    bool fanned_out = false;
    bool skipped = false;
    bool is_new = false;  // Then `..` and filters select nothing.
  };

  void EvaluateSteps(const ModelValue& value, EvaluationState state) {
    if (state.step == steps_.size()) {
      on_match_({concrete_path_, value, false, state.skipped});
      return;
    }
    const ModelPathStep& step = steps_[state.step++];
    if (step.descends || step.kind == Kind::kDescendToType) {
      state.fanned_out = true;
      if (!state.is_new) Descend(step, value, state);
    } else if (step.kind == Kind::kField) {
      EvaluateField(step, *step.field, value, state);
    } else if (step.kind == Kind::kPayload) {
      EvaluatePayload(*step.type, value, state);
    } else if (const ModelField* member = FindActiveOneofMember(value)) {
      EvaluateField(step, *member, value, state);
    }
  }

  bool in_range() const { return in_range_; }

 private:
  void EvaluateChild(ConcreteStep concrete_step, const ModelValue& value,
                     EvaluationState state) {
    concrete_path_.push_back(std::move(concrete_step));
    EvaluateSteps(value, state);
    concrete_path_.pop_back();
  }

  // The state below a value that an edit must create, or that changes a oneof.
  EvaluationState MarkCreated(EvaluationState state) const {
    state.skipped |= state.fanned_out && !options_.creates_everywhere;
    state.is_new = true;
    return state;
  }

  void EvaluateField(const ModelPathStep& step, const ModelField& field,
                     const ModelValue& parent, EvaluationState state) {
    if (!field.repeated) {
      EvaluateSingular(step, field, parent, state);
    } else if (step.bracket == Bracket::kNone && options_.containers &&
               state.step == steps_.size()) {
      concrete_path_.push_back({&field});
      on_match_({concrete_path_, parent, true, state.skipped});
      concrete_path_.pop_back();
    } else if (field.is_map) {
      EvaluateMap(step, field, parent.GetValues(field.number), state);
    } else {
      EvaluateList(step, field, parent.GetValues(field.number), state);
    }
  }

  void EvaluateSingular(const ModelPathStep& step, const ModelField& field,
                        const ModelValue& parent, EvaluationState state) {
    const std::vector<ModelValue>& values = parent.GetValues(field.number);
    const ModelValue absent = GetDefaultValue(field);
    const ModelValue& value = values.empty() ? absent : values[0];
    const bool is_last = state.step == steps_.size();
    if (step.bracket == Bracket::kFilter) {
      state.fanned_out = true;
      if (!state.is_new && (!values.empty() || !field.has_presence) &&
          step.filter(value, nullptr)) {
        EvaluateChild({&field}, value, state);
      }
    } else if (values.empty() && options_.creates) {
      const bool changes_oneof_case =
          field.oneof >= 0 && FindActiveOneofMember(parent) != nullptr;
      EvaluateChild(
          {&field}, value,
          changes_oneof_case || !is_last ? MarkCreated(state) : state);
    } else if (!values.empty() ||
               (field.has_presence
                    ? options_.compares && is_last && field.oneof < 0
                    : !options_.tests_presence)) {
      EvaluateChild({&field}, value, state);
    }
  }

  void EvaluateList(const ModelPathStep& step, const ModelField& field,
                    const std::vector<ModelValue>& values,
                    EvaluationState state) {
    const int size = static_cast<int>(values.size());
    const auto resolve_index = [size](int i) { return i < 0 ? i + size : i; };
    int start = 0;
    int stop = size;
    if (step.bracket == Bracket::kIndex) {
      start = resolve_index(step.start);
      stop = start + 1;
      if (start < 0 || start >= size) {
        // A skipped target is counted regardless of the remaining steps.
        if (state.skipped) on_match_({concrete_path_, {}, false, true});
        in_range_ &= state.skipped;
        return;
      }
    } else {
      state.fanned_out = true;
    }
    if (step.bracket == Bracket::kSlice) {
      start = std::max(resolve_index(step.start), 0);
      stop = std::min(resolve_index(step.stop), size);
    }
    for (int i = start; i < stop; i += step.stride) {
      const auto index = static_cast<size_t>(i);
      const ModelValue key = {index};
      if (step.bracket != Bracket::kFilter ||
          step.filter(values[index], &key)) {
        EvaluateChild({&field, index}, values[index], state);
      }
    }
  }

  void EvaluateMap(const ModelPathStep& step, const ModelField& field,
                   const std::vector<ModelValue>& entries,
                   EvaluationState state) {
    const bool by_key = step.bracket == Bracket::kKey;
    state.fanned_out |= !by_key;
    for (const ModelValue& entry : entries) {
      const ModelValue& key = entry.GetValues(1)[0];
      const ModelValue& value = entry.GetValues(2)[0];
      if (by_key
              ? key.scalar() == step.key.scalar()
              : step.bracket != Bracket::kFilter || step.filter(value, &key)) {
        EvaluateChild({.field = &field, .key = key}, value, state);
        if (by_key) return;
      }
    }
    if (by_key && options_.creates) {
      EvaluateChild({.field = &field, .key = step.key},
                    GetDefaultValue(field.map_value()), MarkCreated(state));
    }
  }

  void EvaluatePayload(const ModelType& type, const ModelValue& holder,
                       EvaluationState state) {
    const ConcreteStep concrete_step = {.payload = &type};
    if (!holder.type->is_any()) {
      EvaluateChild(concrete_step, holder, state);
    } else if (holder.GetValues(1).empty()) {
      if (options_.creates) {
        EvaluateChild(concrete_step, {.type = &type}, MarkCreated(state));
      }
    } else if (!holder.GetValues(2).empty() &&
               holder.GetValues(2)[0].type == &type) {
      EvaluateChild(concrete_step, holder.GetValues(2)[0], state);
    }
  }

  void Descend(const ModelPathStep& step, const ModelValue& message,
               EvaluationState state) {
    if (message.type == step.type) EvaluateSteps(message, state);
    for (const auto& [number, values] : message.fields) {
      const ModelField& field = FindRecordField(*message.type, number);
      if (step.descends && field.descriptor != nullptr &&
          field.descriptor->name() == step.field->descriptor->name()) {
        EvaluateField(step, field, message, state);
      }
    }
    for (const auto& [number, values] : message.fields) {
      const ModelField& field = FindRecordField(*message.type, number);
      for (size_t i = 0; i < values.size(); ++i) {
        const ModelValue& value =
            field.is_map ? values[i].GetValues(2)[0] : values[i];
        const bool is_payload = message.type->is_any() && value.type != nullptr;
        if (!is_payload && !GetValueField(field).is_message()) continue;
        concrete_path_.push_back(is_payload
                                     ? ConcreteStep{.payload = value.type}
                                     : MakeConcreteStep(field, values, i));
        Descend(step, value, state);
        concrete_path_.pop_back();
      }
    }
  }

  const std::vector<ModelPathStep>& steps_;
  const EvaluationOptions options_;
  absl::FunctionRef<void(const ModelMatch&)> on_match_;
  std::vector<ConcreteStep> concrete_path_;
  bool in_range_ = true;
};

}  // namespace

bool EvaluateModelPath(const std::vector<ModelPathStep>& steps,
                       const ModelValue& root, EvaluationOptions options,
                       absl::FunctionRef<void(const ModelMatch&)> on_match) {
  ReferenceEvaluator evaluator(steps, options, on_match);
  evaluator.EvaluateSteps(root, {});
  return evaluator.in_range();
}

const ModelField* FindActiveOneofMember(const ModelValue& message) {
  for (const auto& [number, values] : message.fields) {
    const ModelField& field = FindRecordField(*message.type, number);
    if (field.oneof >= 0 && !values.empty()) return &field;
  }
  return nullptr;
}

}  // namespace dynmsg::test
