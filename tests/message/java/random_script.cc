#include "tests/message/java/random_script.h"

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "dynmsg/message/builder.h"
#include "google/protobuf/descriptor.h"
#include "tests/message/java/random_values.h"
#include "tests/message/java/script_call.h"
#include "tests/message/java/script_interpreter.h"
#include "tests/message/java/script_values.h"

namespace dynmsg::test {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;

// An operation's name and arguments. Empty if no operation was generated.
using OperationCells = std::vector<std::string>;

constexpr int kOperationsPerCase = 80;

// Generates random operations that depend on the interpreter's current state.
class RandomScriptGenerator {
 public:
  RandomScriptGenerator(uint32_t seed, JavaDeviations deviations)
      : random_(seed, deviations) {}

  std::string StartCase(int case_number) {
    accessed_oneof_members_.clear();
    random_.generate_undeclared_enums = random_.OneIn(2);
    focus_fields_.clear();
    const std::string type =
        random_.PickString({"p2.All", "p2.All", "p3.All", "p3.All", "p2.Req",
                            "p2.Node", "p3.Node"});
    // Biasing toward a few fields makes operations on the same field more
    // likely.
    for (int remaining = random_.GenerateIntBelow(4); remaining > 0;
         --remaining) {
      focus_fields_.push_back(
          &random_.PickField(GetOracleType(type).descriptor()));
    }
    return interpreter_.RunLine(
        absl::StrCat("case\trandom_", case_number, "\t", type));
  }

  std::string RunRandomOperation() {
    OperationCells cells;
    while (cells.empty()) cells = GenerateOperation();
    cells.insert(cells.begin() + 1, target_name_);
    return interpreter_.RunLine(absl::StrJoin(cells, "\t"));
  }

 private:
  OperationCells GenerateOperation() {
    const ScriptVariables& variables = interpreter_.variables();
    const auto [name, object] =
        random_.OneIn(3) ? variables.front() : random_.PickElement(variables);
    target_name_ = name;
    target_ = GetMessageOrBuilder(object);
    const auto* builder = std::get_if<std::shared_ptr<Builder>>(&object);
    if (target_ == nullptr) return {};
    if (name == "x") {
      const FieldDescriptor& number_field = *type().field(0);
      return {"setField", FormatFieldName(number_field),
              random_.GenerateCell(number_field)};
    }
    builder_ = builder == nullptr ? nullptr : *builder;
    if (builder_ == nullptr || random_.OneIn(5)) return GenerateRead();
    // Merging a message into itself doubles it.
    if (target_->SerializedSize() > 1500) return {"clear"};
    if (random_.OneIn(5)) return GenerateMessageEdit();
    const FieldDescriptor& field = PickField();
    if (random_.OneIn(15)) return GenerateInvalidCall(field);
    if (random_.OneIn(15)) return {"clearField", FormatFieldName(field)};
    if (field.is_map()) return GenerateMapEdit(field);
    return field.is_repeated() ? GenerateRepeatedEdit(field)
                               : GenerateSingularEdit(field);
  }

  const Descriptor& type() const { return target_->type().descriptor(); }

  const FieldDescriptor& PickField() {
    const bool use_focus_field = !focus_fields_.empty() && !random_.OneIn(3) &&
                                 focus_fields_[0]->containing_type() == &type();
    return use_focus_field ? *random_.PickElement(focus_fields_)
                           : random_.PickField(type());
  }

  std::string PickBuilderVariable() {
    return random_.PickString({">b", ">c", ">d", ">e"});
  }
  // In Java, an extension's builder is a DynamicMessage.Builder, which has
  // different semantics. It is bound to `x`, whose only operation sets an
  // integer field.
  std::string PickBuilderVariable(const FieldDescriptor& field) {
    return field.is_extension() && !random_.allows_deviations()
               ? ">x"
               : PickBuilderVariable();
  }
  std::string PickMessageVariable() { return random_.PickString({">m", ">n"}); }

