#include "dynmsg/source/internal/field_path_node.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/internal/redaction.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg::internal {
namespace {

void AppendFieldName(const FieldInfo& field, std::string& text) {
  if (field.is_unknown()) {
    absl::StrAppend(&text, "#", field.number);
    if (field.has_presence) {
      absl::StrAppend(&text, ":",
                      google::protobuf::FieldDescriptor::TypeName(field.type));
    }
  } else if (field.descriptor->is_extension()) {
    absl::StrAppend(&text, "(", field.descriptor->full_name(), ")");
  } else {
    text.append(field.descriptor->name());
  }
}

// Appends the path of `node` to `text`. `is_hidden` selects the nodes whose
// data is redacted.
template <typename IsHidden>
void AppendFieldPath(const FieldPathNode& node, IsHidden is_hidden,
                     std::string& text) {
  if (node.parent != nullptr) {
    AppendFieldPath(*node.parent, is_hidden, text);
    text.push_back('.');
  }
  if (node.kind == FieldPathNode::Kind::kPayload) {
    absl::StrAppend(
        &text, "(",
        RedactIf(is_hidden(node), node.payload->descriptor().full_name()), ")");
    return;
  }
  AppendFieldName(*node.field, text);
  if (node.kind == FieldPathNode::Kind::kElement) {
    absl::StrAppend(&text, "[", node.index, "]");
  } else if (node.kind == FieldPathNode::Kind::kEntry && is_hidden(node)) {
    text.append(kRedactedValue);
  } else if (node.kind == FieldPathNode::Kind::kEntry) {
    absl::StrAppend(&text, "[",
                    FormatMapKey(node.field->map_key().type, *node.key), "]");
  }
}

}  // namespace

std::string FormatFieldPath(const FieldPathNode* path_node) {
  if (path_node == nullptr) return ".";
  std::string text;
  AppendFieldPath(*path_node, [](const FieldPathNode&) { return false; }, text);
  return text;
}

std::string FormatFieldPathForError(const FieldPathNode* path_node,
                                    bool redact) {
  if (path_node == nullptr) return ".";
  std::string text;
  AppendFieldPath(
      *path_node,
      [redact](const FieldPathNode& node) {
        return redact || IsWithinRedactedField(&node);
      },
      text);
  return text;
}

bool IsWithinRedactedField(const FieldPathNode* path_node) {
  for (; path_node != nullptr; path_node = path_node->parent) {
    if (path_node->field != nullptr && path_node->field->is_redacted) {
      return true;
    }
  }
  return false;
}

std::string FormatMapKey(FieldType type, const Scalar& key) {
  if (type == FieldType::TYPE_STRING) {
    return absl::StrCat("\"", EscapeForError(key.bytes, key.bytes.size()),
                        "\"");
  }
  if (type == FieldType::TYPE_BOOL) return key.bits != 0 ? "true" : "false";
  return IsSigned(type) ? absl::StrCat(key.as_signed())
                        : absl::StrCat(key.bits);
}

}  // namespace dynmsg::internal
