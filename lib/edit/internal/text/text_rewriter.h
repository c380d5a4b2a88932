// Rewrites a text with the changes recorded in its syntax tree.
//
// Removing a field also removes the lines that contain no other field, its
// leading, inner and trailing comments, and one adjacent blank line. A moved
// element keeps the same comments.

#ifndef DYNMSG_EDIT_INTERNAL_TEXT_TEXT_REWRITER_H_
#define DYNMSG_EDIT_INTERNAL_TEXT_TEXT_REWRITER_H_

#include <string>

#include "absl/status/statusor.h"
#include "dynmsg/edit/internal/text/syntax_tree.h"

namespace dynmsg::internal {

// Fails with the errors of SplitFields.
absl::StatusOr<std::string> RewriteText(const TextNode& root);

}  // namespace dynmsg::internal

#endif  // DYNMSG_EDIT_INTERNAL_TEXT_TEXT_REWRITER_H_
