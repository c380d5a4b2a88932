// Visits every message of a subtree, Any payloads of known type included.

#ifndef DYNMSG_PATH_INTERNAL_MESSAGE_WALKER_H_
#define DYNMSG_PATH_INTERNAL_MESSAGE_WALKER_H_

#include "absl/strings/string_view.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/internal/source.h"
#include "dynmsg/source/internal/values.h"
#include "dynmsg/source/internal/view_access.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/wire/internal/record.h"

namespace dynmsg::internal {

// Calls `on_message(node, layout, path_node)`, parents first. Each function
// returns false if `on_message` did, or on an error, which `sources` then has.
template <typename OnMessage>
class MessageWalker {
 public:
  MessageWalker(SourcePair& sources, OnMessage on_message)
      : sources_(sources), on_message_(on_message) {}

  template <typename Node>
  bool WalkMessage(Node node, const MessageLayout& layout,
                   const FieldPathNode* path_node) {
    if (ComputeDepth(path_node) > layout.max_depth()) {
      return sources_.wire().Fail(
          nullptr, AttachErrorDetail(
                       MakeDepthLimitError(layout.max_depth()),
                       {.field_path = FormatFieldPathForError(path_node)}));
    }
    if (!on_message_(node, layout, path_node)) return false;
    if (layout.is_any()) return WalkPayload(node, layout, path_node);
    return sources_.GetSource(node).VisitFields(
        node, layout,
        [&](const FieldInfo& field, Node part) {
          return WalkField(part, field, path_node);
        },
        [](const Record&) { return true; });
  }

  // `node` and `parent` are those of the message that holds `field`.
  template <typename Node>
  bool WalkField(Node node, const FieldInfo& field,
                 const FieldPathNode* parent) {
    const FieldInfo& value_field = field.value_field();
    return !value_field.is_message() ||
           ForEachValue(sources_.GetSource(node), node, field, parent,
                        [&](const FieldValue<Node>& value,
                            const FieldPathNode& path_node) {
                          return WalkMessage(value.message,
                                             value_field.message(), &path_node);
                        });
  }

 private:
  template <typename Node>
  bool WalkPayload(Node node, const MessageLayout& any,
                   const FieldPathNode* parent) {
    return sources_.VisitAnyFields(
        node, any, [&](absl::string_view url, absl::string_view payload) {
          const MessageLayout* type = any.FindPayloadType(url);
          if (type == nullptr) return true;
          const FieldPathNode path_node =
              FieldPathNode::MakePayload(parent, *type);
          return sources_.wire().VisitPayload(path_node, payload, [&] {
            return WalkMessage(WireNode(&payload, 1), *type, &path_node);
          });
        });
  }

  SourcePair& sources_;
  OnMessage on_message_;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_PATH_INTERNAL_MESSAGE_WALKER_H_
