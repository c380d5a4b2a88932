#include "dynmsg/load/internal/compare.h"

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/status.h"
#include "dynmsg/load/internal/encoded_file.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/descriptor.pb.h"
#include "google/protobuf/message.h"
#include "google/protobuf/repeated_ptr_field.h"

namespace dynmsg::internal {
namespace {

namespace protobuf = google::protobuf;
using protobuf::FileDescriptorProto;

std::string ComputeDefaultJsonName(absl::string_view name) {
  std::string json;
  bool after_underscore = false;
  for (const char c : name) {
    if (c != '_') json += after_underscore ? absl::ascii_toupper(c) : c;
    after_underscore = c == '_';
  }
  return json;
}

void NormalizeDeclaration(protobuf::Message& declaration) {
  if (auto* field =
          protobuf::DynamicCastMessage<protobuf::FieldDescriptorProto>(
              &declaration);
      field != nullptr &&
      field->json_name() == ComputeDefaultJsonName(field->name())) {
    field->clear_json_name();
  }
  const protobuf::Reflection& reflection = *declaration.GetReflection();
  std::vector<const protobuf::FieldDescriptor*> fields;
  reflection.ListFields(declaration, &fields);
  for (const protobuf::FieldDescriptor* field : fields) {
    if (field->is_extension() || field->options().retention() ==
                                     protobuf::FieldOptions::RETENTION_SOURCE) {
      reflection.ClearField(&declaration, field);
    } else if (field->message_type() != nullptr && field->is_repeated()) {
      for (int i = 0; i < reflection.FieldSize(declaration, field); ++i) {
        NormalizeDeclaration(
            *reflection.MutableRepeatedMessage(&declaration, field, i));
      }
    } else if (field->message_type() != nullptr) {
      protobuf::Message& child =
          *reflection.MutableMessage(&declaration, field);
      NormalizeDeclaration(child);
      if (child.ByteSizeLong() == 0) reflection.ClearField(&declaration, field);
    }
  }
}

absl::StatusOr<FileDescriptorProto> NormalizeFileDescriptor(
    const EncodedFile& file) {
  FileDescriptorProto proto;
  ABSL_RETURN_IF_ERROR(file.Decode(/*keep_comments=*/false, proto));
  proto.DiscardUnknownFields();
  proto.clear_name();
  proto.clear_dependency();
  proto.clear_public_dependency();
  proto.clear_weak_dependency();
  proto.clear_option_dependency();
  if (proto.syntax() == "proto2") proto.clear_syntax();
  if (proto.package().empty()) proto.clear_package();
  const protobuf::FeatureSet features = proto.options().features();
  proto.clear_options();
  *proto.mutable_options()->mutable_features() = features;
  NormalizeDeclaration(proto);
  return proto;
}

bool HaveSameSerialization(const protobuf::Message& a,
                           const protobuf::Message& b) {
  return a.SerializePartialAsString() == b.SerializePartialAsString();
}

template <typename Proto>
using DeclarationList = protobuf::RepeatedPtrField<Proto>;

std::string FindDifferingMember(const protobuf::DescriptorProto& a,
                                const protobuf::DescriptorProto& b);

// The dotted name of the first declaration that differs, or "".
template <typename Proto>
std::string FindDifferingDeclaration(const DeclarationList<Proto>& a,
                                     const DeclarationList<Proto>& b) {
  if (a.size() < b.size()) return FindDifferingDeclaration(b, a);
  for (int i = 0; i < a.size(); ++i) {
    if (i < b.size() && HaveSameSerialization(a[i], b[i])) continue;
    if constexpr (requires { a[i].nested_type(); }) {
      if (i < b.size() && a[i].name() == b[i].name()) {
        const std::string member = FindDifferingMember(a[i], b[i]);
        if (!member.empty()) return absl::StrCat(a[i].name(), ".", member);
      }
    }
    return a[i].name();
  }
  return "";
}

std::string FindDifferingMember(const protobuf::DescriptorProto& a,
                                const protobuf::DescriptorProto& b) {
  std::string name = FindDifferingDeclaration(a.field(), b.field());
  if (name.empty()) {
    name = FindDifferingDeclaration(a.nested_type(), b.nested_type());
  }
  if (name.empty()) {
    name = FindDifferingDeclaration(a.enum_type(), b.enum_type());
  }
  return name;
}

std::string DescribeFileDifference(const FileDescriptorProto& a,
                                   const FileDescriptorProto& b) {
  if (a.package() != b.package()) return "the package";
  std::string name =
      FindDifferingDeclaration(a.message_type(), b.message_type());
  if (name.empty()) {
    name = FindDifferingDeclaration(a.enum_type(), b.enum_type());
  }
  if (name.empty()) {
    name = FindDifferingDeclaration(a.extension(), b.extension());
  }
  if (name.empty()) name = FindDifferingDeclaration(a.service(), b.service());
  return name.empty() ? "the syntax, edition or features" : QuoteForError(name);
}

}  // namespace

absl::StatusOr<std::optional<std::string>> FindFileDifference(
    const EncodedFile& a, const EncodedFile& b) {
  if (a.bytes == b.bytes) return std::nullopt;
  ABSL_ASSIGN_OR_RETURN(const FileDescriptorProto normalized_a,
                        NormalizeFileDescriptor(a));
  ABSL_ASSIGN_OR_RETURN(const FileDescriptorProto normalized_b,
                        NormalizeFileDescriptor(b));
  if (HaveSameSerialization(normalized_a, normalized_b)) return std::nullopt;
  return DescribeFileDifference(normalized_a, normalized_b);
}

}  // namespace dynmsg::internal
