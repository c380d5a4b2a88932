#include "dynmsg/load/internal/encoded_file.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/load/internal/groups.h"
#include "dynmsg/load/internal/imports.h"
#include "dynmsg/load/internal/location.h"
#include "dynmsg/load/internal/uninterpreted_options.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/wire/internal/record.h"
#include "google/protobuf/descriptor.pb.h"

namespace dynmsg::internal {
namespace {

using FileProto = google::protobuf::FileDescriptorProto;
using MessageProto = google::protobuf::DescriptorProto;
using FieldProto = google::protobuf::FieldDescriptorProto;

constexpr uint32_t MakeLengthTag(int number) {
  return MakeTag(static_cast<uint32_t>(number), WireType::kLength);
}
constexpr uint32_t MakeVarintTag(int number) {
  return MakeTag(static_cast<uint32_t>(number), WireType::kVarint);
}

// The tag of FileDescriptorSet.file, and of the name of every declaration.
constexpr uint32_t kFieldOneTag = MakeLengthTag(1);
// The start of the extension range of FileDescriptorSet.
constexpr uint32_t kFirstSetExtensionNumber = 536000000;
constexpr uint64_t kNewestEdition = google::protobuf::EDITION_2024;

bool IsMapEntry(absl::string_view options) {
  using google::protobuf::MessageOptions;
  return FindLastRecord(options,
                        MakeVarintTag(MessageOptions::kMapEntryFieldNumber))
             .raw != 0;
}

bool IsNameCharacter(char c) { return absl::ascii_isalnum(c) || c == '_'; }

absl::Status MakeInvalidNameError(absl::string_view name) {
  return absl::InvalidArgumentError(
      absl::StrCat(QuoteForError(name), " is not a valid name"));
}

class DeclarationScanner {
 public:
  explicit DeclarationScanner(
      absl::FunctionRef<void(const ScannedDeclaration&)> visit)
      : visit_(visit) {}

  absl::Status ScanFile(const EncodedFile& file) {
    if (!std::ranges::all_of(file.package, [](char c) {
          return IsNameCharacter(c) || c == '.';
        })) {
      return MakeInvalidNameError(file.package);
    }
    scope_ = file.package;
    ForEachRecord(file.bytes, [&](const Record& record) {
      if (record.tag == MakeLengthTag(FileProto::kMessageTypeFieldNumber)) {
        ScanDeclaration(NameKind::kMessage, record.payload, 1);
      } else if (record.tag == MakeLengthTag(FileProto::kEnumTypeFieldNumber)) {
        ScanDeclaration(NameKind::kEnum, record.payload, 1);
      } else if (record.tag == MakeLengthTag(FileProto::kServiceFieldNumber)) {
        ScanDeclaration(NameKind::kService, record.payload, 1);
      } else if (record.tag ==
                 MakeLengthTag(FileProto::kExtensionFieldNumber)) {
        ScanDeclaration(NameKind::kExtension, record.payload, 1);
      }
    });
    return status_;
  }

 private:
  void ScanDeclaration(NameKind kind, absl::string_view bytes, int depth) {
    if (!status_.ok()) return;
    absl::string_view name;
    bool is_map_entry = false;
    const bool is_well_formed = ForEachRecord(bytes, [&](const Record& record) {
      if (record.tag == kFieldOneTag) name = record.payload;
      if (record.tag == MakeLengthTag(MessageProto::kOptionsFieldNumber)) {
        is_map_entry = kind == NameKind::kMessage && IsMapEntry(record.payload);
      }
    });
    status_ = is_well_formed
                  ? CheckDeclaration(kind, name, depth)
                  : absl::InvalidArgumentError("a declaration is malformed");
    if (!status_.ok()) return;
    const size_t outer_size = scope_.size();
    absl::StrAppend(&scope_, scope_.empty() ? "" : ".", name);
    if (!is_map_entry) visit_({kind, scope_, depth == 1, bytes});
    if (kind == NameKind::kMessage) ScanMembers(bytes, depth + 1);
    scope_.resize(outer_size);
  }

