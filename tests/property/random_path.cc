#include "tests/property/random_path.h"

#include <compare>
#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/limits.h"
#include "tests/property/model.h"
#include "tests/property/model_schema.h"
#include "tests/property/random.h"
#include "tests/property/random_bytes.h"
#include "tests/property/random_schema.h"
#include "tests/property/random_text.h"
#include "tests/property/reference_path.h"

namespace dynmsg::test {
namespace {

using Bracket = ModelPathStep::Bracket;
using Kind = ModelPathStep::Kind;

struct FilterCondition {
  std::string text;
  ModelPredicate predicate;
};

// The right side of a comparison, with its operator.
struct Comparison {
  std::string text;
  std::function<bool(const ModelValue&)> passes;
  bool negated = false;  // Applies after "any value passes".
};

std::partial_ordering CompareScalars(FieldType type, const ModelScalar& a,
                                     const ModelScalar& b) {
  if (type == FieldType::TYPE_FLOAT) return a.as_float() <=> b.as_float();
  if (type == FieldType::TYPE_DOUBLE) return a.as_double() <=> b.as_double();
  if (type == FieldType::TYPE_STRING || type == FieldType::TYPE_BYTES) {
    return a.bytes <=> b.bytes;
  }
  return IsSignedType(type) ? a.as_signed() <=> b.as_signed()
                            : a.bits <=> b.bits;
}

int CountDescents(std::string text) {
  return absl::StrReplaceAll({{"..", ""}}, &text);
}

bool HasOneof(const ModelType& type) {
  return type.descriptor().FindOneofByName("pick") != nullptr;
}

bool IsPlainScalar(const RandomPath& path) {
  return path.field != nullptr &&
         FindContainedType(GetValueField(*path.field)) == nullptr;
}

class RandomPathGenerator {
 public:
  RandomPathGenerator(bool for_edit, int nesting, Random& random)
      : for_edit_(for_edit), nesting_(nesting), random_(random) {}

  // `start` is a message, or a value of `field`.
  RandomPath GeneratePath(const ModelValue& start, const ModelField* field) {
    sample_ = start;
    path_.field = field;
    path_.type = field == nullptr || field->is_message() ? start.type : nullptr;
    while (sample_.type != nullptr &&
           !random_.NextOneIn(path_.steps.empty() ? 30 : 3 + nesting_ * 3) &&
           path_.steps.size() < 5) {
      AddStep();
    }
    return std::move(path_);
  }

 private:
  void AddStep() {
    const ModelType& type = *sample_.type;
    path_.is_container = false;
    if (path_.type == nullptr) {
      AddPayload(sample_);
    } else if (random_.NextOneIn(7) && !descended_) {
      AddDescent();
    } else if (type.is_any()) {
      AddAnyStep();
    } else if (HasOneof(type) && random_.NextOneIn(15)) {
      AppendStep(".pick", {.kind = Kind::kOneof}, nullptr, {});
    } else {
      AddField(ChooseField(), false);
    }
  }

  void AddAnyStep() {
    const ModelType& any = *sample_.type;
    const std::vector<ModelValue>& value = sample_.GetValues(2);
    if (random_.NextOneIn(6)) {
      AddField(any.fields()[0], false);
    } else if (!value.empty() && value[0].type != nullptr &&
               !random_.NextOneIn(6)) {
      AddPayload(value[0]);
    } else {
      AddPayload(
          {.type = &GetMessageType(any, random_.NextBelow(kMessageCount))});
    }
  }

  void AddPayload(ModelValue payload) {
    const ModelType* type = payload.type;
    AppendStep("." + FormatTypeName(*type),
               {.kind = Kind::kPayload, .type = type}, nullptr,
               std::move(payload));
  }

