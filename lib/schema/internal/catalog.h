// Provides a schema's descriptor pool, and the name lists and build errors that
// DescriptorPool does not expose.

#ifndef DYNMSG_SCHEMA_INTERNAL_CATALOG_H_
#define DYNMSG_SCHEMA_INTERNAL_CATALOG_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/schema/schema.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg::internal {

// All methods are thread-safe.
class DescriptorCatalog {
 public:
  virtual ~DescriptorCatalog() = default;

  virtual const google::protobuf::DescriptorPool& pool() const = 0;

  // Returns all names of `kind`, unordered, excluding map entry types.
  virtual std::vector<std::string> ListNames(NameKind kind) const = 0;

  // Returns the FailedPrecondition error that explains why the pool did not
  // find `name`, which ListNames returns.
  virtual absl::Status GetBuildError(NameKind kind,
                                     absl::string_view name) const = 0;
};

// Returns a catalog of `pool`, which must outlive it. ListNames covers the
// files in `file_names`.
std::unique_ptr<DescriptorCatalog> MakeBorrowingCatalog(
    const google::protobuf::DescriptorPool& pool,
    std::vector<std::string> file_names);

// Like MakeBorrowingCatalog, but the catalog owns `pool`.
std::unique_ptr<DescriptorCatalog> MakeOwningCatalog(
    std::unique_ptr<google::protobuf::DescriptorPool> pool,
    std::vector<std::string> file_names);

}  // namespace dynmsg::internal

#endif  // DYNMSG_SCHEMA_INTERNAL_CATALOG_H_
