#include "dynmsg/schema/internal/catalog.h"

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/schema/schema.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg::internal {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::DescriptorPool;
using google::protobuf::FileDescriptor;

// Adds the enums or extensions that a file or message declares directly.
template <typename Scope>
void AppendMemberNames(const Scope& scope, NameKind kind,
                       std::vector<std::string>& names) {
  if (kind == NameKind::kEnum) {
    for (int i = 0; i < scope.enum_type_count(); ++i) {
      names.emplace_back(scope.enum_type(i)->full_name());
    }
  } else if (kind == NameKind::kExtension) {
    for (int i = 0; i < scope.extension_count(); ++i) {
      names.emplace_back(scope.extension(i)->full_name());
    }
  }
}

void AppendDeclaredNames(const Descriptor& type, NameKind kind,
                         std::vector<std::string>& names) {
  if (kind == NameKind::kMessage && type.map_key() == nullptr) {
    names.emplace_back(type.full_name());
  }
  AppendMemberNames(type, kind, names);
  for (int i = 0; i < type.nested_type_count(); ++i) {
    AppendDeclaredNames(*type.nested_type(i), kind, names);
  }
}

void AppendDeclaredNames(const FileDescriptor& file, NameKind kind,
                         std::vector<std::string>& names) {
  for (int i = 0; kind == NameKind::kService && i < file.service_count(); ++i) {
    names.emplace_back(file.service(i)->full_name());
  }
  AppendMemberNames(file, kind, names);
  for (int i = 0; i < file.message_type_count(); ++i) {
    AppendDeclaredNames(*file.message_type(i), kind, names);
  }
}

class PoolCatalog final : public DescriptorCatalog {
 public:
  PoolCatalog(const DescriptorPool& pool, std::vector<std::string> file_names,
              std::unique_ptr<DescriptorPool> owned_pool)
      : pool_(pool),
        file_names_(std::move(file_names)),
        owned_pool_(std::move(owned_pool)) {}

  const DescriptorPool& pool() const override { return pool_; }

  std::vector<std::string> ListNames(NameKind kind) const override {
    if (kind == NameKind::kFile) return file_names_;
    std::vector<std::string> names;
    for (const std::string& name : file_names_) {
      if (const FileDescriptor* file = pool_.FindFileByName(name)) {
        AppendDeclaredNames(*file, kind, names);
      }
    }
    return names;
  }

  absl::Status GetBuildError(NameKind /*kind*/,
                             absl::string_view name) const override {
    return absl::FailedPreconditionError(
        absl::StrCat("the pool cannot build ", QuoteForError(name)));
  }

 private:
  const DescriptorPool& pool_;
  std::vector<std::string> file_names_;
  std::unique_ptr<DescriptorPool> owned_pool_;
};

}  // namespace

std::unique_ptr<DescriptorCatalog> MakeBorrowingCatalog(
    const DescriptorPool& pool, std::vector<std::string> file_names) {
  return std::make_unique<PoolCatalog>(pool, std::move(file_names), nullptr);
}

std::unique_ptr<DescriptorCatalog> MakeOwningCatalog(
    std::unique_ptr<DescriptorPool> pool, std::vector<std::string> file_names) {
  const DescriptorPool& borrowed = *pool;
  return std::make_unique<PoolCatalog>(borrowed, std::move(file_names),
                                       std::move(pool));
}

}  // namespace dynmsg::internal