  // Descends only to a field or type that is known to be reachable.
  void AddDescent() {
    descended_ = true;
    const ModelType* type = sample_.type;
    const std::vector<ModelValue>& value = sample_.GetValues(2);
    if (type->is_any() && !value.empty() && value[0].type != nullptr) {
      sample_ = ModelValue(value[0]);
      type = sample_.type;
    }
    const ModelField& field = ChooseField();
    if (type->is_any() || field.descriptor == nullptr) {
      AppendStep(".." + FormatTypeName(*type),
                 {.kind = Kind::kDescendToType, .type = type}, nullptr,
                 sample_);
    } else if (const ModelField& value_field = GetValueField(field);
               value_field.is_message() && random_.NextOneIn(2)) {
      AppendStep(".." + FormatTypeName(value_field.message()),
                 {.kind = Kind::kDescendToType, .type = &value_field.message()},
                 nullptr, GetDefaultValue(value_field));
    } else {
      AddField(field, true);
    }
  }

  const ModelField& ChooseField() {
    const ModelType& type = *sample_.type;
    if (!sample_.fields.empty() && !random_.NextOneIn(4)) {
      return FindRecordField(type, random_.ChooseElement(sample_.fields).first);
    }
    if (random_.NextOneIn(20) && !type.is_message_set()) {
      return FindRecordField(type,
                             random_.Choose({kUnknownInt, kUnknownString}));
    }
    return *random_.ChooseElement(ListFields(type));
  }

  void AddField(const ModelField& field, bool descends) {
    const std::vector<ModelValue>& values = sample_.GetValues(field.number);
    ModelValue next = GetDefaultValue(GetValueField(field));
    ModelPathStep step = {.field = &field, .descends = descends};
    if (field.is_map) step.key = MakeRandomScalar(field.map_key(), random_);
    if (!values.empty()) {
      const ModelValue& value = random_.ChooseElement(values);
      next = field.is_map ? value.GetValues(2)[0] : value;
      if (field.is_map && !random_.NextOneIn(4)) {
        step.key = value.GetValues(1)[0];
      }
    }
    std::string text =
        (descends ? ".." : ".") + FormatFieldName(field, descends);
    text += ChooseBracket(static_cast<int>(values.size()), next, step);
    const bool is_container = field.repeated && step.bracket == Bracket::kNone;
    if (is_container && for_edit_) next = {};
    AppendStep(text, std::move(step), &field, std::move(next));
    path_.is_container = is_container;
  }

  std::string ChooseBracket(int size, const ModelValue& sample,
                            ModelPathStep& step) {
    const ModelField& field = *step.field;
    if (nesting_ < 2 && random_.NextOneIn(field.repeated ? 4 : 10)) {
      FilterCondition condition = MakeCondition(field, sample, 2);
      step.bracket = Bracket::kFilter;
      step.filter = std::move(condition.predicate);
      return absl::StrCat("[?", condition.text, "]");
    }
    if (!field.repeated || random_.NextOneIn(3)) return "";
    if (random_.NextOneIn(3)) {
      step.bracket = Bracket::kAll;
      return random_.Choose({"[*]", "[]"});
    }
    if (field.is_map) {
      step.bracket = Bracket::kKey;
      return absl::StrCat("[", FormatLiteral(field.map_key(), step.key), "]");
    }
    if (size > 0 ? !random_.NextOneIn(3) : random_.NextOneIn(6)) {
      step.bracket = Bracket::kIndex;
      step.start = size > 0 ? random_.NextInRange(-size, size - 1) : 0;
      return absl::StrCat("[", step.start, "]");
    }
    step.bracket = Bracket::kSlice;
    step.start = random_.NextInRange(-3, 1);
    step.stop = random_.Choose({-1, 2, 1000, 1000});
    step.stride = random_.Choose({1, 1, 2});
    return absl::StrCat("[", step.start == 0 ? "" : absl::StrCat(step.start),
                        ":", step.stop == 1000 ? "" : absl::StrCat(step.stop),
                        step.stride == 1 ? "]" : ":2]");
  }

  void AppendStep(absl::string_view text, ModelPathStep step,
                  const ModelField* field, ModelValue sample) {
    path_.text += text;
    path_.steps.push_back(std::move(step));
    path_.field = field;
    path_.type = sample.type;
    if (field != nullptr) {
      const ModelField& value_field = GetValueField(*field);
      path_.type = value_field.is_message() ? &value_field.message() : nullptr;
    }
    sample_ = std::move(sample);
  }

