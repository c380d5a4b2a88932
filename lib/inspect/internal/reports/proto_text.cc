// DebugString prints the declarations. Its comment option puts a trailing
// comment on the next line, where it appears to belong to the next field, so
// comments are inserted here, by the name that each line declares.

#include "dynmsg/inspect/internal/reports/proto_text.h"

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "dynmsg/base/color.h"
#include "dynmsg/base/escape.h"
#include "google/protobuf/descriptor.h"
#include "re2/re2.h"

namespace dynmsg::internal {
namespace {

using google::protobuf::DescriptorPool;
using google::protobuf::FieldDescriptor;
using google::protobuf::SourceLocation;

// Match declarations of fields and enum values, and all other declarations.
constexpr LazyRE2 kMemberPattern = {R"(^(?:[^"=]* )?(\w+) = -?\d+[ ;])"};
constexpr LazyRE2 kBlockPattern = {
    R"(^(message|enum|service|oneof|rpc) (\w+)[ (])"};
// Matches the leading dot of a full type name. Not applied to options.
constexpr LazyRE2 kLeadingDotPattern = {R"((^|[ (])\.(\w))"};

std::string QualifyName(absl::string_view scope, absl::string_view name) {
  return absl::StrCat(scope, scope.empty() ? "" : ".", name);
}

const FieldDescriptor* FindFieldOrExtension(const DescriptorPool& pool,
                                            const std::string& name) {
  const FieldDescriptor* field = pool.FindFieldByName(name);
  return field != nullptr ? field : pool.FindExtensionByName(name);
}

// Descriptor sets from protoc set json_name on every field.
std::string RemoveDefaultJsonName(absl::string_view code,
                                  const FieldDescriptor* field) {
  if (field == nullptr || !absl::ascii_islower(field->name().front()) ||
      field->json_name() != field->camelcase_name()) {
    return std::string(code);
  }
  const std::string option =
      absl::StrCat("json_name = \"", field->json_name(), "\"");
  return absl::StrReplaceAll(code, {{" [" + option + "]", ""},
                                    {"[" + option + ", ", "["},
                                    {", " + option, ""}});
}

SourceLocation FindSourceLocation(const DescriptorPool& pool,
                                  const std::string& name) {
  SourceLocation location;
  const auto read = [&](const auto* descriptor) {
    return descriptor != nullptr && descriptor->GetSourceLocation(&location);
  };
  static_cast<void>(
      read(FindFieldOrExtension(pool, name)) ||
      read(pool.FindEnumValueByName(name)) ||
      read(pool.FindMessageTypeByName(name)) ||
      read(pool.FindEnumTypeByName(name)) || read(pool.FindOneofByName(name)) ||
      read(pool.FindServiceByName(name)) || read(pool.FindMethodByName(name)));
  return location;
}

class CommentInserter {
 public:
  CommentInserter(const DescriptorPool& pool, std::string scope, bool color)
      : pool_(pool), scopes_{{0, std::move(scope)}}, color_(color) {}

  std::string Run(absl::string_view text) {
    for (const absl::string_view line :
         absl::StrSplit(absl::StripTrailingAsciiWhitespace(text), '\n')) {
      AddLine(line);
    }
    return std::move(out_);
  }

 private:
  struct DeclarationScope {
    size_t indent;  // Of the lines within it.
    std::string name;
  };

  void AddLine(absl::string_view line) {
    const absl::string_view code = absl::StripLeadingAsciiWhitespace(line);
    const absl::string_view indentation =
        line.substr(0, line.size() - code.size());
    while (!code.empty() && scopes_.back().indent > indentation.size()) {
      scopes_.pop_back();
    }
    const std::string name = ParseDeclaration(code, indentation.size());
    const SourceLocation comments =
        name.empty() ? SourceLocation() : FindSourceLocation(pool_, name);
    const absl::string_view trailing =
        absl::StripAsciiWhitespace(comments.trailing_comments);
    const bool is_single_line = !absl::StrContains(trailing, '\n');
    std::string leading = comments.leading_comments;
    if (!is_single_line) leading.append(comments.trailing_comments);
    AddComment(indentation, leading);
    absl::StrAppend(
        &out_, indentation,
        FormatCode(RemoveDefaultJsonName(
            code, name.empty() ? nullptr : FindFieldOrExtension(pool_, name))));
    if (is_single_line && !trailing.empty()) {
      out_.append(ColorizeText(color_, AnsiStyle::kFaint,
                               "  // " + EscapeControlCharacters(trailing)));
    }
    out_.push_back('\n');
  }

