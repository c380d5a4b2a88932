#include "dynmsg/edit/internal/plan/required.h"

#include <string>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/internal/required_fields.h"
#include "dynmsg/source/internal/view_access.h"
#include "dynmsg/source/view.h"

namespace dynmsg::internal {
namespace {

using Kind = FieldPathNode::Kind;

bool IsInsideBytes(const FieldPathNode* path_node) {
  for (; path_node != nullptr; path_node = path_node->parent) {
    const FieldPathNode* parent = path_node->parent;
    if (path_node->kind == Kind::kPayload && parent != nullptr &&
        parent->kind != Kind::kPayload &&
        !parent->field->value_field().is_message()) {
      return true;
    }
  }
  return false;
}

// The paths of the missing fields, by the full name of the field.
using MissingPaths =
    absl::btree_map<absl::string_view, std::vector<std::string>>;

void CollectMissingPaths(const MessageView& message,
                         const FieldLocation& location, MissingPaths& paths) {
  const auto on_missing = [&](const FieldLocation& field) {
    paths[field.path_node->field->descriptor->full_name()].push_back(
        FormatFieldPathForError(field.path_node));
    return true;
  };
  const auto on_any = [&](absl::string_view type_url, absl::string_view payload,
                          const FieldLocation& any_location) {
    const MessageLayout* type =
        ViewAccess::layout(message).FindPayloadType(type_url);
    if (type == nullptr) return true;
    const FieldPathNode path_node =
        FieldPathNode::MakePayload(any_location.path_node, *type);
    CollectMissingPaths(
        MessageView(Type(*type), payload),
        {.path_node = &path_node, .depth = any_location.depth + 1}, paths);
    return true;
  };
  VisitMissingRequiredFields(message, {on_missing, on_any}, location);
}

}  // namespace

void RequiredFieldTracker::RecordRemoval(const FieldPathNode* path_node,
                                         const MessageLayout& root) {
  if (path_node == nullptr) {
    needs_check |= DeclaresRequiredField(root);
  } else if (path_node->field->required) {
    RecordIncompleteValue(path_node, "");
  }
}

void RequiredFieldTracker::RecordIncompleteValue(
    const FieldPathNode* path_node, absl::string_view missing_path) {
  needs_check = true;
  if (missing_embedded_path.empty() && IsInsideBytes(path_node)) {
    missing_embedded_path =
        absl::StrCat(FormatFieldPathForError(path_node),
                     missing_path.empty() ? "" : ".", missing_path);
  }
}

void RequiredFieldTracker::RecordCreation(const FieldPathNode* path_node,
                                          const FieldPathNode* first_absent) {
  for (; first_absent != nullptr && path_node != first_absent;
       path_node = path_node->parent) {
    if (path_node->kind == Kind::kPayload) continue;
    for (const FieldInfo& sibling : path_node->field->parent->fields()) {
      if (sibling.required && &sibling != path_node->field) {
        RecordIncompleteValue(path_node->parent, sibling.descriptor->name());
      }
    }
  }
}

absl::Status CheckRequiredFields(const MessageView& before,
                                 const MessageView& after) {
  MissingPaths missing_after;
  CollectMissingPaths(after, {}, missing_after);
  if (missing_after.empty()) return absl::OkStatus();
  MissingPaths missing_before;
  CollectMissingPaths(before, {}, missing_before);
  for (const auto& [field, paths] : missing_after) {
    const std::vector<std::string>& old_paths = missing_before[field];
    if (paths.size() <= old_paths.size()) continue;
    // Paths with redacted map keys may repeat.
    absl::flat_hash_map<absl::string_view, int> old_counts;
    for (const std::string& path : old_paths) ++old_counts[path];
    for (const std::string& path : paths) {
      if (--old_counts[path] < 0) return MakeUnsetRequiredFieldError(path);
    }
  }
  return absl::OkStatus();
}

absl::Status MakeUnsetRequiredFieldError(absl::string_view path) {
  return MakeMissingRequiredFieldError(
      path,
      absl::StrCat(path, ": the edit would leave this required field unset"));
}

}  // namespace dynmsg::internal
