#include "dynmsg/source/internal/required_fields.h"

#include <cstddef>
#include <string>
#include <type_traits>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/status.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/internal/source.h"
#include "dynmsg/source/internal/values.h"
#include "dynmsg/source/internal/view_access.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/source/view.h"
#include "dynmsg/wire/internal/record.h"

namespace dynmsg::internal {
namespace {

// Its functions return false once a visitor has.
class RequiredFieldFinder {
 public:
  RequiredFieldFinder(const MessageLayout& layout,
                      const RequiredFieldSearch& search)
      : search_(search),
        empty_root_(ViewAccess::MakeMessage(layout, WireNode())),
        sources_(empty_root_) {}

  template <typename Node>
  bool SearchMessage(Node node, const MessageLayout& layout,
                     FieldLocation location) {
    if constexpr (std::is_same_v<Node, WireNode>) {
      if (location.depth > layout.max_depth()) return true;
      if (node.front().data() != nullptr) {
        location.message_begin = node.front().data();
      }
    }
    if (layout.is_any()) return VisitAny(node, layout, location);
    if (!ReportMissingFields(node, layout, location)) return false;
    const bool is_readable = SearchFields(node, layout, location);
    if constexpr (std::is_same_v<Node, WireNode>) {
      if (!is_readable) {
        std::vector<absl::string_view> prefixes(node.size());
        absl::c_transform(node, prefixes.begin(), GetParsablePrefix);
        SearchFields(WireNode(prefixes), layout, location);
      }
    }
    return should_continue_;
  }

 private:
  template <typename Node>
  bool VisitAny(Node node, const MessageLayout& any,
                const FieldLocation& location) {
    sources_.VisitAnyFields(
        node, any, [&](absl::string_view url, absl::string_view payload) {
          return should_continue_ = !search_.on_any.has_value() ||
                                    (*search_.on_any)(url, payload, location);
        });
    return should_continue_;
  }

  template <typename Node>
  bool ReportMissingFields(Node node, const MessageLayout& layout,
                           const FieldLocation& location) {
    std::vector<const FieldInfo*> missing;
    for (const FieldInfo& field : layout.fields()) {
      if (field.required &&
          sources_.GetSource(node).VisitSingular(
              node, field, [](const FieldValue<Node>&) { return false; })) {
        missing.push_back(&field);
      }
    }
    absl::c_sort(missing, [](const FieldInfo* a, const FieldInfo* b) {
      return a->descriptor->index() < b->descriptor->index();
    });
    return should_continue_ =
               absl::c_all_of(missing, [&](const FieldInfo* field) {
                 const FieldPathNode path_node =
                     FieldPathNode::MakeField(location.path_node, *field);
                 return search_.on_missing(
                     {&path_node, location.message_begin, location.depth});
               });
  }

  // Unlike the other functions, returns whether the records of `node` are
  // readable. If they are not, it has searched nothing.
  template <typename Node>
  bool SearchFields(Node node, const MessageLayout& layout,
                    const FieldLocation& location) {
    bool has_fields = false;
    const bool ok = sources_.GetSource(node).VisitFields(
        node, layout,
        [&](const FieldInfo& field, Node part) {
          has_fields = true;
          return SearchField(part, field, location);
        },
        [](const Record& /*unknown*/) { return true; });
    return ok || has_fields;
  }

  template <typename Node>
  bool SearchField(Node node, const FieldInfo& field,
                   const FieldLocation& parent) {
    if (!field.value_field().is_message()) return true;
    const bool is_keyed = field.is_map && !search_.treats_maps_as_lists;
    const MessageLayout& type =
        is_keyed ? field.map_value().message() : field.message();
    const auto search_value = [&](const FieldValue<Node>& field_value,
                                  const FieldPathNode& path_node) {
      return SearchMessage(field_value.message, type,
                           {&path_node, parent.message_begin,
                            parent.depth + (is_keyed ? 2 : 1)});
    };
    auto&& source = sources_.GetSource(node);
    if (field.is_map && !is_keyed) {
      size_t index = 0;
      source.VisitElements(node, field, [&](const FieldValue<Node>& entry) {
        return search_value(entry, FieldPathNode::MakeElement(parent.path_node,
                                                              field, index++));
      });
    } else {
      ForEachValue(source, node, field, parent.path_node, search_value);
    }
    return should_continue_;
  }

  const RequiredFieldSearch& search_;
  // With an empty root, a source spends no time on locating its errors.
  MessageView empty_root_;
  SourcePair sources_;
  bool should_continue_ = true;
};

}  // namespace

bool VisitMissingRequiredFields(const MessageView& message,
                                const RequiredFieldSearch& search,
                                const FieldLocation& location) {
  const MessageLayout& layout = ViewAccess::layout(message);
  RequiredFieldFinder finder(layout, search);
  return ViewAccess::VisitNode(message, [&](auto node) {
    return finder.SearchMessage(node, layout, location);
  });
}

absl::Status MakeMissingRequiredFieldError(absl::string_view field_path,
                                           absl::string_view message) {
  return AttachErrorDetail(absl::FailedPreconditionError(message),
                           {.reason = ErrorReason::kMissingRequiredField,
                            .field_path = std::string(field_path)});
}

}  // namespace dynmsg::internal