  // Returns an index that is usually in [0, size of `field` + `extra_size`).
  std::string GenerateIndex(const FieldDescriptor& field, int extra_size = 0) {
    const int size = *target_->GetRepeatedFieldCount(field) + extra_size;
    if (size > 0 && !random_.OneIn(10)) {
      return absl::StrCat(random_.GenerateIntBelow(size));
    }
    return absl::StrCat(random_.OneIn(2) ? -1 : size);
  }

  // Returns a literal or variable of `expected_type`. Only generated accessors
  // accept a builder.
  std::string GenerateMessageCell(const Descriptor& expected_type,
                                  bool use_accessor = false) {
    const auto [name, object] = random_.PickElement(interpreter_.variables());
    const MessageOrBuilder* variable_message = GetMessageOrBuilder(object);
    // In Java, adding a builder to its own tree creates a cycle.
    const bool is_usable =
        std::holds_alternative<Value>(object) || random_.allows_deviations() ||
        (use_accessor && &expected_type != &type() && name != "x");
    return variable_message != nullptr &&
                   &variable_message->type().descriptor() == &expected_type &&
                   is_usable
               ? "$" + name
               : random_.GenerateMessageLiteral(expected_type);
  }

  std::string GenerateValueCell(const FieldDescriptor& field,
                                bool use_accessor = false) {
    return field.message_type() == nullptr || field.is_map() ||
                   random_.MustBeInitialized(field)
               ? random_.GenerateCell(field)
               : GenerateMessageCell(*field.message_type(), use_accessor);
  }

  // Java restores the old content of a cleared oneof member when its builder is
  // requested again.
  bool CanGetChildBuilder(const FieldDescriptor& field) {
    if (field.real_containing_oneof() == nullptr ||
        field.message_type() == nullptr) {
      return true;
    }
    return accessed_oneof_members_.emplace(builder_, &field).second ||
           *target_->HasField(field) || random_.allows_deviations();
  }

  // Returns a random serialized message of the target's type, with unknown
  // fields, in hexadecimal.
  std::string GenerateWireHex(bool for_merge) {
    const Value value = ParseLiteral(random_.GenerateMessageLiteral(type()));
    for (const auto& [field, unused] : value.message()->GetAllFields()) {
      if (for_merge && !CanGetChildBuilder(*field)) return "";
    }
    std::string hex = random_.GenerateUnknownFieldsHex();
    hex += FormatHexBytes(*value.message());
    // An encoded zero, and a value of the wrong wire type.
    return hex + random_.PickString({"", "", "0800", "1200", "0d01000000"});
  }

  // For an absent extension, Java accepts getters of the wrong cardinality, and
  // returns a message instead of an empty list.
  std::string PickGetterName(const FieldDescriptor& field) {
    if (field.is_extension() && !random_.allows_deviations()) {
      return field.is_repeated() ? "getRepeatedFieldCount"
                                 : random_.PickString({"getField", "hasField"});
    }
    return random_.PickString(
        {"getField", "getField", "hasField", "getRepeatedFieldCount"});
  }

  OperationCells GenerateRead() {
    const FieldDescriptor& field = PickField();
    switch (random_.GenerateIntBelow(10)) {
      case 0:
      case 1:
        return {PickGetterName(field), FormatFieldName(field)};
      case 2:
        if (!field.is_repeated()) return {};
        return {"getRepeatedField", FormatFieldName(field),
                GenerateIndex(field)};
      case 3:
        if (field.is_repeated() || field.is_extension() ||
            field.message_type() == nullptr) {
          return {};
        }
        return {"getField", FormatFieldName(field), PickMessageVariable()};
      case 4:
        return {"equals", GenerateMessageCell(type())};
      case 5:
        if (field.containing_oneof() == nullptr) {
          return {"toBuilder", PickBuilderVariable()};
        }
        return {random_.PickString({"hasOneof", "getOneofFieldDescriptor"}),
                std::string(field.containing_oneof()->name())};
      case 6:
        return GenerateParseCall();
      case 7:
        // Java synthesizes a name for an undeclared enum number, and a
        // builder's getAllFields returns the linked builders of its extensions.
        if (!random_.generate_undeclared_enums) return {"toString"};
        if (builder_ != nullptr && type().extension_range_count() > 0) {
          return {};
        }
        return {"getAllFields"};
      default:
        return {random_.PickString(
            {"getUnknownFields", "isInitialized", "findInitializationErrors",
             "getSerializedSize", "toByteArray", "writeDelimitedTo"})};
    }
  }

