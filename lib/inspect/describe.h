// Searches a schema, and formats its declarations as .proto text.

#ifndef DYNMSG_INSPECT_DESCRIBE_H_
#define DYNMSG_INSPECT_DESCRIBE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/path/path.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg {

struct SchemaName {
  NameKind kind = NameKind::kMessage;
  std::string name;
};

// Returns the sorted full names of the given `kinds` that contain a match of
// the RE2 `pattern`. A pattern without uppercase letters ignores case; an empty
// one matches every name.
//   InvalidArgument: `pattern` is not a valid regular expression.
absl::StatusOr<std::vector<SchemaName>> SearchNames(
    const Schema& schema, absl::string_view pattern,
    absl::Span<const NameKind> kinds = {NameKind::kMessage, NameKind::kEnum,
                                        NameKind::kService});

// Formats one line per name. Kinds other than message are appended: "(enum)".
std::string FormatSchemaNames(absl::Span<const SchemaName> names,
                              bool color = false);

// Returns the declaration of a message, enum, service, extension or file, with
// its comments and options. `name` is a full name or a unique suffix; or that
// of a message, a dot and a path, as in "Order.items.sku". Control characters
// are escaped. Fails as Schema::FindType or Path::Compile does.
absl::StatusOr<std::string> DescribeName(const Schema& schema,
                                         absl::string_view name,
                                         bool color = false);

// Returns the declarations of each field that `path` selects, and of its
// message or enum type.
std::string DescribePath(const Path& path, bool color = false);

}  // namespace dynmsg

#endif  // DYNMSG_INSPECT_DESCRIBE_H_
