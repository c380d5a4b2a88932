// Binds `..name`, `..(Type)` and `..(extension)`.

#include <algorithm>
#include <cstdint>
#include <string>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/status.h"
#include "dynmsg/base/suggest.h"
#include "dynmsg/path/internal/binder.h"
#include "dynmsg/path/internal/descent.h"
#include "dynmsg/path/internal/diagnostics.h"
#include "dynmsg/path/internal/step.h"
#include "dynmsg/path/internal/syntax.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg::internal {
namespace {

bool DeclaresName(const MessageLayout& message, absl::string_view name) {
  return message.descriptor().FindOneofByName(name) != nullptr ||
         absl::c_any_of(message.fields(), [&](const FieldInfo& field) {
           return field.descriptor->name() == name ||
                  field.descriptor->json_name() == name;
         });
}

}  // namespace

Binder::StepOrError Binder::BindDescent(const MessageLayout& message,
                                        const Selector& selector,
                                        const RemainingSelectors& remaining) {
  DescentBinding& binding = descent_bindings_
                                .try_emplace(remaining.GetCacheKey(), &selector,
                                             remaining.MarkMultiValued())
                                .first->second;
  if (!binding.graph.has_value()) {
    if (selector.kind == Selector::Kind::kQualified) {
      const absl::StatusOr<Type> type = root_.schema().FindType(selector.name);
      if (type.ok()) {
        binding.type = &type->layout();
      } else {
        binding.extension =
            root_.schema().FindExtension(selector.name).value_or(nullptr);
      }
      if (binding.type == nullptr && binding.extension == nullptr) {
        return AnnotateWithCaret(text_, selector.offset, type.status());
      }
    }
    binding.graph.emplace(
        [this, &binding](const MessageLayout& type) {
          return BindDescentStep(type, binding);
        },
        mutex_);
  }
  const DescentNode& root = binding.graph->AddType(message);
  ABSL_RETURN_IF_ERROR(CheckDescentCanMatch(root, binding));
  return AddStep({.kind = BoundStep::Kind::kDescend,
                  .graph = &*binding.graph,
                  .descent = &root});
}

const BoundStep* Binder::BindDescentStep(const MessageLayout& message,
                                         DescentBinding& binding) {
  StepOrError step = nullptr;
  if (binding.type != nullptr) {
    if (binding.type == &message) {
      step = BindSelectors({.message = &message}, binding.remaining);
    }
  } else if (binding.extension != nullptr) {
    if (binding.extension->containing_type() == &message.descriptor()) {
      const auto number = static_cast<uint32_t>(binding.extension->number());
      step = BindField(*message.FindField(number), binding.remaining, true);
    }
  } else {
    binding.visited_types.push_back(&message);
    if (DeclaresName(message, binding.selector->name)) {
      step = BindName(message, *binding.selector, binding.remaining);
    }
  }
  binding.first_error.Update(step.status());
  return step.value_or(nullptr);
}

absl::Status Binder::CheckDescentCanMatch(const DescentNode& root,
                                          DescentBinding& binding) {
  if (IsNodeReachable(
          root, [](const DescentNode& node) { return node.step != nullptr; })) {
    return absl::OkStatus();
  }
  if (IsNodeReachable(root, [](const DescentNode& node) {
        return node.layout->is_any();
      })) {
    if (!binding.binds_to_payload.has_value()) {
      const Schema& schema = root_.schema();
      const auto binds_to_type = [&](const std::string& name) {
        const absl::StatusOr<Type> type = schema.FindType(name);
        return type.ok() && BindDescentStep(type->layout(), binding) != nullptr;
      };
      // Trying every type loads the whole schema, which only `..name` requires.
      if (binding.type != nullptr) {
        binding.binds_to_payload =
            BindDescentStep(*binding.type, binding) != nullptr;
      } else {
        binding.binds_to_payload =
            absl::c_any_of(schema.ListTypeNames(), binds_to_type);
      }
    }
    if (*binding.binds_to_payload) return absl::OkStatus();
  }
  if (!binding.first_error.ok()) return binding.first_error;

  const std::string& name = binding.selector->name;
  Suggester suggester(name);
  for (const MessageLayout* type : binding.visited_types) {
    for (const FieldInfo& field : type->fields()) {
      if (field.descriptor->name() != name) {
        suggester.AddCandidate(field.descriptor->name());
      }
    }
  }
  return AnnotateWithCaret(
      text_, binding.selector->offset,
      absl::NotFoundError(
          absl::StrCat("nothing in a ",
                       EscapeForError(root.layout->descriptor().full_name()),
                       binding.type != nullptr ? " can be a " : " has a field ",
                       QuoteForError(name), suggester.FormatHint())));
}

void Binder::MarkRedactedSteps() {
  const auto enters_redacted_field = [](const DescentNode& descent) {
    return std::ranges::any_of(descent.children, [](const auto& child) {
      return child.field->is_redacted;
    });
  };
  const bool is_redacted =
      std::ranges::any_of(steps_, [&](const BoundStep& step) {
        return (step.field != nullptr && step.field->is_redacted) ||
               (step.descent != nullptr &&
                IsNodeReachable(*step.descent, enters_redacted_field));
      });
  for (BoundStep& step : steps_) step.is_redacted = is_redacted;
}

}  // namespace dynmsg::internal