  // Returns the full name that `code` declares, or "". Pushes the scope that it
  // opens, if any.
  std::string ParseDeclaration(absl::string_view code, size_t indent) {
    absl::string_view keyword;
    absl::string_view name;
    if (absl::StartsWith(code, "option ") ||
        !(RE2::PartialMatch(code, *kMemberPattern, &name) ||
          RE2::PartialMatch(code, *kBlockPattern, &keyword, &name))) {
      return "";
    }
    std::string full_name = QualifyName(scopes_.back().name, name);
    // Enum values and oneof members belong to the enclosing scope.
    if (keyword == "message" || keyword == "service" ||
        (keyword.empty() && absl::StrContains(code, "group ") &&
         absl::EndsWith(code, "{"))) {
      scopes_.push_back({indent + 1, full_name});
    }
    return full_name;
  }

  std::string FormatCode(absl::string_view code) const {
    const absl::string_view prefix = code.substr(0, code.find_first_of("=\":"));
    std::string text(prefix);
    RE2::GlobalReplace(&text, *kLeadingDotPattern, "\\1\\2");
    return ColorizeText(color_ && RE2::PartialMatch(code, *kBlockPattern),
                        AnsiStyle::kBold,
                        EscapeControlCharacters(
                            absl::StrCat(text, code.substr(prefix.size()))));
  }

  void AddComment(absl::string_view indentation, absl::string_view comment) {
    comment = absl::StripTrailingAsciiWhitespace(comment);
    if (comment.empty()) return;
    if (!out_.empty() && !absl::EndsWith(out_, "\n\n") &&
        !absl::EndsWith(out_, "{\n") &&
        !absl::EndsWith(out_,
                        "{" + GetAnsiSequence(AnsiStyle::kReset) + "\n")) {
      out_.push_back('\n');
    }
    for (const absl::string_view line : absl::StrSplit(comment, '\n')) {
      const std::string text =
          "//" +
          EscapeControlCharacters(absl::StripTrailingAsciiWhitespace(line));
      absl::StrAppend(&out_, indentation,
                      ColorizeText(color_, AnsiStyle::kFaint, text), "\n");
    }
  }

  const DescriptorPool& pool_;
  std::vector<DeclarationScope> scopes_;
  bool color_;
  std::string out_;
};

template <typename Descriptor>
std::string FormatDeclaration(const Descriptor& descriptor, bool color) {
  const absl::string_view scope = absl::StripSuffix(
      absl::StripSuffix(descriptor.full_name(), descriptor.name()), ".");
  const std::string heading = absl::StrCat("// ", descriptor.full_name(),
                                           ", in ", descriptor.file()->name());
  return absl::StrCat(
      ColorizeText(color, AnsiStyle::kCyan, EscapeControlCharacters(heading)),
      "\n",
      CommentInserter(*descriptor.file()->pool(), std::string(scope), color)
          .Run(descriptor.DebugString()));
}

}  // namespace

std::string FormatProtoDeclaration(const google::protobuf::Descriptor& type,
                                   bool color) {
  return FormatDeclaration(type, color);
}

std::string FormatProtoDeclaration(const google::protobuf::EnumDescriptor& type,
                                   bool color) {
  return FormatDeclaration(type, color);
}

std::string FormatProtoDeclaration(
    const google::protobuf::ServiceDescriptor& service, bool color) {
  return FormatDeclaration(service, color);
}

std::string FormatProtoDeclaration(
    const google::protobuf::FieldDescriptor& field, bool color) {
  return FormatDeclaration(field, color);
}

std::string FormatProtoDeclaration(const google::protobuf::FileDescriptor& file,
                                   bool color) {
  return CommentInserter(*file.pool(), std::string(file.package()), color)
      .Run(file.DebugString());
}

}  // namespace dynmsg::internal