  std::string FormatTypeName(const ModelType& type) {
    const auto& descriptor = type.descriptor();
    return absl::StrCat(
        "(", random_.NextOneIn(2) ? descriptor.name() : descriptor.full_name(),
        ")");
  }

  std::string FormatFieldName(const ModelField& field, bool descends) {
    if (field.descriptor == nullptr || field.descriptor->is_extension()) {
      return AppendPathStep("", {&field});
    }
    if (!descends && !descended_ && random_.NextOneIn(10)) {
      return absl::StrCat("#", field.number);
    }
    return std::string(random_.NextOneIn(6) ? field.descriptor->json_name()
                                            : field.descriptor->name());
  }

  // A condition on the values of `field`, of which `sample` is one.
  FilterCondition MakeCondition(const ModelField& field,
                                const ModelValue& sample, int max_depth) {
    if (max_depth == 0 || !random_.NextOneIn(4)) {
      return MakeLeafCondition(field, sample);
    }
    const FilterCondition a = MakeCondition(field, sample, max_depth - 1);
    if (random_.NextOneIn(3)) {
      return {absl::StrCat("!(", a.text, ")"), std::not_fn(a.predicate)};
    }
    const FilterCondition b = MakeCondition(field, sample, max_depth - 1);
    const bool is_conjunction = random_.NextOneIn(2);
    return {absl::StrCat("(", a.text, is_conjunction ? " && " : " || ", b.text,
                         ")"),
            [=](const ModelValue& value, const ModelValue* key) {
              return is_conjunction
                         ? a.predicate(value, key) && b.predicate(value, key)
                         : a.predicate(value, key) || b.predicate(value, key);
            }};
  }

  FilterCondition MakeLeafCondition(const ModelField& field,
                                    const ModelValue& sample) {
    if (field.repeated && random_.NextOneIn(6)) {
      const Comparison comparison = field.is_map
                                        ? MakeComparison(field.map_key())
                                        : MakeCountComparison();
      return {"@key" + comparison.text,
              [comparison](const ModelValue&, const ModelValue* key) {
                return comparison.passes(*key) != comparison.negated;
              }};
    }
    const RandomPath path = RandomPathGenerator(false, nesting_ + 1, random_)
                                .GeneratePath(sample, &GetValueField(field));
    const std::string text = FormatRelativePath(path.text);
    if (!path.steps.empty() && path.steps.back().kind == Kind::kOneof &&
        random_.NextOneIn(2)) {
      return MakeWhichCondition(path, text);
    }
    if (!IsPlainScalar(path) || random_.NextOneIn(5)) {
      return MakeFunctionCondition(path, text);
    }
    const ModelField& leaf = GetValueField(*path.field);
    Comparison comparison = MakeComparison(leaf);
    if (leaf.type == FieldType::TYPE_BOOL && random_.NextOneIn(2)) {
      comparison = {"",
                    [](const ModelValue& value) { return value.bits != 0; }};
    }
    return {text + comparison.text,
            MakeAnyValuePredicate(
                path, {.compares = true}, comparison,
                [](const ModelMatch& match) { return match.value; })};
  }

  std::string FormatRelativePath(const std::string& text) {
    const bool starts_with_name = absl::StartsWith(text, ".the");
    return starts_with_name && random_.NextOneIn(2) ? text.substr(1)
                                                    : "@" + text;
  }

  static ModelPredicate MakeAnyValuePredicate(
      const RandomPath& path, EvaluationOptions options,
      const Comparison& comparison, ModelValue (*operand)(const ModelMatch&)) {
    return [=, steps = path.steps](const ModelValue& value, const ModelValue*) {
      bool any = false;
      EvaluateModelPath(steps, value, options, [&](const ModelMatch& match) {
        any |= comparison.passes(operand(match));
      });
      return any != comparison.negated;
    };
  }

  FilterCondition MakeWhichCondition(const RandomPath& path,
                                     const std::string& text) {
    const std::string name = absl::StrCat("the_f", random_.NextBelow(16));
    const Comparison comparison = {
        "", [name](const ModelValue& member) { return member.bytes < name; }};
    return {
        absl::StrCat("which(", text, ") < '", name, "'"),
        MakeAnyValuePredicate(
            path, {}, comparison, [](const ModelMatch& match) {
              return ModelValue{
                  0, std::string(
                         match.concrete_path.back().field->descriptor->name())};
            })};
  }

