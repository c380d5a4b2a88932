#include "dynmsg/path/path.h"

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/message/message.h"
#include "dynmsg/message/value.h"
#include "dynmsg/path/internal/diagnostics.h"
#include "dynmsg/path/internal/evaluate.h"
#include "dynmsg/path/internal/parser.h"
#include "dynmsg/path/internal/program.h"
#include "dynmsg/path/internal/step.h"
#include "dynmsg/path/internal/syntax.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/internal/view_access.h"
#include "dynmsg/source/view.h"

namespace dynmsg {
namespace {

using internal::AnnotateWithFieldPath;
using internal::PathProgram;
using internal::Selector;
using internal::ViewAccess;

std::string FormatMatchForError(const Match& match) {
  const auto* path_node = internal::MatchState::FromMatch(match).path_node;
  return internal::IsWithinRedactedField(path_node)
             ? internal::FormatFieldPathForError(path_node)
             : match.path();
}

template <typename T>
absl::StatusOr<T> ConvertMatch(const Match& match) {
  if constexpr (std::same_as<T, Value>) {
    return Value::CopyOf(match.value());
  } else if constexpr (std::same_as<T, Message>) {
    ABSL_ASSIGN_OR_RETURN(const MessageView view,
                          match.value().As<MessageView>());
    return Message::CopyOf(view);
  } else {
    return match.value().As<T>();
  }
}

}  // namespace

absl::StatusOr<MessageView> MessageRef::MakeView(const Type& type,
                                                 std::string& storage) const {
  const google::protobuf::Descriptor& actual =
      view_.has_value() ? ViewAccess::layout(*view_).descriptor()
                        : *proto_->GetDescriptor();
  if (actual.full_name() != type.full_name()) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the path is for ", EscapeForError(type.full_name()),
        ", but the message is a ", EscapeForError(actual.full_name())));
  }
  if (&actual == &type.descriptor()) {
    return view_.has_value() ? *view_ : MessageView::FromProto(type, *proto_);
  }
  storage =
      view_.has_value() ? view_->ToBytes() : proto_->SerializePartialAsString();
  return MessageView(type, storage);
}

std::string Match::path() const {
  const internal::MatchState& state = internal::MatchState::FromMatch(*this);
  const internal::SelectorList& query = state.program.query();
  const auto has_selector = [&](Selector::Kind kind) {
    return absl::c_any_of(
        query, [&](const Selector& selector) { return selector.kind == kind; });
  };
  if (has_selector(Selector::Kind::kCount) ||
      has_selector(Selector::Kind::kHas) ||
      has_selector(Selector::Kind::kKey)) {
    return std::string(state.program.text());
  }
  std::string path = internal::FormatFieldPath(state.path_node);
  return has_selector(Selector::Kind::kLength)
             ? absl::StrCat("length(", path, ")")
             : path;
}

absl::StatusOr<Path> Path::Compile(const Type& type, absl::string_view text) {
  ABSL_ASSIGN_OR_RETURN(
      auto program, PathProgram::Compile(type, text, internal::ParsePath, {}));
  return Path(std::move(program));
}

const Type& Path::type() const { return program_->type(); }

absl::string_view Path::text() const { return program_->text(); }

bool Path::reads_record_key() const { return program_->reads_record_key(); }

std::vector<ResultType> Path::GetResultTypes() const {
  // Bound again so that a map at the end is distinguished from its values.
  const auto containers = PathProgram::Compile(
      type(), text(), internal::ParsePath, {.containers = true});
  std::vector<ResultType> result_types;
  for (const internal::BoundStep* end :
       (containers.ok() ? *containers : program_)->terminal_steps()) {
    ResultType result_type{internal::FieldType::TYPE_MESSAGE, nullptr, {}};
    if (const internal::FieldInfo* field = end->field) {
      const auto& value = field->value_field();
      result_type = {value.type, field->descriptor, {}};
      if (value.is_message()) result_type.message_type.emplace(value.message());
    } else {
      result_type.message_type.emplace(*end->message);
    }
    result_types.push_back(std::move(result_type));
  }
  return result_types;
}

