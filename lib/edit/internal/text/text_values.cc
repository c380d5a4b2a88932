#include "dynmsg/edit/internal/text/text_values.h"

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/string_view.h"
#include "dynmsg/format/print.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/source.h"
#include "dynmsg/source/internal/text_traversal.h"
#include "dynmsg/source/internal/view_access.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/source/internal/wire_source.h"
#include "dynmsg/wire/internal/record.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {
namespace {

bool ReadValues(WireSource& source, WireNode node, ByteStore& store,
                FieldValues& values) {
  const auto append_value = [&](const FieldValue<WireNode>& item) {
    if (item.message.size() > 1) {
      values.items.push_back(store.StoreBytes(absl::StrJoin(item.message, "")));
    } else {
      values.items.push_back(item.message.empty()
                                 ? item.scalar
                                 : Scalar{.bytes = item.message.front()});
    }
    return true;
  };
  const FieldInfo& field = *values.field;
  if (!field.repeated) return source.VisitSingular(node, field, append_value);
  if (!field.is_map) return source.VisitElements(node, field, append_value);
  return source.VisitEntries(
      node, field, [&](const Scalar& key, const FieldValue<WireNode>& item) {
        values.keys.push_back(key);
        return append_value(item);
      });
}

}  // namespace

absl::StatusOr<std::vector<FieldValues>> SplitFields(
    const MessageLayout& layout, absl::string_view bytes, ByteStore& store) {
  const WireNode root(&bytes, 1);
  WireSource source(layout, root);
  std::vector<FieldValues> fields;
  absl::Status unknown_field_error;
  const bool ok = source.VisitFields(
      root, layout,
      [&](const FieldInfo& field, WireNode node) {
        FieldValues values = {.field = &field};
        if (!ReadValues(source, node, store, values)) return false;
        if (!values.items.empty()) fields.push_back(std::move(values));
        return true;
      },
      [&](const Record& record) {
        unknown_field_error = UnknownFieldInTextError(layout, record.number());
        return false;
      });
  if (ok) return fields;
  return unknown_field_error.ok() ? source.status() : unknown_field_error;
}

void ExpandAny(const MessageLayout& layout, int depth,
               std::vector<FieldValues>& fields) {
  if (!layout.is_any() || fields.empty() || fields.front().field->number != 1) {
    return;
  }
  const Scalar url = fields.front().items.front();
  const Scalar bytes =
      fields.size() > 1 ? fields.back().items.front() : Scalar();
  const MessageLayout* payload =
      FindExpandablePayloadType(layout, url.bytes, bytes.bytes, depth)
          .value_or(nullptr);
  if (payload == nullptr) return;
  // Printing fails for any payload that text format cannot represent.
  std::string unused;
  if (PrintText(ViewAccess::MakeMessage(*payload, WireNode(&bytes.bytes, 1)),
                {.one_line = true}, unused)
          .ok()) {
    fields = {{&layout.fields()[1], {bytes}, {url}, payload}};
  }
}

absl::Status UnknownFieldInTextError(const MessageLayout& layout,
                                     uint32_t number) {
  return absl::InvalidArgumentError(absl::StrCat(
      "text format cannot hold unknown ",
      number == 0 ? "fields" : absl::StrCat("field #", number), " of ",
      layout.descriptor().full_name(),
      "; use a schema that declares it, or edit the message in binary"));
}

}  // namespace dynmsg::internal
