// Parses a .proto file, and compiles it once its imports are resolved.

#ifndef DYNMSG_LOAD_INTERNAL_SOURCE_FILE_H_
#define DYNMSG_LOAD_INTERNAL_SOURCE_FILE_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/load/internal/encoded_file.h"
#include "dynmsg/load/internal/imports.h"
#include "dynmsg/load/internal/location.h"
#include "google/protobuf/compiler/parser.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/descriptor.pb.h"

namespace dynmsg::internal {

// Whether `text` starts with a syntax or edition statement.
bool DeclaresSyntax(absl::string_view text);

// The caller sets `name`, and may change the names in `imports`.
class SourceFile : public FileHeader {
 public:
  // Errors start with "FILE:LINE:COLUMN".
  static absl::StatusOr<std::unique_ptr<SourceFile>> Parse(
      absl::string_view text, const SchemaLocation& location,
      bool keep_comments);

  absl::string_view package() const { return proto_.package(); }

  // Returns the location of the import statement for `import`.
  SchemaLocation LocateImport(absl::string_view import) const;

  // Builds the file in `pool`, which has its imports, and returns it resolved.
  absl::StatusOr<EncodedFile> Compile(google::protobuf::DescriptorPool& pool);

 private:
  SourceFile() = default;

  google::protobuf::FileDescriptorProto proto_;
  google::protobuf::compiler::SourceLocationTable locations_;  // In `proto_`.
  int added_line_count_ = 0;
};

// Compiles `sources`, whose imports are among them, `sets` or built in.
absl::StatusOr<std::vector<EncodedFile>> CompileSources(
    absl::Span<const std::unique_ptr<SourceFile>> sources,
    absl::Span<const EncodedFile> sets);

}  // namespace dynmsg::internal

#endif  // DYNMSG_LOAD_INTERNAL_SOURCE_FILE_H_
