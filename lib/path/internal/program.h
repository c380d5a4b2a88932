// A compiled path: its text, its syntax and the steps bound from them.

#ifndef DYNMSG_PATH_INTERNAL_PROGRAM_H_
#define DYNMSG_PATH_INTERNAL_PROGRAM_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/path/internal/syntax.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg::internal {

class Binder;
struct BoundStep;

// Options that adapt what a path selects to an edit operation.
struct BindOptions {
  // A path that ends at a list or map selects it, and not its values.
  bool containers = false;
  // Wildcards must be explicit, and an index out of range is an error.
  bool edits = false;
  // Absent fields, parents and map entries are selected too.
  bool creates = false;
  // They are selected even after a wildcard, slice, filter or `..`.
  bool creates_everywhere = false;
};

// Immutable to its users, and thread-safe.
class PathProgram {
 public:
  using Parse = absl::StatusOr<SelectorList> (*)(absl::string_view text,
                                                 int max_depth);

  static absl::StatusOr<std::shared_ptr<const PathProgram>> Compile(
      const Type& type, absl::string_view text, Parse parse,
      BindOptions options);

  // Use Compile.
  PathProgram(Type type, absl::string_view text, SelectorList query);
  ~PathProgram();

  const Type& type() const { return type_; }
  absl::string_view text() const { return text_; }
  const SelectorList& query() const { return query_; }
  const BoundStep& first_step() const { return *first_step_; }
  bool reads_record_key() const { return reads_record_key_; }

  // The kEmit and kContainer steps that are known before any data is read.
  const std::vector<const BoundStep*>& terminal_steps() const {
    return terminal_steps_;
  }

 private:
  Type type_;
  std::string text_;
  SelectorList query_;
  std::unique_ptr<Binder> binder_;  // Owns the steps.
  const BoundStep* first_step_ = nullptr;
  std::vector<const BoundStep*> terminal_steps_;
  bool reads_record_key_ = false;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_PATH_INTERNAL_PROGRAM_H_
