// Internal access to the private members of views, and the sources that read a
// view.

#ifndef DYNMSG_SOURCE_INTERNAL_VIEW_ACCESS_H_
#define DYNMSG_SOURCE_INTERNAL_VIEW_ACCESS_H_

#include "absl/base/attributes.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/reflection_source.h"
#include "dynmsg/source/internal/source.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/source/internal/wire_source.h"
#include "dynmsg/source/view.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg::internal {

using ProtoNode = ReflectionSource::Node;

// Whether debug output hides the values of `field`. The bytes of an Any's
// payload may hold any redacted field, so they are hidden too.
inline bool IsRedactedInLogs(const FieldInfo& field) {
  return field.is_redacted || (field.number == 2 && field.parent != nullptr &&
                               field.parent->is_any());
}

struct ViewAccess {
  static MessageView MakeMessage(const MessageLayout& layout, ProtoNode node) {
    MessageView view;
    view.layout_ = &layout;
    view.proto_ = node;
    return view;
  }
  // If `node` has one part, the view does not refer to the array of `node`.
  static MessageView MakeMessage(const MessageLayout& layout, WireNode node) {
    MessageView view;
    view.layout_ = &layout;
    if (node.size() == 1) {
      view.bytes_ = {node.front().data(), node.front().size()};
    } else {
      view.parts_ = node;
    }
    return view;
  }

  // A value that no field holds.
  static ValueView MakeScalar(FieldType type, const Scalar& scalar,
                              bool is_redacted = false) {
    ValueView view;
    view.is_redacted_ = is_redacted;
    view.type_ = type;
    view.bits_ = scalar.bits;
    view.bytes_ = scalar.bytes;
    return view;
  }

  // A value of `field`. For a map, pass its value field.
  template <typename Node>
  static ValueView MakeValue(const FieldInfo& field,
                             const FieldValue<Node>& field_value) {
    ValueView view = MakeScalar(field.type, field_value.scalar);
    view.field_ = field.descriptor;
    view.is_redacted_ = IsRedactedInLogs(field);
    if (field.is_message()) {
      view.message_ = MakeMessage(field.message(), field_value.message);
    }
    return view;
  }

  // Prepares `view` for the values of `field`, or if that is null, for messages
  // of `layout` that no field holds.
  static void AssignType(const FieldInfo* field, const MessageLayout* layout,
                         ValueView& view) {
    if (field != nullptr) {
      layout = field->is_message() ? &field->message() : nullptr;
    }
    view.type_ = field != nullptr ? field->type : FieldType::TYPE_MESSAGE;
    view.field_ = field != nullptr ? field->descriptor : nullptr;
    view.is_redacted_ = field != nullptr && IsRedactedInLogs(*field);
    view.bits_ = 0;
    view.bytes_ = {};
    view.message_.layout_ = layout;
  }

  // Sets `view` to another value of the same field.
  template <typename Node>
  ABSL_ATTRIBUTE_ALWAYS_INLINE static void AssignValue(
      const FieldValue<Node>& field_value, ValueView& view) {
    if (view.is_message()) {
      view.message_ = MakeMessage(*view.message_.layout_, field_value.message);
    } else {
      view.bits_ = field_value.scalar.bits;
      view.bytes_ = {field_value.scalar.bytes.data(),
                     field_value.scalar.bytes.size()};
    }
  }

  static bool is_redacted(const ValueView& view) { return view.is_redacted_; }
  static Scalar scalar(const ValueView& view) {
    return {view.bits_, view.bytes_};
  }
  static const MessageView& message(const ValueView& view) {
    return view.message_;
  }

  static const MessageLayout& layout(const MessageView& view) {
    return *view.layout_;
  }
  // Null if `view` is of bytes.
  static ProtoNode proto(const MessageView& view) { return view.proto_; }
  // May point into `view`.
  static WireNode wire(const MessageView& view) {
    return view.parts_.empty() ? WireNode(&view.bytes_, 1) : view.parts_;
  }

  // Calls `fn` with the view's ProtoNode or WireNode.
  template <typename Fn>
  static auto VisitNode(const MessageView& view, Fn&& fn) {
    return view.proto_ != nullptr ? fn(view.proto_) : fn(wire(view));
  }
};

// Both sources, for a traversal from `root`, which must outlive them. Code that
// is a template on the node type selects one by the type of its node. A
// traversal of a message object switches to the wire source when it enters an
// Any's payload.
class SourcePair {
 public:
  explicit SourcePair(const MessageView& root)
      : wire_(ViewAccess::layout(root), ViewAccess::wire(root)) {}

  WireSource& GetSource(WireNode /*node*/) { return wire_; }
  static ReflectionSource GetSource(ProtoNode /*node*/) { return {}; }

  // Only the wire source can fail, so its status is that of both.
  WireSource& wire() { return wire_; }

  // Visits the type URL and the payload of an Any. Absent ones are empty.
  using OnAny =
      absl::FunctionRef<bool(absl::string_view url, absl::string_view payload)>;
  template <typename Node>
  bool VisitAnyFields(Node node, const MessageLayout& any, OnAny on_any) {
    return ReadBytes(node, any.fields()[0], [&](absl::string_view url) {
      return ReadBytes(node, any.fields()[1], [&](absl::string_view payload) {
        return on_any(url, payload);
      });
    });
  }

 private:
  template <typename Node>
  bool ReadBytes(Node node, const FieldInfo& field,
                 absl::FunctionRef<bool(absl::string_view)> on_bytes) {
    bool present = false;
    const bool ok = GetSource(node).VisitSingular(
        node, field, [&](const FieldValue<Node>& field_value) {
          present = true;
          return on_bytes(field_value.scalar.bytes);
        });
    return ok && (present || on_bytes({}));
  }

  WireSource wire_;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_SOURCE_INTERNAL_VIEW_ACCESS_H_
