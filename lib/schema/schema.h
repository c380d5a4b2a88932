// Message types known only at run time.
//
//   Schema schema = *LoadSchema({"shop.desc"});
//   Type order = *schema.FindType("Order");
//
// Schema and Type are immutable, cheap to copy and safe to share between
// threads. Each keeps alive all the descriptors that it returns.

#ifndef DYNMSG_SCHEMA_SCHEMA_H_
#define DYNMSG_SCHEMA_SCHEMA_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/limits.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg {

namespace internal {
class MessageLayout;
class SchemaState;
}  // namespace internal

class Type;

struct SchemaOptions {
  // The maximum message nesting depth below a root message of this schema, in
  // every format and operation. At most kHighestMaxDepth.
  int max_depth = kDefaultMaxDepth;
};

// The kinds of named declarations. Files are identified by import path, the
// others by full name.
enum class NameKind { kMessage, kEnum, kService, kExtension, kFile };

// A set of types. Includes the well-known types unless it is created by
// FromPool. Files are built on first use, so any lookup may also fail with
// FailedPrecondition and the build error of a file that it needs (see
// LoadOptions::check_all).
class Schema {
 public:
  // Only the well-known types.
  static Schema WellKnown(const SchemaOptions& options = {});

  // The types of `pool`, which must outlive the schema and all objects created
  // from it. With DescriptorPool::generated_pool(), paths and edits work
  // directly on generated messages. Other pools cannot be enumerated, so their
  // types are found by full name only.
  static Schema FromPool(const google::protobuf::DescriptorPool& pool,
                         const SchemaOptions& options = {});

  // Finds a message type by its full name or a unique dotted suffix of it.
  //   NotFound: no such type; suggests a similar name.
  //   InvalidArgument: several types have that suffix; lists them.
  absl::StatusOr<Type> FindType(absl::string_view name) const;

  // The type that `descriptor` describes.
  //   InvalidArgument: it belongs to another pool.
  absl::StatusOr<Type> TypeOf(
      const google::protobuf::Descriptor& descriptor) const;

  // The full names of all message types except map entries, sorted.
  std::vector<std::string> ListTypeNames() const;

  // The names of `kind`, sorted. Builds no file.
  std::vector<std::string> Names(NameKind kind) const;

  // These find other declarations, with the matching and errors of FindType. A
  // file's suffix starts after a slash.
  absl::StatusOr<const google::protobuf::EnumDescriptor*> FindEnum(
      absl::string_view name) const;
  absl::StatusOr<const google::protobuf::ServiceDescriptor*> FindService(
      absl::string_view name) const;
  absl::StatusOr<const google::protobuf::FieldDescriptor*> FindExtension(
      absl::string_view name) const;
  absl::StatusOr<const google::protobuf::FileDescriptor*> FindFile(
      absl::string_view name) const;

  const google::protobuf::DescriptorPool& pool() const;
  int max_depth() const;

  // The absolute paths of the files that it was loaded from, imports included.
  const std::vector<std::string>& source_paths() const;

 private:
  friend class internal::SchemaState;
  friend class Type;

  explicit Schema(std::shared_ptr<const internal::SchemaState> state);

  std::shared_ptr<const internal::SchemaState> state_;
};

// A message type of a schema.
class Type {
 public:
  // For the library's own layers, which work on layouts.
  explicit Type(const internal::MessageLayout& layout);
  const internal::MessageLayout& layout() const { return *layout_; }

  const Schema& schema() const { return schema_; }
  const google::protobuf::Descriptor& descriptor() const;
  absl::string_view full_name() const { return descriptor().full_name(); }

  // Finds a field by its proto or JSON name.
  //   NotFound: no such field; suggests a similar name.
  absl::StatusOr<const google::protobuf::FieldDescriptor*> FindField(
      absl::string_view name) const;

  // Finds an extension of this type by its full name or a unique suffix, with
  // the errors of Schema::FindType.
  absl::StatusOr<const google::protobuf::FieldDescriptor*> FindExtension(
      absl::string_view name) const;

  // Types are equal if they are the same type of the same schema.
  friend bool operator==(const Type& a, const Type& b) {
    return a.layout_ == b.layout_;
  }

 private:
  Schema schema_;
  const internal::MessageLayout* layout_;
};

}  // namespace dynmsg

#endif  // DYNMSG_SCHEMA_SCHEMA_H_