  // has(), count() or length().
  FilterCondition MakeFunctionCondition(const RandomPath& path,
                                        const std::string& text) {
    const Comparison comparison = MakeCountComparison();
    if (path.is_container && random_.NextOneIn(2)) {
      return {absl::StrCat("length(", text, ")", comparison.text),
              MakeAnyValuePredicate(
                  path, {.containers = true}, comparison,
                  [](const ModelMatch& match) {
                    return ModelValue{
                        match.value
                            .GetValues(match.concrete_path.back().field->number)
                            .size()};
                  })};
    }
    if (random_.NextOneIn(2)) {
      return {absl::StrCat("has(", text, ")"),
              MakeAnyValuePredicate(
                  path, {.tests_presence = true},
                  {"", [](const ModelValue&) { return true; }},
                  [](const ModelMatch&) { return ModelValue(); })};
    }
    return {absl::StrCat("count(", text, ")", comparison.text),
            [comparison, steps = path.steps](const ModelValue& value,
                                             const ModelValue*) {
              ModelValue count;
              EvaluateModelPath(steps, value, {},
                                [&](const ModelMatch&) { ++count.bits; });
              return comparison.passes(count) != comparison.negated;
            }};
  }

  Comparison MakeCountComparison() {
    return MakeComparison(FindRecordField(*sample_.type, kUnknownInt));
  }

  Comparison MakeComparison(const ModelField& field) {
    if (field.type == FieldType::TYPE_STRING && random_.NextOneIn(4)) {
      const bool negated = random_.NextOneIn(2);
      return {negated ? " !~ '^a'" : " =~ '^a'",
              [](const ModelValue& value) {
                return absl::StartsWith(value.bytes, "a");
              },
              negated};
    }
    const ModelValue a = MakeRandomScalar(field, random_);
    const ModelValue b = MakeRandomScalar(field, random_);
    const std::string literal = FormatLiteral(field, a);
    const auto order = [type = field.type](const ModelValue& x,
                                           const ModelValue& y) {
      return CompareScalars(type, x.scalar(), y.scalar());
    };
    const bool ordered = field.type != FieldType::TYPE_BOOL;
    switch (random_.NextBelow(ordered ? 7 : 3)) {
      case 0:
      case 1: {
        const bool negated = random_.NextOneIn(2);
        return {(negated ? " != " : " == ") + literal,
                [=](const ModelValue& x) { return order(x, a) == 0; }, negated};
      }
      case 2:
        return {
            absl::StrCat(" in [", literal, ", ", FormatLiteral(field, b), "]"),
            [=](const ModelValue& x) {
              return order(x, a) == 0 || order(x, b) == 0;
            }};
      case 3:
        return {" < " + literal,
                [=](const ModelValue& x) { return order(x, a) < 0; }};
      case 4:
        return {" <= " + literal,
                [=](const ModelValue& x) { return order(x, a) <= 0; }};
      case 5:
        return {" > " + literal,
                [=](const ModelValue& x) { return order(x, a) > 0; }};
      default:
        return {" >= " + literal,
                [=](const ModelValue& x) { return order(x, a) >= 0; }};
    }
  }

  const bool for_edit_;
  const int nesting_;  // Filters around this path.
  Random& random_;
  RandomPath path_;
  ModelValue sample_;  // A value that the path so far may select.
  bool descended_ = false;
};

}  // namespace

RandomPath MakeRandomPath(const ModelValue& root, bool for_edit,
                          Random& random) {
  RandomPath path;
  do {
    path = RandomPathGenerator(for_edit, 0, random).GeneratePath(root, nullptr);
  } while (CountDescents(path.text) > kMaxPathDescents);
  if (path.text.empty()) {
    path.text = ".";
  } else if (random.NextOneIn(8)) {
    path.text.insert(0, "$");
  } else if (!absl::StartsWith(path.text, "..") && !random.NextOneIn(8)) {
    path.text.erase(0, 1);
  }
  return path;
}

}  // namespace dynmsg::test
