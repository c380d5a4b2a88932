#include "dynmsg/load/internal/uninterpreted_options.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/load/internal/text_input.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/descriptor.pb.h"
#include "google/protobuf/io/tokenizer.h"
#include "google/protobuf/message.h"

namespace dynmsg::internal {
namespace {

namespace protobuf = google::protobuf;
using protobuf::UninterpretedOption;

int ComputeNestingDepth(absl::string_view text_format) {
  auto input = MakeInputStream(text_format);
  NullErrorCollector errors;
  protobuf::io::Tokenizer tokens(&input, &errors);
  tokens.set_comment_style(protobuf::io::Tokenizer::SH_COMMENT_STYLE);
  int depth = 0;
  int max_depth = 0;
  while (tokens.Next()) {
    const std::string& token = tokens.current().text;
    if (token == "{" || token == "<") max_depth = std::max(max_depth, ++depth);
    if (token == "}" || token == ">") depth = std::max(depth - 1, 0);
  }
  return max_depth;
}

void CollectOptions(const protobuf::Message& declaration,
                    std::vector<const UninterpretedOption*>& options) {
  if (const auto* option =
          protobuf::DynamicCastMessage<UninterpretedOption>(&declaration)) {
    options.push_back(option);
    return;
  }
  const protobuf::Reflection& reflection = *declaration.GetReflection();
  std::vector<const protobuf::FieldDescriptor*> fields;
  reflection.ListFields(declaration, &fields);
  for (const protobuf::FieldDescriptor* field : fields) {
    if (field->message_type() == nullptr ||
        field->message_type() == protobuf::SourceCodeInfo::descriptor()) {
      continue;
    }
    if (!field->is_repeated()) {
      CollectOptions(reflection.GetMessage(declaration, field), options);
      continue;
    }
    for (int i = 0; i < reflection.FieldSize(declaration, field); ++i) {
      CollectOptions(reflection.GetRepeatedMessage(declaration, field, i),
                     options);
    }
  }
}

}  // namespace

absl::StatusOr<bool> CheckUninterpretedOptions(
    const protobuf::FileDescriptorProto& file) {
  std::vector<const UninterpretedOption*> options;
  CollectOptions(file, options);
  bool has_message_value = false;
  for (const UninterpretedOption* option : options) {
    // The pool rejects a nameless option, but first serializes it and logs an
    // error.
    if (option->name().empty() || !option->IsInitialized()) {
      return absl::InvalidArgumentError("an option has no complete name");
    }
    if (option->name_size() + ComputeNestingDepth(option->aggregate_value()) >
        kMaxOptionNesting) {
      return absl::ResourceExhaustedError(absl::StrCat(
          "the option ", QuoteForError(option->name(0).name_part()),
          " nests deeper than the option nesting limit of ", kMaxOptionNesting,
          " levels"));
    }
    has_message_value |= option->has_aggregate_value();
  }
  return has_message_value;
}

}  // namespace dynmsg::internal