absl::Status Path::Select(const MessageRef& input_message,
                          absl::FunctionRef<bool(const Match&)> on_match,
                          SelectionReport* report) const {
  internal::EvaluationContext evaluation{
      .record_key = input_message.key_ ? &*input_message.key_ : nullptr,
      .rejects_unknown_any = rejects_unknown_any_,
      .first_unsearched_path =
          report != nullptr ? &report->first_unsearched_path : nullptr};
  if (input_message.proto_ == nullptr && !input_message.view_.has_value()) {
    if (input_message.bytes_.size() > kMaxMessageBytes) {
      return MakeMessageTooLargeError(input_message.bytes_.size());
    }
    return internal::Evaluate(
        *program_, MessageView(program_->type(), input_message.bytes_),
        on_match, evaluation);
  }
  std::string storage;
  ABSL_ASSIGN_OR_RETURN(const MessageView root,
                        input_message.MakeView(type(), storage));
  return internal::Evaluate(*program_, root, on_match, evaluation);
}

template <typename T>
absl::StatusOr<std::vector<T>> Path::GetAll(
    const MessageRef& input_message) const {
  std::vector<T> values;
  absl::Status status;
  ABSL_RETURN_IF_ERROR(Select(input_message, [&](const Match& match) {
    absl::StatusOr<T> value = ConvertMatch<T>(match);
    if (value.ok()) {
      values.push_back(*std::move(value));
    } else {
      status =
          AnnotateWithFieldPath(FormatMatchForError(match), value.status());
    }
    return status.ok();
  }));
  ABSL_RETURN_IF_ERROR(status);
  return values;
}

template <typename T>
absl::StatusOr<T> Path::GetOne(const MessageRef& input_message) const {
  std::optional<absl::StatusOr<T>> result;
  ABSL_RETURN_IF_ERROR(Select(input_message, [&](const Match& match) {
    if (result.has_value()) {
      result =
          AttachErrorDetail(absl::FailedPreconditionError(absl::StrCat(
                                internal::EscapeLibraryError(text()),
                                " selects more than one value; the second is ",
                                FormatMatchForError(match))),
                            {.field_path = FormatMatchForError(match)});
      return false;
    }
    result = ConvertMatch<T>(match);
    if (!result->ok()) {
      result =
          AnnotateWithFieldPath(FormatMatchForError(match), result->status());
    }
    return result->ok();
  }));
  if (result.has_value()) return *std::move(result);
  return absl::NotFoundError(
      absl::StrCat(internal::EscapeLibraryError(text()), " selects nothing"));
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define DYNMSG_INSTANTIATE_GETTERS(T)                                     \
  template absl::StatusOr<std::vector<T>> Path::GetAll(const MessageRef&) \
      const;                                                              \
  template absl::StatusOr<T> Path::GetOne(const MessageRef&) const
// NOLINTEND(bugprone-macro-parentheses)
DYNMSG_INSTANTIATE_GETTERS(bool);
DYNMSG_INSTANTIATE_GETTERS(int32_t);
DYNMSG_INSTANTIATE_GETTERS(int64_t);
DYNMSG_INSTANTIATE_GETTERS(uint32_t);
DYNMSG_INSTANTIATE_GETTERS(uint64_t);
DYNMSG_INSTANTIATE_GETTERS(float);
DYNMSG_INSTANTIATE_GETTERS(double);
DYNMSG_INSTANTIATE_GETTERS(std::string);
DYNMSG_INSTANTIATE_GETTERS(Value);
DYNMSG_INSTANTIATE_GETTERS(Message);
#undef DYNMSG_INSTANTIATE_GETTERS

absl::StatusOr<Filter> Filter::Compile(const Type& type, absl::string_view text,
                                       const FilterOptions& options) {
  ABSL_ASSIGN_OR_RETURN(
      auto program,
      PathProgram::Compile(type, text, internal::ParseFilter, {}));
  Path path(std::move(program));
  path.rejects_unknown_any_ = options.rejects_unknown_any;
  return Filter(std::move(path));
}

absl::StatusOr<bool> Filter::Matches(const MessageRef& input_message,
                                     SelectionReport* report) const {
  bool matches = false;
  ABSL_RETURN_IF_ERROR(path_.Select(
      input_message, [&](const Match&) { matches = true; }, report));
  return matches;
}

}  // namespace dynmsg
