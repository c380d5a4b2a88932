// Descriptor sets written as JSON or in text format.
//
// These formats identify custom options by name, so parsing requires the types
// that the set itself declares: a first pass skips custom options, and a second
// pass uses the schema from the first.

#ifndef DYNMSG_LOAD_INTERNAL_TEXT_DESCRIPTOR_SET_H_
#define DYNMSG_LOAD_INTERNAL_TEXT_DESCRIPTOR_SET_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/format/format.h"
#include "dynmsg/load/internal/encoded_file.h"
#include "dynmsg/load/internal/location.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg::internal {

struct TextDescriptorSet {
  // Parses all fields. `schema` must include
  // MakeDescriptorProtoWithBufFields().
  absl::StatusOr<std::vector<EncodedFile>> Read(const Schema& schema) const;

  // Skips the names that descriptor.proto lacks. Returns no files on any error.
  std::vector<EncodedFile> ReadWithoutCustomOptions() const;

  SchemaLocation origin;
  Format format;
  std::string content;
};

// Returns kJson or kText based on the prefix of `content`; nullopt for binary.
std::optional<Format> DetectTextualFormat(absl::string_view content);

// descriptor.proto, with the field that buf adds to each file of an image.
absl::StatusOr<EncodedFile> MakeDescriptorProtoWithBufFields();

}  // namespace dynmsg::internal

#endif  // DYNMSG_LOAD_INTERNAL_TEXT_DESCRIPTOR_SET_H_
