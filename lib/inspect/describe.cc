#include "dynmsg/inspect/describe.h"

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/color.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/status.h"
#include "dynmsg/inspect/internal/reports/proto_text.h"
#include "dynmsg/path/path.h"
#include "dynmsg/schema/internal/names.h"
#include "dynmsg/schema/schema.h"
#include "google/protobuf/descriptor.h"
#include "re2/re2.h"

namespace dynmsg {
namespace {

using google::protobuf::FieldDescriptor;
using internal::FormatProtoDeclaration;

constexpr NameKind kDeclarationKinds[] = {NameKind::kMessage, NameKind::kEnum,
                                          NameKind::kService,
                                          NameKind::kExtension};

absl::string_view GetKindName(NameKind kind) {
  constexpr absl::string_view kNames[] = {"message", "enum", "service",
                                          "extension", "file"};
  return kNames[static_cast<size_t>(kind)];
}

template <typename Descriptor>
absl::StatusOr<std::string> FormatLookupResult(
    const absl::StatusOr<const Descriptor*>& found, bool color) {
  ABSL_RETURN_IF_ERROR(found.status());
  return FormatProtoDeclaration(**found, color);
}

absl::StatusOr<std::string> DescribeDeclaration(const Schema& schema,
                                                absl::string_view name,
                                                bool color) {
  ABSL_ASSIGN_OR_RETURN(const std::vector<SchemaName> declarations,
                        SearchNames(schema, "", kDeclarationKinds));
  std::vector<std::string> names;
  names.reserve(declarations.size());
  for (const SchemaName& entry : declarations) names.push_back(entry.name);
  ABSL_ASSIGN_OR_RETURN(
      const std::string full_name,
      internal::ResolveName(name, names, {"the schema", "declaration"}));
  switch (declarations[absl::c_find(names, full_name) - names.begin()].kind) {
    case NameKind::kEnum:
      return FormatLookupResult(schema.FindEnum(full_name), color);
    case NameKind::kService:
      return FormatLookupResult(schema.FindService(full_name), color);
    case NameKind::kExtension:
      return FormatLookupResult(schema.FindExtension(full_name), color);
    default:
      ABSL_ASSIGN_OR_RETURN(const Type type, schema.FindType(full_name));
      return FormatProtoDeclaration(type.descriptor(), color);
  }
}

// Splits `name` into its longest prefix that names a type, and a path. Returns
// `not_found_error` if no prefix names a type.
absl::StatusOr<std::string> DescribeMember(const Schema& schema,
                                           absl::string_view name, bool color,
                                           absl::Status not_found_error) {
  constexpr size_t kMaxTypeNameBytes = 1000;
  absl::string_view prefix = name.substr(0, kMaxTypeNameBytes);
  for (size_t dot = prefix.rfind('.'); dot != prefix.npos;
       dot = prefix.rfind('.')) {
    prefix = prefix.substr(0, dot);
    if (const absl::StatusOr<Type> type = schema.FindType(prefix); type.ok()) {
      ABSL_ASSIGN_OR_RETURN(const Path path,
                            Path::Compile(*type, name.substr(dot)));
      return DescribePath(path, color);
    }
    // For an enum value or a method, describe the enclosing declaration.
    const absl::string_view member = name.substr(dot + 1);
    if (const auto found = schema.FindEnum(prefix);
        found.ok() && (*found)->FindValueByName(member) != nullptr) {
      return FormatLookupResult(found, color);
    }
    if (const auto found = schema.FindService(prefix);
        found.ok() && (*found)->FindMethodByName(member) != nullptr) {
      return FormatLookupResult(found, color);
    }
  }
  return not_found_error;
}

}  // namespace

absl::StatusOr<std::vector<SchemaName>> SearchNames(
    const Schema& schema, absl::string_view pattern,
    absl::Span<const NameKind> kinds) {
  RE2::Options options(RE2::Quiet);
  options.set_case_sensitive(absl::c_any_of(pattern, absl::ascii_isupper));
  const RE2 regex(pattern, options);
  if (!regex.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat(QuoteForError(pattern), " is not a regular expression: ",
                     internal::EscapeLibraryError(regex.error())));
  }
  std::vector<SchemaName> found;
  for (const NameKind kind : kinds) {
    for (std::string& name : schema.Names(kind)) {
      if (RE2::PartialMatch(name, regex)) {
        found.push_back({kind, std::move(name)});
      }
    }
  }
  absl::c_sort(found, [](const SchemaName& a, const SchemaName& b) {
    return a.name < b.name;
  });
  return found;
}

std::string FormatSchemaNames(absl::Span<const SchemaName> names, bool color) {
  std::string text;
  for (const auto& [kind, name] : names) {
    text.append(EscapeForError(name, name.size()));
    if (kind != NameKind::kMessage) {
      text.append(ColorizeText(color, AnsiStyle::kFaint,
                               absl::StrCat(" (", GetKindName(kind), ")")));
    }
    text.push_back('\n');
  }
  return text;
}

absl::StatusOr<std::string> DescribeName(const Schema& schema,
                                         absl::string_view name, bool color) {
  absl::StatusOr<std::string> text = DescribeDeclaration(schema, name, color);
  if (!absl::IsNotFound(text.status())) return text;
  // A pool that cannot be listed still finds a type by its full name.
  if (const absl::StatusOr<Type> type = schema.FindType(name); type.ok()) {
    return FormatProtoDeclaration(type->descriptor(), color);
  }
  if (absl::EndsWith(name, ".proto")) {
    text = FormatLookupResult(schema.FindFile(name), color);
    if (!absl::IsNotFound(text.status())) return text;
  }
  return DescribeMember(schema, name, color, text.status());
}

std::string DescribePath(const Path& path, bool color) {
  std::vector<std::string> parts;
  absl::flat_hash_set<const void*> described;
  const auto add_declaration = [&](const auto* descriptor) {
    if (descriptor != nullptr && described.insert(descriptor).second) {
      parts.push_back(FormatProtoDeclaration(*descriptor, color));
    }
  };
  for (const ResultType& result_type : path.GetResultTypes()) {
    const FieldDescriptor* field = result_type.field;
    add_declaration(field);
    if (field != nullptr) {
      if (field->is_map()) field = field->message_type()->map_value();
      add_declaration(field->enum_type());
      add_declaration(field->message_type());
    } else if (result_type.message_type.has_value()) {
      add_declaration(&result_type.message_type->descriptor());
    } else {
      parts.push_back(
          absl::StrCat(FieldDescriptor::TypeName(result_type.type), "\n"));
    }
  }
  return absl::StrJoin(parts, "\n");
}

}  // namespace dynmsg