  OperationCells GenerateParseCall() {
    std::string hex = GenerateWireHex(/*for_merge=*/false);
    if (random_.OneIn(4)) hex += random_.PickString({"08", "1205", "0c", "00"});
    if (random_.OneIn(4)) return {"parseFrom", "hex:" + hex, "noext"};
    return {"parseFrom", "hex:" + hex, PickMessageVariable()};
  }

  OperationCells GenerateMessageEdit() {
    switch (random_.GenerateIntBelow(12)) {
      case 0:
      case 1:
      case 2:
        return {"mergeFrom", GenerateMessageCell(type())};
      case 3:
      case 4:
      case 5: {
        OperationCells cells = {"mergeFromBytes",
                                "hex:" + GenerateWireHex(/*for_merge=*/true)};
        if (random_.allows_deviations() && random_.OneIn(5)) cells[1] += "1205";
        if (random_.OneIn(5)) cells.emplace_back("noext");
        return cells;
      }
      case 6:
        return {random_.PickString({"setUnknownFields", "mergeUnknownFields"}),
                "hex:" + random_.GenerateUnknownFieldsHex()};
      case 7:
        return {"clone", PickBuilderVariable()};
      case 8:
        if (type().FindOneofByName("pick") != nullptr && !random_.OneIn(3)) {
          return {"clearOneof", "pick"};
        }
        return {"clear"};
      default:
        return {random_.PickString({"build", "buildPartial"}),
                PickMessageVariable()};
    }
  }

  OperationCells GenerateInvalidCall(const FieldDescriptor& field) {
    const std::string wrong_type_cell =
        field.cpp_type() == FieldDescriptor::CPPTYPE_BOOL ? "str:x"
                                                          : "bool:true";
    switch (random_.GenerateIntBelow(4)) {
      case 0:
        return {field.is_repeated() ? "addRepeatedField" : "setField",
                FormatFieldName(field), wrong_type_cell};
      case 1:
        if (field.is_repeated()) {
          return {"getFieldBuilder", FormatFieldName(field)};
        }
        return {"addRepeatedField", FormatFieldName(field),
                random_.GenerateCell(field)};
      case 2:
        return {"mergeFrom", "txt:p3.Empty:"};
      default:
        return {"clearField", "p3.All.ByIdEntry.key"};
    }
  }

  OperationCells GenerateSingularEdit(const FieldDescriptor& field) {
    const bool use_accessor = !field.is_extension() && random_.OneIn(2);
    if (field.message_type() == nullptr || random_.OneIn(3)) {
      if (use_accessor && field.type() == FieldDescriptor::TYPE_STRING &&
          field.requires_utf8_validation()) {
        return {"setXBytes", FormatFieldName(field),
                random_.PickString({"hex:c3a9", "hex:c3"})};
      }
      if (use_accessor && field.enum_type() == nullptr) {
        return {"setX", FormatFieldName(field),
                GenerateValueCell(field, use_accessor)};
      }
      return {"setField", FormatFieldName(field), GenerateValueCell(field)};
    }
    if (use_accessor) {
      return {"mergeX", FormatFieldName(field), GenerateValueCell(field)};
    }
    if (!CanGetChildBuilder(field) || random_.MustBeInitialized(field)) {
      return {};
    }
    return {"getFieldBuilder", FormatFieldName(field),
            PickBuilderVariable(field)};
  }

