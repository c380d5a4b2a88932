// A FileDescriptorProto that is parsed lazily. Only its names and imports are
// scanned eagerly from the serialized bytes.

#ifndef DYNMSG_LOAD_INTERNAL_ENCODED_FILE_H_
#define DYNMSG_LOAD_INTERNAL_ENCODED_FILE_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/load/internal/imports.h"
#include "dynmsg/load/internal/location.h"
#include "dynmsg/schema/schema.h"
#include "google/protobuf/descriptor.pb.h"

namespace dynmsg::internal {

// A message other than a map entry, an enum, a service or an extension.
struct ScannedDeclaration {
  NameKind kind;
  absl::string_view full_name;
  bool is_top_level;
  absl::string_view bytes;  // Its serialized descriptor proto.
};

struct ExtensionKey {
  std::string full_name;
  absl::string_view extendee;  // Unresolved; may be a relative name.
  int number = 0;
};

struct EncodedFile : FileHeader {
  // Parses the file.
  //   FailedPrecondition: malformed bytes, an invalid group, or an unsupported
  //   edition.
  absl::Status Decode(bool keep_comments,
                      google::protobuf::FileDescriptorProto& proto) const;

  // Each declaration is valid only during the call to `visit`.
  void ForEachDeclaration(
      absl::FunctionRef<void(const ScannedDeclaration&)> visit) const;

  absl::string_view package;
  std::vector<std::string> top_level_names;
  std::vector<ExtensionKey> extensions;
  uint64_t edition = 0;
  absl::string_view bytes;
  absl::string_view source_info_record;  // Within `bytes`; may be empty.
  // Owns the buffer that the views reference. Null for static data.
  std::shared_ptr<const std::string> storage;
};

// Whether `bytes` has the top-level structure of a binary FileDescriptorSet, or
// of one FileDescriptorProto.
bool IsBinaryDescriptorSet(absl::string_view bytes);

// Returns the files of the descriptor set `bytes`, which was read from
// `origin`.
absl::StatusOr<std::vector<EncodedFile>> ScanDescriptorSet(
    absl::string_view bytes, const SchemaLocation& origin,
    const std::shared_ptr<const std::string>& storage);

absl::StatusOr<EncodedFile> EncodeFile(
    const google::protobuf::FileDescriptorProto& proto,
    const SchemaLocation& location);

// Returns a replacement for `file` that only publicly imports `target`.
absl::StatusOr<EncodedFile> MakeForwardingFile(const FileHeader& file,
                                               absl::string_view target);

}  // namespace dynmsg::internal

#endif  // DYNMSG_LOAD_INTERNAL_ENCODED_FILE_H_
