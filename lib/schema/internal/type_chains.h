// Bounds how deep DynamicMessageFactory recurses to create a type's prototype.

#ifndef DYNMSG_SCHEMA_INTERNAL_TYPE_CHAINS_H_
#define DYNMSG_SCHEMA_INTERNAL_TYPE_CHAINS_H_

#include "absl/container/flat_hash_map.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg::internal {

// Memoizes its results, so all calls together take linear time. Not
// thread-safe.
class TypeChainAnalyzer {
 public:
  // Returns the number of distinct types on the longest path of fields and
  // extensions from `root`. All types of a reference cycle count.
  int ComputeMaxChainLength(const google::protobuf::Descriptor& root);

 private:
  absl::flat_hash_map<const google::protobuf::Descriptor*, int> chain_lengths_;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_SCHEMA_INTERNAL_TYPE_CHAINS_H_
