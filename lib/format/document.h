// Reads the comments, header and formatting style of a text or JSON file.

#ifndef DYNMSG_FORMAT_DOCUMENT_H_
#define DYNMSG_FORMAT_DOCUMENT_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "dynmsg/format/print.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg {

// Returns the location of the first comment in text format: "line 3, column 7".
std::optional<std::string> FindComment(absl::string_view text);

// The comments before the first field that name a text file's schema. Absent
// values are empty.
struct TextHeader {
  std::string proto_file;            // # proto-file: shop.proto
  std::string proto_message;         // # proto-message: shop.Order
  std::vector<std::string> imports;  // # proto-import: extras.proto
};
TextHeader ReadTextHeader(absl::string_view text);

// Returns the options that reproduce the style of `json`, a message of `type`:
// its key naming, its indentation, and whether 64-bit integers and enums are
// numbers. Each is chosen by majority vote, and keeps its default without
// samples. `indent` points into `json`.
JsonOptions DetectJsonStyle(const Type& type, absl::string_view json);

}  // namespace dynmsg

#endif  // DYNMSG_FORMAT_DOCUMENT_H_