  OperationCells GenerateRepeatedEdit(const FieldDescriptor& field) {
    const std::string name = FormatFieldName(field);
    const bool has_accessors =
        !field.is_extension() && field.enum_type() == nullptr;
    // Java inserts and removes only in lists of messages.
    const bool can_insert_and_remove =
        has_accessors &&
        (field.message_type() != nullptr || random_.allows_deviations());
    switch (random_.GenerateIntBelow(can_insert_and_remove ? 10 : 6)) {
      case 0:
        return {has_accessors && random_.OneIn(2) ? "addAllX" : "setField",
                name, random_.GenerateListCells(field)};
      case 1:
        return {"setRepeatedField", name, GenerateIndex(field),
                GenerateValueCell(field)};
      case 2:
      case 3:
        if (field.message_type() == nullptr) return {};
        return {"getRepeatedFieldBuilder", name, GenerateIndex(field),
                PickBuilderVariable(field)};
      case 6:
        return {"removeX", name, GenerateIndex(field)};
      case 7:
        return {"addX", name, GenerateIndex(field, 1),
                GenerateValueCell(field)};
      case 8:
        return {"addXBuilder", name, GenerateIndex(field, 1),
                PickBuilderVariable()};
      case 9:
        return {"addX", name, GenerateValueCell(field, /*use_accessor=*/true)};
      default:
        return {"addRepeatedField", name, GenerateValueCell(field)};
    }
  }

  OperationCells GenerateMapEdit(const FieldDescriptor& field) {
    const std::string name = FormatFieldName(field);
    const FieldDescriptor& value = *field.message_type()->map_value();
    const std::string key =
        random_.GenerateCell(*field.message_type()->map_key());
    switch (random_.GenerateIntBelow(12)) {
      case 0:
        return {random_.PickString({"removeX", "containsX"}), name, key};
      case 1:
        if (value.enum_type() != nullptr) return {};
        return {"getXOrThrow", name, key};
      case 2:
        if (!random_.OneIn(4)) return {};
        return {"setField", name, random_.GenerateListCells(field)};
      case 3:
      case 4:
        if (!random_.allows_deviations()) return {};
        return {"putXBuilderIfAbsent", name, key, PickBuilderVariable()};
      case 5:
      case 6:
        return GenerateMapEntryEdit(field);
      default:
        if (value.enum_type() != nullptr) return GenerateMapEntryEdit(field);
        return {"putX", name, key, random_.GenerateCell(value)};
    }
  }

  OperationCells GenerateMapEntryEdit(const FieldDescriptor& map_field) {
    const std::string entry = random_.GenerateCell(map_field);
    // Java's list of entries keeps a duplicate key.
    const Value key = *ParseLiteral(entry).message()->GetField("key");
    if (*target_->ContainsMapKey(map_field, key) &&
        !random_.allows_deviations()) {
      return {};
    }
    if (random_.OneIn(2)) {
      return {"addRepeatedField", FormatFieldName(map_field), entry};
    }
    return {"setRepeatedField", FormatFieldName(map_field),
            GenerateIndex(map_field), entry};
  }

  RandomValueGenerator random_;
  ScriptInterpreter interpreter_;
  std::vector<const FieldDescriptor*> focus_fields_;
  std::set<std::pair<std::shared_ptr<Builder>, const FieldDescriptor*>>
      accessed_oneof_members_;

  // The target of the operation that is being generated.
  std::string target_name_;
  const MessageOrBuilder* target_ = nullptr;
  std::shared_ptr<Builder> builder_;  // Null for a message.
};

}  // namespace

std::string RunRandomScript(uint32_t seed, int operation_count,
                            JavaDeviations deviations) {
  RandomScriptGenerator generator(seed, deviations);
  std::string output;
  for (int i = 0; i < operation_count; ++i) {
    if (i % kOperationsPerCase == 0) {
      output += generator.StartCase(i / kOperationsPerCase);
    }
    output += generator.RunRandomOperation();
  }
  return output;
}

}  // namespace dynmsg::test
