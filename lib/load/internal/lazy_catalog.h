// A descriptor pool that builds each file of an index when it is first needed.

#ifndef DYNMSG_LOAD_INTERNAL_LAZY_CATALOG_H_
#define DYNMSG_LOAD_INTERNAL_LAZY_CATALOG_H_

#include <memory>

#include "absl/status/statusor.h"
#include "dynmsg/load/internal/file_index.h"
#include "dynmsg/load/load.h"
#include "dynmsg/schema/internal/catalog.h"

namespace dynmsg::internal {

// Fails if a type has the name of a well-known type but other fields, and with
// `options.check_all` on the first file that cannot be built.
absl::StatusOr<std::unique_ptr<const DescriptorCatalog>> MakeLazyCatalog(
    FileIndex index, const LoadOptions& options);

}  // namespace dynmsg::internal

#endif  // DYNMSG_LOAD_INTERNAL_LAZY_CATALOG_H_
