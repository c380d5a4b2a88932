// The order and nesting in which text format prints a message. A dialect
// supplies the names, the literals and the white space.

#ifndef DYNMSG_SOURCE_INTERNAL_TEXT_TRAVERSAL_H_
#define DYNMSG_SOURCE_INTERNAL_TEXT_TRAVERSAL_H_

#include <cstddef>

#include "absl/base/optimization.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/internal/field_visitor.h"
#include "dynmsg/source/internal/position.h"
#include "dynmsg/source/internal/source.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/wire/internal/record.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {

// The maximum depth to which unknown fields are speculatively parsed as
// messages, as in protoc.
inline constexpr int kMaxSpeculativeParseDepth = 10;

// Returns the payload type of an Any at `depth`, if the Any can be written as
// `[url] { ... }`. Otherwise null: the schema lacks the type, the URL is not
// valid in text format, or the payload is malformed.
//   ResourceExhausted: the payload is past the depth limit.
absl::StatusOr<const MessageLayout*> FindExpandablePayloadType(
    const MessageLayout& any, absl::string_view url, absl::string_view payload,
    int depth);

// As in a source, a function returns whether to continue. `Dialect` has:
//
//   sources()
//   expands_any()
//   GetNames(layout)       A function from a field of `layout` to its name.
//   Enter(position)        Checks the depth of a message or map entry.
//   FailTooDeep(path_node)
//   PrintBlock(name, print_fields)
//   PrintScalar(field, name, scalar, path_node)
//   PrintUnknown(layout, record, position)
//   FinishRecords(path_node)  Called once a message or map entry has been read.
//   kCanRedact             If true, also ShouldRedact(field) and
//   PrintRedacted(name).
template <typename Dialect>
class TextTraversal : public Dialect {
 public:
  using Dialect::Dialect;

  // Prints the fields of a message, without braces.
  template <typename Node>
  bool PrintMessage(const MessageLayout& layout, Node node,
                    TraversalPosition position) {
    if (!this->Enter(position)) return false;
    bool expanded = false;
    if (ABSL_PREDICT_FALSE(layout.is_any()) && this->expands_any() &&
        !this->sources().VisitAnyFields(
            node, layout, [&](auto url, auto payload) {
              return ExpandAny(layout, url, payload, position, expanded);
            })) {
      return false;
    }
    const auto get_name = Dialect::GetNames(layout);
    return VisitMessageContents(
               this->sources().GetSource(node), node, layout,
               [&](const FieldInfo& field,
                   const FieldValue<Node>& field_value) {
                 const FieldPathNode child_path =
                     FieldPathNode::MakeField(position.path_node, field);
                 return expanded ||
                        PrintValue(field, get_name(field), field_value,
                                   {&child_path, position.depth});
               },
               [&](const FieldInfo& field, Node part) {
                 return PrintRepeated(field, get_name(field), part, position);
               },
               [&](const Record& record) {
                 return this->PrintUnknown(layout, record, position);
               }) &&
           this->FinishRecords(position.path_node);
  }

  // `position` has the value's path, and the depth of the message that holds
  // it.
  template <typename Name, typename Node>
  bool PrintValue(const FieldInfo& field, const Name& name,
                  const FieldValue<Node>& field_value,
                  TraversalPosition position) {
    if constexpr (Dialect::kCanRedact) {
      if (this->ShouldRedact(field)) return this->PrintRedacted(name);
    }
    if (!field.is_message()) {
      return this->PrintScalar(field, name, field_value.scalar,
                               position.path_node);
    }
    return this->PrintBlock(name, [&] {
      return PrintMessage(
          field.message(), field_value.message,
          {position.path_node, position.depth + GetDepthIncrement(field)});
    });
  }

 private:
  template <typename Name, typename Node>
  bool PrintRepeated(const FieldInfo& field, const Name& name, Node node,
                     TraversalPosition position) {
    if constexpr (Dialect::kCanRedact) {
      if (size_t count = 0; this->ShouldRedact(field)) {
        return this->sources().GetSource(node).CountElements(node, field,
                                                             count) &&
               (count == 0 || this->PrintRedacted(name));
      }
    }
    return field.is_map ? PrintMap(field, name, node, position)
                        : PrintList(field, name, node, position);
  }

  template <typename Name, typename Node>
  bool PrintList(const FieldInfo& field, const Name& name, Node node,
                 TraversalPosition position) {
    FieldPathNode child_path =
        FieldPathNode::MakeElement(position.path_node, field, 0);
    return this->sources().GetSource(node).VisitElements(
        node, field, [&](const FieldValue<Node>& field_value) {
          const bool should_continue = PrintValue(
              field, name, field_value, {&child_path, position.depth});
          ++child_path.index;
          return should_continue;
        });
  }

  template <typename Name, typename Node>
  bool PrintMap(const FieldInfo& field, const Name& name, Node node,
                TraversalPosition position) {
    const FieldInfo& key_field = field.map_key();
    const FieldInfo& value_field = field.map_value();
    const auto get_name = Dialect::GetNames(field.message());
    return this->sources().GetSource(node).VisitEntries(
        node, field, [&](const Scalar& key, const FieldValue<Node>& value) {
          const FieldPathNode child_path =
              FieldPathNode::MakeEntry(position.path_node, field, key);
          const TraversalPosition entry = {&child_path, position.depth + 1};
          return this->Enter(entry) && this->FinishRecords(&child_path) &&
                 this->PrintBlock(name, [&] {
                   return this->PrintScalar(key_field, get_name(key_field), key,
                                            &child_path) &&
                          PrintValue(value_field, get_name(value_field), value,
                                     entry);
                 });
        });
  }

  bool ExpandAny(const MessageLayout& any, absl::string_view url,
                 absl::string_view payload, TraversalPosition position,
                 bool& expanded) {
    const absl::StatusOr<const MessageLayout*> type =
        FindExpandablePayloadType(any, url, payload, position.depth);
    if (!type.ok()) return this->FailTooDeep(position.path_node);
    if (*type == nullptr) return true;
    expanded = true;
    const FieldPathNode child_path =
        FieldPathNode::MakePayload(position.path_node, **type);
    return this->PrintBlock(absl::StrCat("[", url, "]"), [&] {
      return PrintMessage(**type, WireNode(&payload, 1),
                          {&child_path, position.depth + 1});
    });
  }
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_SOURCE_INTERNAL_TEXT_TRAVERSAL_H_
