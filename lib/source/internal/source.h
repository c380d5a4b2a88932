// The read interface that paths, printers and diff are written against. It has
// two implementations: WireSource and ReflectionSource.
//
// A source passes values to a visitor, which returns whether to continue. The
// arguments of a visitor are valid during that call; the bytes of strings stay
// valid as long as the input does, except for a Cord field of a message object.
// Each function returns false if a visitor returned false or the input is
// malformed. status() distinguishes the two cases.
//
// A message is a Source::Node. Values are those of a full parse: the last
// scalar or map entry supersedes earlier ones, messages merge, and records that
// a parse would store as unknown fields are visited only as such. Strings are
// not checked for UTF-8, and depth is not counted; the caller does both.

#ifndef DYNMSG_SOURCE_INTERNAL_SOURCE_H_
#define DYNMSG_SOURCE_INTERNAL_SOURCE_H_

#include <concepts>
#include <cstddef>
#include <cstdint>

#include "absl/status/status.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/wire/internal/record.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {

// One value: `message` if its field holds messages, otherwise `scalar`. The
// other member is unspecified.
template <typename Node>
struct FieldValue {
  Scalar scalar = {};
  Node message = {};
};

// Returns the bit of field `number` in a presence mask. Fields may share one.
constexpr uint64_t GetPresenceBit(uint32_t number) {
  return uint64_t{1} << (number & 63);
}

template <typename S>
concept Source = requires(
    S source, typename S::Node node, const MessageLayout& layout,
    const FieldInfo& field, Scalar key, int oneof, size_t count,
    uint64_t presence_mask, const FieldInfo* member,
    bool (*on_value)(const FieldValue<typename S::Node>&),
    bool (*on_entry)(const Scalar&, const FieldValue<typename S::Node>&),
    bool (*on_field)(const FieldInfo&, typename S::Node),
    bool (*on_record)(const Record&)) {
  // Visits a singular field's value, if it is present.
  { source.VisitSingular(node, field, on_value) } -> std::same_as<bool>;

  // Visits a list's elements in order.
  { source.VisitElements(node, field, on_value) } -> std::same_as<bool>;

  // Visits a map's entries by ascending key; or the value for `key`, if
  // any.
  { source.VisitEntries(node, field, on_entry) } -> std::same_as<bool>;
  { source.VisitEntry(node, field, key, on_value) } -> std::same_as<bool>;

  // Sets `count` to the size of a list or map.
  { source.CountElements(node, field, count) } -> std::same_as<bool>;

  // Sets `member` to the active member of a oneof, or to null.
  {
    source.FindActiveMember(node, layout, oneof, member)
  } -> std::same_as<bool>;

  // Sets `presence_mask` so that a field whose GetPresenceBit is clear is
  // guaranteed to be absent.
  {
    source.ComputePresenceMask(node, layout, presence_mask)
  } -> std::same_as<bool>;

  // Visits each field and extension that may hold a value, by number, with
  // the node to read that field (and only that field) from. Then visits the
  // unknown fields. Reading a whole message this way takes linear time.
  {
    source.VisitFields(node, layout, on_field, on_record)
  } -> std::same_as<bool>;

  // Visits the unknown fields in input order. Only the tag and the value of
  // their records are meaningful.
  { source.VisitUnknownFields(node, layout, on_record) } -> std::same_as<bool>;

  // The parse error that stopped a function, with its byte offset and path.
  { source.status() } -> std::convertible_to<absl::Status>;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_SOURCE_INTERNAL_SOURCE_H_