  void ScanMembers(absl::string_view message, int depth) {
    ForEachRecord(message, [&](const Record& record) {
      if (record.tag == MakeLengthTag(MessageProto::kNestedTypeFieldNumber)) {
        ScanDeclaration(NameKind::kMessage, record.payload, depth);
      } else if (record.tag ==
                 MakeLengthTag(MessageProto::kEnumTypeFieldNumber)) {
        ScanDeclaration(NameKind::kEnum, record.payload, depth);
      } else if (record.tag ==
                 MakeLengthTag(MessageProto::kExtensionFieldNumber)) {
        ScanDeclaration(NameKind::kExtension, record.payload, depth);
      }
    });
  }

  absl::Status CheckDeclaration(NameKind kind, absl::string_view name,
                                int depth) const {
    if (name.empty() || !std::ranges::all_of(name, IsNameCharacter)) {
      return MakeInvalidNameError(name);
    }
    if (scope_.size() + name.size() >= kMaxFullNameBytes) {
      return absl::ResourceExhaustedError(absl::StrCat(
          "the full name of ", QuoteForError(name),
          " exceeds the name limit of ", kMaxFullNameBytes, " bytes"));
    }
    if (kind == NameKind::kMessage && depth > kMaxDeclarationNesting) {
      return absl::ResourceExhaustedError(absl::StrCat(
          QuoteForError(name),
          " is nested deeper than the declaration nesting limit of ",
          kMaxDeclarationNesting, " messages"));
    }
    return absl::OkStatus();
  }

