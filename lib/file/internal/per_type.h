// Caches what is compiled against a type, while consecutive inputs share it.

#ifndef DYNMSG_FILE_INTERNAL_PER_TYPE_H_
#define DYNMSG_FILE_INTERNAL_PER_TYPE_H_

#include <functional>
#include <optional>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "dynmsg/base/status.h"
#include "dynmsg/file/internal/typed_input.h"
#include "dynmsg/file/reader.h"
#include "dynmsg/file/type_resolver.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg::internal {

template <typename T>
class PerTypeCache {
 public:
  explicit PerTypeCache(std::function<absl::StatusOr<T>(const Type&)> compile)
      : compile_(std::move(compile)) {}

  absl::StatusOr<T> Get(const Type& type) {
    if (!entry_ || entry_->first != type) {
      ABSL_ASSIGN_OR_RETURN(T value, compile_(type));
      entry_.emplace(type, std::move(value));
    }
    return entry_->second;
  }

  // Compiles before any file is opened, if the type is known by then.
  absl::Status Prepare(const TypeResolver& types,
                       const ReaderOptions& options) {
    ABSL_ASSIGN_OR_RETURN(const std::optional<Type> type,
                          PrepareType(types, options));
    return type ? Get(*type).status() : absl::OkStatus();
  }

 private:
  std::function<absl::StatusOr<T>(const Type&)> compile_;
  std::optional<std::pair<Type, T>> entry_;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_FILE_INTERNAL_PER_TYPE_H_
