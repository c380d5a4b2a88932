#include "dynmsg/schema/schema.h"

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/status.h"
#include "dynmsg/base/suggest.h"
#include "dynmsg/schema/internal/catalog.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/internal/names.h"
#include "dynmsg/schema/internal/state.h"
#include "dynmsg/schema/internal/well_known.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/descriptor.pb.h"
#include "google/protobuf/descriptor_database.h"

namespace dynmsg {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::DescriptorPool;
using google::protobuf::FieldDescriptor;
using internal::SchemaState;

template <typename T>
using PoolLookup = const T* (DescriptorPool::*)(absl::string_view) const;

// A full name needs one pool lookup; only a suffix needs the list of all names.
template <typename T>
absl::StatusOr<const T*> FindDescriptor(const Schema& schema, NameKind kind,
                                        absl::string_view kind_name,
                                        PoolLookup<T> lookup,
                                        absl::string_view name) {
  const DescriptorPool& pool = schema.pool();
  if (const T* found = (pool.*lookup)(absl::StripPrefix(name, "."))) {
    return found;
  }
  const internal::NameResolutionOptions options = {
      "the schema", kind_name, kind == NameKind::kFile ? '/' : '.'};
  const internal::DescriptorCatalog& catalog =
      SchemaState::FromSchema(schema).catalog();
  ABSL_ASSIGN_OR_RETURN(const std::string full_name,
                        ResolveName(name, catalog.ListNames(kind), options));
  if (const T* found = (pool.*lookup)(full_name)) return found;
  return catalog.GetBuildError(kind, full_name);
}

}  // namespace

Schema::Schema(std::shared_ptr<const SchemaState> state)
    : state_(std::move(state)) {}

Schema Schema::WellKnown(const SchemaOptions& options) {
  auto pool = std::make_unique<DescriptorPool>();
  std::vector<std::string> names;
  for (const auto* file : internal::ListLinkedWellKnownFiles()) {
    google::protobuf::FileDescriptorProto proto;
    file->CopyTo(&proto);
    names.emplace_back(pool->BuildFile(proto)->name());
  }
  return SchemaState::MakeSchema(
      internal::MakeOwningCatalog(std::move(pool), std::move(names)), options);
}

Schema Schema::FromPool(const DescriptorPool& pool,
                        const SchemaOptions& options) {
  std::vector<std::string> files;
  if (&pool == DescriptorPool::generated_pool() &&
      !DescriptorPool::internal_generated_database()->FindAllFileNames(
          &files)) {
    files.clear();
  }
  return SchemaState::MakeSchema(
      internal::MakeBorrowingCatalog(pool, std::move(files)), options);
}

absl::StatusOr<Type> Schema::FindType(absl::string_view name) const {
  ABSL_ASSIGN_OR_RETURN(
      const Descriptor* type,
      FindDescriptor(*this, NameKind::kMessage, "message type",
                     &DescriptorPool::FindMessageTypeByName, name));
  return Type(state_->GetLayout(*type));
}

absl::StatusOr<const google::protobuf::EnumDescriptor*> Schema::FindEnum(
    absl::string_view name) const {
  return FindDescriptor(*this, NameKind::kEnum, "enum",
                        &DescriptorPool::FindEnumTypeByName, name);
}

absl::StatusOr<const google::protobuf::ServiceDescriptor*> Schema::FindService(
    absl::string_view name) const {
  return FindDescriptor(*this, NameKind::kService, "service",
                        &DescriptorPool::FindServiceByName, name);
}

absl::StatusOr<const FieldDescriptor*> Schema::FindExtension(
    absl::string_view name) const {
  return FindDescriptor(*this, NameKind::kExtension, "extension",
                        &DescriptorPool::FindExtensionByName, name);
}

absl::StatusOr<const google::protobuf::FileDescriptor*> Schema::FindFile(
    absl::string_view name) const {
  return FindDescriptor(*this, NameKind::kFile, "file",
                        &DescriptorPool::FindFileByName, name);
}

absl::StatusOr<Type> Schema::TypeOf(const Descriptor& descriptor) const {
  // The second condition accepts the types of a pool's underlay.
  if (descriptor.file()->pool() != &pool() &&
      pool().FindMessageTypeByName(descriptor.full_name()) != &descriptor) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the descriptor of ", EscapeForError(descriptor.full_name()),
        " belongs to another schema; find the type by name, or "
        "use Schema::FromPool with its pool"));
  }
  return Type(state_->GetLayout(descriptor));
}

std::vector<std::string> Schema::ListTypeNames() const {
  return Names(NameKind::kMessage);
}

std::vector<std::string> Schema::Names(NameKind kind) const {
  std::vector<std::string> names = state_->catalog().ListNames(kind);
  std::ranges::sort(names);
  return names;
}

const DescriptorPool& Schema::pool() const { return state_->pool(); }

const std::vector<std::string>& Schema::source_paths() const {
  return state_->source_paths();
}

int Schema::max_depth() const { return state_->max_depth(); }

Type::Type(const internal::MessageLayout& layout)
    : schema_(layout.schema().shared_from_this()), layout_(&layout) {}

const Descriptor& Type::descriptor() const { return layout_->descriptor(); }

absl::StatusOr<const FieldDescriptor*> Type::FindField(
    absl::string_view name) const {
  if (const auto* field = descriptor().FindFieldByName(name)) return field;
  for (const internal::FieldInfo& field : layout_->fields()) {
    if (field.descriptor->json_name() == name) return field.descriptor;
  }
  internal::Suggester suggester(name);
  for (const internal::FieldInfo& field : layout_->fields()) {
    suggester.AddCandidate(field.descriptor->name());
    suggester.AddCandidate(field.descriptor->json_name());
  }
  return absl::NotFoundError(absl::StrCat(EscapeForError(full_name()),
                                          " has no field ", QuoteForError(name),
                                          suggester.FormatHint()));
}

absl::StatusOr<const FieldDescriptor*> Type::FindExtension(
    absl::string_view name) const {
  // This also finds a MessageSet item by the name of its type.
  if (const auto* extension = schema_.pool().FindExtensionByPrintableName(
          &descriptor(), absl::StripPrefix(name, "."))) {
    return extension;
  }
  std::vector<std::string> names;
  for (const internal::FieldInfo& extension : layout_->extensions()) {
    names.emplace_back(extension.descriptor->full_name());
  }
  const std::string owner = EscapeForError(full_name());
  const absl::StatusOr<std::string> found =
      internal::ResolveName(name, names, {owner, "extension"});
  if (found.ok()) return schema_.pool().FindExtensionByName(*found);
  if (!absl::IsNotFound(found.status())) return found.status();

  // It may extend another type, or be declared in a file that cannot be built.
  const absl::StatusOr<const FieldDescriptor*> other =
      schema_.FindExtension(name);
  if (other.ok()) {
    return ReplaceErrorMessage(
        found.status(),
        absl::StrCat(found.status().message(), " (",
                     EscapeForError((*other)->full_name()), " extends ",
                     EscapeForError((*other)->containing_type()->full_name()),
                     ")"));
  }
  return absl::IsFailedPrecondition(other.status()) ? other.status()
                                                    : found.status();
}

}  // namespace dynmsg