  absl::FunctionRef<void(const ScannedDeclaration&)> visit_;
  std::string scope_;
  absl::Status status_;
};

// Returns false if the file is malformed.
bool ReadHeader(EncodedFile& file) {
  std::vector<uint64_t> weak_indexes;
  std::vector<absl::string_view> option_imports;
  const bool is_well_formed =
      ForEachRecord(file.bytes, [&](const Record& record) {
        switch (record.tag) {
          case kFieldOneTag:
            file.name = record.payload;
            break;
          case MakeLengthTag(FileProto::kPackageFieldNumber):
            file.package = record.payload;
            break;
          case MakeLengthTag(FileProto::kDependencyFieldNumber):
            file.imports.push_back({std::string(record.payload)});
            break;
          case MakeVarintTag(FileProto::kWeakDependencyFieldNumber):
            weak_indexes.push_back(record.raw);
            break;
          case MakeLengthTag(FileProto::kOptionDependencyFieldNumber):
            option_imports.push_back(record.payload);
            break;
          case MakeLengthTag(FileProto::kSourceCodeInfoFieldNumber):
            file.source_info_record = record.bytes();
            break;
          case MakeVarintTag(FileProto::kEditionFieldNumber):
            file.edition = record.raw;
            break;
          default:
            break;
        }
      });
  for (const uint64_t index : weak_indexes) {
    if (index < file.imports.size()) file.imports[index].is_optional = true;
  }
  for (const absl::string_view name : option_imports) {
    file.imports.push_back({std::string(name), true});
  }
  return is_well_formed;
}

// Returns the bytes before and after the source_code_info record.
std::pair<absl::string_view, absl::string_view> SplitAroundSourceInfo(
    const EncodedFile& file) {
  if (file.source_info_record.empty()) return {file.bytes, {}};
  const auto start =
      static_cast<size_t>(file.source_info_record.data() - file.bytes.data());
  return {file.bytes.substr(0, start),
          file.bytes.substr(start + file.source_info_record.size())};
}

// Looks for the start of a tag of `uninterpreted_option`, field 999 of all
// options, in its minimal or a padded varint encoding.
bool MayContainUninterpretedOptions(absl::string_view bytes) {
  return absl::StrContains(bytes, "\xBA\x3E") ||
         absl::StrContains(bytes, "\xBA\xBE");
}

absl::Status ReadDeclarations(EncodedFile& file) {
  const auto add_declaration = [&](const ScannedDeclaration& declaration) {
    if (declaration.is_top_level) {
      file.top_level_names.emplace_back(declaration.full_name);
    }
    if (declaration.kind == NameKind::kMessage) ++file.message_count;
    if (declaration.kind != NameKind::kExtension) return;
    const Record extendee = FindLastRecord(
        declaration.bytes, MakeLengthTag(FieldProto::kExtendeeFieldNumber));
    const Record number = FindLastRecord(
        declaration.bytes, MakeVarintTag(FieldProto::kNumberFieldNumber));
    file.extensions.push_back({std::string(declaration.full_name),
                               extendee.payload, static_cast<int>(number.raw)});
  };
  ABSL_RETURN_IF_ERROR(DeclarationScanner(add_declaration).ScanFile(file));

  // Compilers emit no uninterpreted options, so this rarely parses a file.
  const auto [before, after] = SplitAroundSourceInfo(file);
  if (FileProto proto; (MayContainUninterpretedOptions(before) ||
                        MayContainUninterpretedOptions(after)) &&
                       file.Decode(false, proto).ok()) {
    ABSL_ASSIGN_OR_RETURN(file.has_aggregate_options,
                          CheckUninterpretedOptions(proto));
  }
  return absl::OkStatus();
}

bool IsFileDescriptorProto(absl::string_view bytes) {
  EncodedFile file;
  file.bytes = bytes;
  return ReadHeader(file) && absl::EndsWith(file.name, ".proto") &&
         std::ranges::none_of(file.name, absl::ascii_iscntrl);
}

}  // namespace

absl::Status EncodedFile::Decode(bool keep_comments, FileProto& proto) const {
  if (edition > kNewestEdition) {
    return location.Annotate(
        absl::FailedPreconditionError(absl::StrCat(
            "its edition (number ", edition,
            ") is newer than 2024, the newest that this dynmsg can read")),
        ErrorReason::kUnspecified);
  }
  const auto [before, after] = SplitAroundSourceInfo(*this);
  if (keep_comments
          ? proto.ParsePartialFromString(bytes)
          : proto.ParsePartialFromString(absl::StrCat(before, after))) {
    return location.Annotate(CheckGroups(proto));
  }
  return location.Annotate(
      absl::FailedPreconditionError("the file's descriptor is malformed"));
}

void EncodedFile::ForEachDeclaration(
    absl::FunctionRef<void(const ScannedDeclaration&)> visit) const {
  DeclarationScanner(visit)
      .ScanFile(*this)
      .IgnoreError();  // Validated earlier.
}

bool IsBinaryDescriptorSet(absl::string_view bytes) {
  bool has_file = false;
  bool has_other_field = false;
  const bool is_well_formed = ForEachRecord(bytes, [&](const Record& record) {
    has_file |= record.tag == kFieldOneTag;
    has_other_field |= record.tag != kFieldOneTag &&
                       record.number() < kFirstSetExtensionNumber;
  });
  return (is_well_formed && has_file && !has_other_field) ||
         IsFileDescriptorProto(bytes);
}

absl::StatusOr<std::vector<EncodedFile>> ScanDescriptorSet(
    absl::string_view bytes, const SchemaLocation& origin,
    const std::shared_ptr<const std::string>& storage) {
  std::vector<EncodedFile> files;
  absl::Status status;
  const auto scan_file = [&](absl::string_view file_bytes) {
    EncodedFile& file = files.emplace_back();
    file.bytes = file_bytes;
    file.storage = storage;
    if (!ReadHeader(file) || file.name.empty()) {
      return origin.Annotate(absl::InvalidArgumentError(
          absl::StrCat("not a descriptor set: entry ", files.size(),
                       " is not the descriptor of a file")));
    }
    file.location = {.file = origin.file, .set_entry = file.name};
    return file.location.Annotate(ReadDeclarations(file));
  };
  if (IsFileDescriptorProto(bytes)) {
    status = scan_file(bytes);
  } else {
    ForEachRecord(bytes, [&](const Record& record) {
      if (record.tag == kFieldOneTag && status.ok()) {
        status = scan_file(record.payload);
      }
    });
  }
  ABSL_RETURN_IF_ERROR(status);
  return files;
}

absl::StatusOr<EncodedFile> EncodeFile(const FileProto& proto,
                                       const SchemaLocation& location) {
  EncodedFile file;
  file.storage =
      std::make_shared<std::string>(proto.SerializePartialAsString());
  file.bytes = *file.storage;
  file.location = location;
  ReadHeader(file);
  ABSL_RETURN_IF_ERROR(location.Annotate(ReadDeclarations(file)));
  return file;
}

absl::StatusOr<EncodedFile> MakeForwardingFile(const FileHeader& file,
                                               absl::string_view target) {
  FileProto proto;
  proto.set_name(file.name);
  proto.add_dependency(target);
  proto.add_public_dependency(0);
  return EncodeFile(proto, file.location);
}

}  // namespace dynmsg::internal
