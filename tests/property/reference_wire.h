// The wire format for the reference model, written on libprotobuf's streams.

#ifndef DYNMSG_TESTS_PROPERTY_REFERENCE_WIRE_H_
#define DYNMSG_TESTS_PROPERTY_REFERENCE_WIRE_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "tests/property/model.h"
#include "tests/property/model_schema.h"

namespace dynmsg::test {

std::string EncodeVarint(uint64_t value);

// The number that the wire holds for ModelValue::bits of `type`.
uint64_t GetWireNumber(FieldType type, uint64_t bits);

// One record, which holds `number` or `payload` according to its wire type.
std::string EncodeRecord(uint32_t tag, uint64_t number,
                         absl::string_view payload);

// A record of a message. The views are into the input.
struct WireRecord {
  uint32_t tag = 0;
  absl::string_view bytes = {};
  absl::string_view encoded_tag = {};
  uint64_t varint = 0;
  // Of a length-delimited record or a group; for a MessageSet item of a known
  // extension, the message within it.
  absl::string_view payload = {};
  const ModelField* field =
      nullptr;  // Null unless the number and wire type match.
};

// Throws if `bytes` are malformed.
std::vector<WireRecord> SplitRecords(const ModelType& type,
                                     absl::string_view bytes);

// The key in a record of a map field.
ModelValue ReadEntryKey(const WireRecord& entry);

// Whether a parser uses `records[index]`, and does not discard it for a later
// one. A record that becomes an unknown field is used.
bool IsInEffect(const std::vector<WireRecord>& records, size_t index);

// `bytes` without the records that a parser discards, at any depth and in Any
// payloads. All other bytes stay, except the lengths that change.
std::string RemoveDiscardedRecords(const ModelType& type,
                                   absl::string_view bytes,
                                   bool enters_embedded_messages);

}  // namespace dynmsg::test

#endif  // DYNMSG_TESTS_PROPERTY_REFERENCE_WIRE_H_
