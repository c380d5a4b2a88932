// Paths and edits on random schemas, messages, encodings and layouts, against a
// reference model. For a longer run, or to repeat one case:
//
//   DYNMSG_PROPERTY_CASES=1000000 DYNMSG_PROPERTY_SEED=1 property_test

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/edit/edit.h"
#include "dynmsg/format/parse.h"
#include "dynmsg/message/builder.h"
#include "dynmsg/message/message.h"
#include "dynmsg/path/path.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/view.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/property/byte_preservation.h"
#include "tests/property/model.h"
#include "tests/property/model_schema.h"
#include "tests/property/random.h"
#include "tests/property/random_bytes.h"
#include "tests/property/random_edit.h"
#include "tests/property/random_path.h"
#include "tests/property/random_schema.h"
#include "tests/property/random_text.h"
#include "tests/property/reference_edit.h"
#include "tests/property/reference_path.h"
#include "tests/property/reference_wire.h"
#include "tests/support/schemas.h"
#include "tests/support/status.h"

namespace dynmsg::test {
namespace {

using testing::ElementsAre;

constexpr uint64_t kCasesPerSchema = 25;

uint64_t GetEnvironmentNumber(const char* name, uint64_t default_value) {
  const char* const text = std::getenv(name);
  return text != nullptr ? std::stoull(text) : default_value;
}

struct PropertyCase {
  Type type;
  bool has_unknown;
  std::string bytes;
  Message message;
  ModelValue model;
  std::string failure_context =
      {};  // Additional context for the failure message.
};

// `check` returns whether the case had any effect. Too few that do would mean
// that the generators have stopped testing anything.
void ForEachCase(absl::FunctionRef<bool(PropertyCase&, Random&)> check) {
  const uint64_t first = GetEnvironmentNumber("DYNMSG_PROPERTY_SEED", 0);
  const uint64_t count = GetEnvironmentNumber("DYNMSG_PROPERTY_CASES", 500);
  uint64_t effective_count = 0;
  std::string source;
  Schema schema = Schema::WellKnown();
  std::unique_ptr<ModelSchema> model_schema;
  for (uint64_t seed = first; seed < first + count; ++seed) {
    if (seed == first || seed % kCasesPerSchema == 0) {
      Random random(~(seed / kCasesPerSchema));
      source = MakeRandomSchema(random);
      model_schema.reset();
      schema = MakeSchemaFromProto(source);
      model_schema = std::make_unique<ModelSchema>(schema.pool());
    }
    Random random(seed);
    const Type type = GetValueOrThrow(
        schema.FindType(absl::StrCat("p.M", random.NextBelow(kMessageCount))));
    const ModelType& model_type = model_schema->GetType(type.descriptor());
    const bool allow_unknown = random.NextOneIn(3);
    const std::string bytes =
        MakeRandomBytes(model_type, {3, allow_unknown}, random);
    PropertyCase test_case = {
        type, allow_unknown, bytes,
        GetValueOrThrow(Message::ParsePartialFrom(type, bytes)),
        ParseModelMessage(model_type, bytes)};
    try {
      effective_count += check(test_case, random) ? 1 : 0;
    } catch (const std::exception& error) {
      ADD_FAILURE() << error.what();
    }
    ASSERT_FALSE(testing::Test::HasFailure())
        << "seed " << seed << "\n"
        << test_case.failure_context << "\n"
        << type.full_name() << " " << absl::BytesToHexString(bytes) << "\n"
        << test_case.message << source;
  }
  testing::Test::RecordProperty("effective", effective_count);
  EXPECT_GE(effective_count, count / 100 * 30);
}

using SelectedValues = std::vector<std::pair<std::string, std::string>>;

ModelValue ToModelValue(const ValueView& value) {
  switch (value.type()) {
    case FieldType::TYPE_STRING:
    case FieldType::TYPE_BYTES:
      return {0, GetValueOrThrow(value.As<std::string>())};
    case FieldType::TYPE_FLOAT:
      return {std::bit_cast<uint32_t>(GetValueOrThrow(value.As<float>()))};
    case FieldType::TYPE_DOUBLE:
      return {std::bit_cast<uint64_t>(GetValueOrThrow(value.As<double>()))};
    case FieldType::TYPE_BOOL:
      return {GetValueOrThrow(value.As<bool>()) ? 1U : 0U};
    default:
      return {IsSignedType(value.type())
                  ? static_cast<uint64_t>(GetValueOrThrow(value.As<int64_t>()))
                  : GetValueOrThrow(value.As<uint64_t>())};
  }
}

// The equivalent of ComputeFingerprint for a Match.
std::string ComputeMatchFingerprint(ModelSchema& schema, const Match& match) {
  const ValueView value = match.value();
  if (value.is_message()) {
    const MessageView message = GetValueOrThrow(value.As<MessageView>());
    return SerializeModelMessage(ParseModelMessage(
        schema.GetType(message.type().descriptor()), message.ToBytes()));
  }
  const ModelValue scalar = ToModelValue(value);
  if (const auto* field = value.field()) {
    const ModelType& parent = schema.GetType(*field->containing_type());
    if (const auto* type =
            FindContainedType(FindRecordField(parent, field->number()))) {
      return SerializeModelMessage(ParseModelMessage(*type, scalar.bytes));
    }
  }
  return ComputeFingerprint(scalar);
}

SelectedValues Select(const PropertyCase& test_case, absl::string_view text,
                      const MessageRef& subject) {
  SelectedValues selection;
  EXPECT_OK(GetValueOrThrow(Path::Compile(test_case.type, text))
                .Select(subject, [&](const Match& match) {
                  selection.emplace_back(
                      match.path(), ComputeMatchFingerprint(
                                        test_case.model.type->schema(), match));
                }));
  return selection;
}

// Returns what both sources select.
SelectedValues CheckSources(PropertyCase& test_case, const std::string& text,
                            Random& random) {
  test_case.failure_context = text;
  const bool is_function =
      absl::ascii_isalpha(text[0]) && text.find('(') < text.find_first_of(".[");
  SelectedValues selection = Select(test_case, text, test_case.bytes);
  EXPECT_EQ(selection, Select(test_case, text, test_case.message));
  if (!selection.empty()) {
    const auto& printed = random.ChooseElement(selection);
    const SelectedValues reselected =
        Select(test_case, printed.first, test_case.bytes);
    // A function's value has the path of what it was computed from.
    if (!is_function) {
      EXPECT_THAT(reselected, ElementsAre(printed));
    }
  }
  return selection;
}

// Adds syntax that the reference lacks: functions around a whole path, all
// unknown fields, and comparisons of two paths.
std::string AddUnmodeledSyntax(const RandomPath& path, Random& random) {
  const std::string& text = path.text;
  if (path.type != nullptr && random.NextOneIn(2)) {
    return absl::StrCat(
        text == "." ? "" : text,
        random.Choose({".#*", ".#902", ".#902.#1", ".#901", ".#900[-1]",
                       "[?count(#*) > count(#900)]"}));
  }
  const bool has_keys = path.is_container || path.type != nullptr;
  const bool has_length =
      path.is_container || (path.field != nullptr &&
                            GetValueField(*path.field).is_string_or_bytes());
  return absl::StrCat(random.Choose({has_keys ? "keys" : "has",
                                     has_length ? "length" : "count"}),
                      "(", text, ")");
}

TEST(PropertyTest, BothSourcesMatchReferenceSelection) {
  ForEachCase([](PropertyCase& test_case, Random& random) {
    const RandomPath path =
        MakeRandomPath(test_case.model, /*for_edit=*/false, random);
    SelectedValues expected;
    EvaluateModelPath(
        path.steps, test_case.model, {}, [&](const ModelMatch& match) {
          expected.emplace_back(match.concrete_path.empty()
                                    ? "."
                                    : FormatConcretePath(match.concrete_path),
                                ComputeFingerprint(match.value));
        });
    EXPECT_EQ(CheckSources(test_case, path.text, random), expected);
    if (!HasFailure()) {
      CheckSources(test_case, AddUnmodeledSyntax(path, random), random);
    }
    return !expected.empty();
  });
}

// The result of one applier.
struct ApplierResult {
  absl::Status status;
  EditReport report = {};
  std::string output = {};  // Bytes or text.
  ModelValue message = {};
};

ApplierResult ApplyToBytes(const PropertyCase& test_case, const Edit& edit,
                           absl::string_view bytes) {
  ApplierResult result;
  const auto output = edit.Apply(bytes, &result.report);
  result.status = output.status();
  result.output = output.value_or(std::string(bytes));
  result.message = ParseModelMessage(*test_case.model.type, result.output);
  return result;
}

ApplierResult ApplyToBuilder(const PropertyCase& test_case, const Edit& edit) {
  ApplierResult result;
  Builder builder = test_case.message.ToBuilder();
  result.status = edit.Apply(builder, &result.report);
  result.output = GetValueOrThrow(builder.Serialize());
  result.message = ParseModelMessage(*test_case.model.type, result.output);
  return result;
}

ApplierResult ApplyToText(PropertyCase& test_case, const Edit& edit,
                          const std::string& text) {
  ApplierResult result;
  const auto output = edit.ApplyToText(text, &result.report);
  result.status = output.status();
  result.output = output.value_or(text);
  absl::StrAppend(&test_case.failure_context, "\n--- text\n", text,
                  "\n--- edited\n", result.output, "\n---");
  const Message message = GetValueOrThrow(
      ParseText(test_case.type, result.output, {.partial = true}));
  result.message = ParseModelMessage(*test_case.model.type,
                                     GetValueOrThrow(message.Serialize()));
  return result;
}

void ExpectEqualMessages(const ModelValue& actual, const ModelValue& expected) {
  if (SerializeModelMessage(actual) == SerializeModelMessage(expected)) return;
  ADD_FAILURE() << "the messages differ";
  EXPECT_EQ(FormatModelMessage(actual), FormatModelMessage(expected));
}

void ExpectSameResult(const ApplierResult& actual,
                      const ApplierResult& expected, const char* name) {
  SCOPED_TRACE(name);
  ASSERT_EQ(actual.status.code(), expected.status.code()) << actual.status;
  ExpectEqualMessages(actual.message, expected.message);
  if (!actual.status.ok()) return;
  ASSERT_EQ(actual.report.steps.size(), expected.report.steps.size());
  for (size_t i = 0; i < actual.report.steps.size(); ++i) {
    EXPECT_EQ(actual.report.steps[i].matched, expected.report.steps[i].matched);
    EXPECT_EQ(actual.report.steps[i].skipped, expected.report.steps[i].skipped);
  }
}

ApplierResult MakeExpectedResult(const PropertyCase& test_case,
                                 const ModelEditResult& model_result) {
  if (!model_result.in_range) {
    return {absl::OutOfRangeError(""), {}, "", test_case.model};
  }
  return {absl::OkStatus(),
          {{{model_result.selected, model_result.skipped}}},
          "",
          model_result.message};
}

TEST(PropertyTest, AllAppliersMatchReferenceAndPreserveOtherData) {
  ForEachCase([](PropertyCase& test_case, Random& random) {
    const EditSpec spec =
        MakeRandomEdit(test_case.model, test_case.has_unknown, random);
    test_case.failure_context = DescribeEdit(spec);
    const Edit edit =
        GetValueOrThrow(MakeEdit(test_case.type, spec, {.partial = true}));
    const ModelEditResult model_result = ApplyToModel(spec, test_case.model);
    const ApplierResult expected = MakeExpectedResult(test_case, model_result);
    const bool changes = SerializeModelMessage(expected.message) !=
                         SerializeModelMessage(test_case.model);

    // Setting a field to its current value must preserve its encoding.
    const ModelField* const field = spec.paths[0].field;
    const bool is_no_op = !changes && spec.verb == ModelVerb::kSet &&
                          field != nullptr && field->descriptor != nullptr &&
                          FindContainedType(GetValueField(*field)) == nullptr;

    const ApplierResult bytes = ApplyToBytes(test_case, edit, test_case.bytes);
    ExpectSameResult(bytes, expected, "bytes");
    if (HasFailure()) return false;
    ExpectSameResult(ApplyToBuilder(test_case, edit), expected, "builder");
    if (bytes.status.ok()) {
      if (is_no_op) {
        EXPECT_EQ(
            RemoveDiscardedRecords(*test_case.model.type, bytes.output, true),
            RemoveDiscardedRecords(*test_case.model.type, test_case.bytes,
                                   true));
      }
      EXPECT_EQ(bytes.report.changed, bytes.output != test_case.bytes);
      if (spec.verb != ModelVerb::kKeep) {
        EXPECT_EQ(FindBytePreservationError(*test_case.model.type, spec,
                                            model_result.targets,
                                            test_case.bytes, bytes.output),
                  "");
      }
    }
    if (test_case.has_unknown) return changes;

    const CommentedText before = MakeRandomText(test_case.model, random);
    const ApplierResult text = ApplyToText(test_case, edit, before.text);
    ExpectSameResult(text, expected, "text");
    if (text.status.ok()) {
      // Only payloads have such records after a parse.
      const std::string parsed = GetValueOrThrow(test_case.message.Serialize());
      const bool has_discarded_records =
          RemoveDiscardedRecords(*test_case.model.type, parsed, true) != parsed;
      EXPECT_FALSE(is_no_op && !has_discarded_records && text.report.changed);
      EXPECT_EQ(text.report.changed, text.output != before.text);
      EXPECT_EQ(
          FindTextPreservationError(spec.verb, model_result.targets, before,
                                    text.output, has_discarded_records),
          "");
    }
    return changes;
  });
}

// The parsed message is the expected one, and the parser discards no record of
// the output. So the output holds no removed value.
TEST(PropertyTest, NoRemovedBytesSurviveKeep) {
  ForEachCase([](PropertyCase& test_case, Random& random) {
    EditSpec spec;
    do {
      spec = MakeRandomEdit(test_case.model, test_case.has_unknown, random);
    } while (spec.verb != ModelVerb::kKeep);
    if (random.NextOneIn(4)) spec.paths.push_back({.text = ".", .steps = {}});
    test_case.failure_context = DescribeEdit(spec);
    const Edit edit =
        GetValueOrThrow(MakeEdit(test_case.type, spec, {.partial = true}));
    const ApplierResult expected =
        MakeExpectedResult(test_case, ApplyToModel(spec, test_case.model));
    const auto check = [&](const ApplierResult& result, const char* name) {
      ExpectSameResult(result, expected, name);
      EXPECT_EQ(absl::BytesToHexString(result.output),
                absl::BytesToHexString(RemoveDiscardedRecords(
                    *test_case.model.type, result.output, false)))
          << name;
    };
    const ApplierResult bytes = ApplyToBytes(test_case, edit, test_case.bytes);
    check(bytes, "bytes");
    check(ApplyToBuilder(test_case, edit), "builder");
    EXPECT_EQ(bytes.report.changed, bytes.output != test_case.bytes);
    return bytes.report.changed;
  });
}

// These also validate required fields, which the reference does not.
TEST(PropertyTest, AllAppliersAgreeOnSequences) {
  ForEachCase([](PropertyCase& test_case, Random& random) {
    const EditOptions options = {.partial = random.NextOneIn(2)};
    std::vector<Edit> edits;
    ModelValue model = test_case.model;
    for (int i = 0; i < 2; ++i) {
      const EditSpec spec =
          MakeRandomEdit(model, test_case.has_unknown, random);
      absl::StrAppend(&test_case.failure_context, DescribeEdit(spec), "\n");
      edits.push_back(GetValueOrThrow(MakeEdit(test_case.type, spec, options)));
      model = ApplyToModel(spec, model).message;
    }
    const Edit edit = GetValueOrThrow(Edit::Sequence(edits, options));
    const ApplierResult bytes = ApplyToBytes(test_case, edit, test_case.bytes);
    // The model reserializes embedded messages between steps. It loses one that
    // encodes only an implicit zero, which the appliers correctly keep.
    const bool is_modeled =
        FormatModelMessage(ParseModelMessage(
            *test_case.model.type, SerializeModelMessage(test_case.model))) ==
        FormatModelMessage(test_case.model);
    if (bytes.status.ok() && is_modeled) {
      ExpectEqualMessages(bytes.message, model);
    }
    ExpectSameResult(ApplyToBuilder(test_case, edit), bytes, "builder");
    if (!test_case.has_unknown) {
      ExpectSameResult(
          ApplyToText(test_case, edit,
                      MakeRandomText(test_case.model, random).text),
          bytes, "text");
    }
    return bytes.output != test_case.bytes;
  });
}

}  // namespace
}  // namespace dynmsg::test
