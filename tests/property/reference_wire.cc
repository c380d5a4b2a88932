#include "tests/property/reference_wire.h"

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/unknown_field_set.h"
#include "tests/property/model.h"
#include "tests/property/model_schema.h"

namespace dynmsg::test {
namespace {

using google::protobuf::io::CodedInputStream;

CodedInputStream OpenStream(absl::string_view bytes) {
  return CodedInputStream(reinterpret_cast<const uint8_t*>(bytes.data()),
                          static_cast<int>(bytes.size()));
}

// The first record of `bytes`, without its field.
WireRecord ReadWireRecord(absl::string_view bytes) {
  CodedInputStream input = OpenStream(bytes);
  WireRecord record = {.tag = input.ReadTag()};
  record.encoded_tag =
      bytes.substr(0, static_cast<size_t>(input.CurrentPosition()));
  if (!WireFormatLite::SkipField(&input, record.tag)) {
    throw std::runtime_error("malformed record");
  }
  record.bytes = bytes.substr(0, static_cast<size_t>(input.CurrentPosition()));
  absl::string_view body = record.bytes.substr(record.encoded_tag.size());
  const auto wire_type = WireFormatLite::GetTagWireType(record.tag);
  if (wire_type == WireFormatLite::WIRETYPE_START_GROUP) {
    // The generators do not pad end tags.
    body.remove_suffix(EncodeVarint(record.tag + 1).size());
    record.payload = body;
  } else if (OpenStream(body).ReadVarint64(&record.varint) &&
             wire_type == WireFormatLite::WIRETYPE_LENGTH_DELIMITED) {
    record.payload = body.substr(body.size() - record.varint);
  }
  return record;
}

bool IsSetItem(const WireRecord& record) {
  return record.field != nullptr && record.field->in_message_set;
}

// The type_id and message records of a MessageSet item: the first of each.
std::pair<WireRecord, WireRecord> SplitSetItem(absl::string_view group) {
  WireRecord id;
  WireRecord message;
  while (!group.empty()) {
    const WireRecord record = ReadWireRecord(group);
    group.remove_prefix(record.bytes.size());
    if (record.tag == WireFormatLite::kMessageSetTypeIdTag && id.tag == 0) {
      id = record;
    }
    if (record.tag == WireFormatLite::kMessageSetMessageTag &&
        message.tag == 0) {
      message = record;
    }
  }
  return {id, message};
}

// Whether a parser moves `record` to the unknown fields.
bool BecomesUnknown(const WireRecord& record) {
  const ModelField* field = record.field;
  if (field == nullptr) return true;
  if (field->is_map) {
    bool is_unknown = false;
    for (const WireRecord& inner :
         SplitRecords(field->message(), record.payload)) {
      if (inner.field == &field->map_value()) {
        is_unknown = BecomesUnknown(inner);
      }
    }
    return is_unknown;
  }
  return field->closed_enum != nullptr && !field->repeated &&
         field->closed_enum->FindValueByNumber(
             static_cast<int>(record.varint)) == nullptr;
}

std::string ReplacePayload(const WireRecord& record,
                           absl::string_view payload) {
  if (payload == record.payload) return std::string(record.bytes);
  return absl::StrCat(record.encoded_tag,
                      EncodeRecord(record.tag, 0, payload)
                          .substr(EncodeVarint(record.tag).size()));
}

// `item` with `payload` as its message, and without undeclared records.
std::string RebuildSetItem(const WireRecord& item, absl::string_view payload) {
  const WireRecord group = ReadWireRecord(item.bytes);
  const auto [id, message] = SplitSetItem(group.payload);
  const std::string new_message = ReplacePayload(message, payload);
  return ReplacePayload(group, id.bytes.data() < message.bytes.data()
                                   ? absl::StrCat(id.bytes, new_message)
                                   : absl::StrCat(new_message, id.bytes));
}

// `parts` are the payloads of the occurrences that merge into one message.
std::vector<std::string> RemoveFromParts(
    const ModelType& type, const std::vector<absl::string_view>& parts,
    bool enters_embedded_messages) {
  std::vector<WireRecord> all_records;
  std::vector<size_t> all_part_indexes;
  for (size_t i = 0; i < parts.size(); ++i) {
    for (const WireRecord& record : SplitRecords(type, parts[i])) {
      all_records.push_back(record);
      all_part_indexes.push_back(i);
    }
  }
  std::vector<WireRecord> records;
  std::vector<size_t> part_indexes;
  absl::string_view type_url;
  for (size_t i = 0; i < all_records.size(); ++i) {
    const WireRecord& record = all_records[i];
    const bool is_undeclared =
        record.field == nullptr && type.descriptor().map_key() != nullptr;
    if (is_undeclared || !IsInEffect(all_records, i)) continue;
    records.push_back(record);
    part_indexes.push_back(all_part_indexes[i]);
    if (type.is_any() && record.field == &type.fields()[0]) {
      type_url = record.payload;
    }
  }

  std::vector<std::string> results(parts.size());
  for (size_t i = 0; i < records.size(); ++i) {
    const WireRecord& record = records[i];
    const ModelField* field = record.field;
    const ModelType* inner_type = nullptr;
    if (type.is_any() && field == &type.fields()[1]) {
      inner_type = type.FindPayloadType(type_url);
    } else if (!BecomesUnknown(record) &&
               (field->is_message() || enters_embedded_messages)) {
      inner_type = FindContainedType(*field);
    }
    std::string& result = results[part_indexes[i]];
    if (inner_type == nullptr) {
      result += record.bytes;
      continue;
    }
    std::vector<absl::string_view> inner_parts;
    size_t own_index = 0;
    for (size_t j = 0; j < records.size(); ++j) {
      if (j == i) own_index = inner_parts.size();
      if (j == i || (records[j].field == field && !field->repeated)) {
        inner_parts.push_back(records[j].payload);
      }
    }
    const std::string payload = RemoveFromParts(
        *inner_type, inner_parts, enters_embedded_messages)[own_index];
    result += IsSetItem(record) ? RebuildSetItem(record, payload)
                                : ReplacePayload(record, payload);
  }
  return results;
}

}  // namespace

std::string EncodeVarint(uint64_t value) {
  return EncodeRecord(
             WireFormatLite::MakeTag(1, WireFormatLite::WIRETYPE_VARINT), value,
             "")
      .substr(1);
}

uint64_t GetWireNumber(FieldType type, uint64_t bits) {
  if (type == FieldType::TYPE_SINT32) {
    return WireFormatLite::ZigZagEncode32(static_cast<int32_t>(bits));
  }
  return type == FieldType::TYPE_SINT64
             ? WireFormatLite::ZigZagEncode64(static_cast<int64_t>(bits))
             : bits;
}

std::string EncodeRecord(uint32_t tag, uint64_t number,
                         absl::string_view payload) {
  const int field_number = WireFormatLite::GetTagFieldNumber(tag);
  google::protobuf::UnknownFieldSet fields;
  switch (WireFormatLite::GetTagWireType(tag)) {
    case WireFormatLite::WIRETYPE_VARINT:
      fields.AddVarint(field_number, number);
      break;
    case WireFormatLite::WIRETYPE_FIXED32:
      fields.AddFixed32(field_number, static_cast<uint32_t>(number));
      break;
    case WireFormatLite::WIRETYPE_FIXED64:
      fields.AddFixed64(field_number, number);
      break;
    case WireFormatLite::WIRETYPE_LENGTH_DELIMITED:
      fields.AddLengthDelimited(field_number, payload);
      break;
    default:
      return absl::StrCat(EncodeVarint(tag), payload, EncodeVarint(tag + 1));
  }
  std::string record;
  if (!fields.SerializeToString(&record)) {
    throw std::runtime_error("cannot serialize a record");
  }
  return record;
}

std::vector<WireRecord> SplitRecords(const ModelType& type,
                                     absl::string_view bytes) {
  std::vector<WireRecord> records;
  while (!bytes.empty()) {
    WireRecord& record = records.emplace_back(ReadWireRecord(bytes));
    bytes.remove_prefix(record.bytes.size());
    if (type.is_message_set() &&
        record.tag == WireFormatLite::kMessageSetItemStartTag) {
      const auto [id, message] = SplitSetItem(record.payload);
      record.field = type.FindField(static_cast<uint32_t>(id.varint));
      record.payload = message.payload;
      continue;
    }
    const ModelField* field = type.FindField(
        static_cast<uint32_t>(WireFormatLite::GetTagFieldNumber(record.tag)));
    if (field != nullptr &&
        (record.tag == field->tag || record.tag == field->packed_tag)) {
      record.field = field;
    }
  }
  return records;
}

ModelValue ReadEntryKey(const WireRecord& entry) {
  const ModelField& key = entry.field->map_key();
  std::string key_records;
  for (const WireRecord& record : SplitRecords(*key.parent, entry.payload)) {
    if (record.field == &key) key_records += record.bytes;
  }
  const ModelValue parsed = ParseModelMessage(*key.parent, key_records);
  return parsed.GetValues(1).empty() ? ModelValue() : parsed.GetValues(1)[0];
}

bool IsInEffect(const std::vector<WireRecord>& records, size_t index) {
  const WireRecord& record = records[index];
  if (BecomesUnknown(record)) return true;
  const ModelField& field = *record.field;
  for (size_t i = index + 1; i < records.size(); ++i) {
    const WireRecord& later = records[i];
    if (BecomesUnknown(later)) continue;
    if (later.field != &field) {
      if (field.oneof >= 0 && later.field->oneof == field.oneof) return false;
    } else if (field.is_map ? ReadEntryKey(later).scalar() ==
                                  ReadEntryKey(record).scalar()
                            : !field.repeated && !field.is_message()) {
      return false;
    }
  }
  return true;
}

std::string RemoveDiscardedRecords(const ModelType& type,
                                   absl::string_view bytes,
                                   bool enters_embedded_messages) {
  return RemoveFromParts(type, {bytes}, enters_embedded_messages)[0];
}

}  // namespace dynmsg::test
