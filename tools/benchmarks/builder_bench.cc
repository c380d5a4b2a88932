// Measures the overhead of Builder's checks over raw Reflection, the scaling of
// long edit sequences, and heap growth under repeated edits.

#include <malloc.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "benchmark/benchmark.h"
#include "dynmsg/message/builder.h"
#include "dynmsg/message/chain.h"
#include "dynmsg/schema/schema.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"

namespace dynmsg {
namespace {

using benchmark::DoNotOptimize;
using benchmark::State;

constexpr int kCallsPerRound = 2000;
constexpr absl::string_view kText = "serving_default_input_1:0";

[[noreturn]] void ExitWithError(const std::string& error) {
  std::cerr << error << '\n';
  std::exit(EXIT_FAILURE);
}

inline void CheckOk(const absl::Status& status) {
  if (!status.ok()) ExitWithError(status.ToString());
}

Type GetWellKnownType(absl::string_view name) {
  return Schema::WellKnown().FindType(name).value();
}

Message MakeSmallValue() {
  return Chain(GetWellKnownType("google.protobuf.Value"))
      .SetField("string_value", kText)
      .Build()
      .value();
}

// One field, in a Builder and in a plain DynamicMessage.
struct FieldFixture {
  FieldFixture(absl::string_view type, absl::string_view field_name)
      : builder(GetWellKnownType(type)),
        field(builder.type().FindField(field_name).value()),
        proto(builder.proto().New()),
        reflection(proto->GetReflection()) {}

  // Appends `kCallsPerRound` numbers to the field in both messages.
  void FillRepeatedField() {
    for (int i = 0; i < kCallsPerRound; ++i) {
      CheckOk(builder.AddRepeatedField(field, i));
      reflection->AddInt32(proto.get(), field, i);
    }
  }

  Builder builder;
  const google::protobuf::FieldDescriptor* field;
  std::unique_ptr<google::protobuf::Message> proto;
  const google::protobuf::Reflection* reflection;
};

template <typename Call>
double MeasureNanosecondsPerCall(const Call& call) {
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < kCallsPerRound; ++i) call(i);
  const std::chrono::duration<double, std::nano> elapsed =
      std::chrono::steady_clock::now() - start;
  return elapsed.count() / kCallsPerRound;
}

// Alternates the two calls, and reports the fastest round of each, which has
// the least noise.
template <typename BuilderCall, typename ReflectionCall>
void CompareCallTimes(State& state, const BuilderCall& builder_call,
                      const ReflectionCall& reflection_call) {
  double best_builder_ns = MeasureNanosecondsPerCall(builder_call);
  double best_reflection_ns = MeasureNanosecondsPerCall(reflection_call);
  while (state.KeepRunning()) {
    best_builder_ns =
        std::min(best_builder_ns, MeasureNanosecondsPerCall(builder_call));
    best_reflection_ns = std::min(best_reflection_ns,
                                  MeasureNanosecondsPerCall(reflection_call));
  }
  state.counters["builder_ns"] = best_builder_ns;
  state.counters["raw_ns"] = best_reflection_ns;
  state.counters["ratio"] = best_builder_ns / best_reflection_ns;
}

void SetInt(State& state) {
  FieldFixture fixture("google.protobuf.Field", "number");
  CompareCallTimes(
      state,
      [&](int i) { CheckOk(fixture.builder.SetField(fixture.field, i)); },
      [&](int i) {
        fixture.reflection->SetInt32(fixture.proto.get(), fixture.field, i);
      });
}

void SetEnum(State& state) {
  FieldFixture fixture("google.protobuf.Field", "kind");
  CompareCallTimes(
      state,
      [&](int i) { CheckOk(fixture.builder.SetField(fixture.field, i & 7)); },
      [&](int i) {
        fixture.reflection->SetEnumValue(fixture.proto.get(), fixture.field,
                                         i & 7);
      });
}

void SetString(State& state) {
  FieldFixture fixture("google.protobuf.Field", "name");
  CompareCallTimes(
      state,
      [&](int) { CheckOk(fixture.builder.SetField(fixture.field, kText)); },
      [&](int) {
        fixture.reflection->SetString(fixture.proto.get(), fixture.field,
                                      std::string(kText));
      });
}

void SetMessage(State& state) {
  FieldFixture fixture("google.protobuf.Type", "source_context");
  const Message value =
      Chain(fixture.builder.NewBuilderForField(fixture.field).value())
          .SetField("file_name", kText)
          .Build()
          .value();
  CompareCallTimes(
      state,
      [&](int) { CheckOk(fixture.builder.SetField(fixture.field, value)); },
      [&](int) {
        fixture.reflection->MutableMessage(fixture.proto.get(), fixture.field)
            ->CopyFrom(value.proto());
      });
}

void ClearField(State& state) {
  FieldFixture fixture("google.protobuf.Field", "number");
  CheckOk(fixture.builder.SetField(fixture.field, 1));
  CompareCallTimes(
      state, [&](int) { CheckOk(fixture.builder.ClearField(fixture.field)); },
      [&](int) {
        fixture.reflection->ClearField(fixture.proto.get(), fixture.field);
      });
}

void HasField(State& state) {
  FieldFixture fixture("google.protobuf.Field", "number");
  CompareCallTimes(
      state,
      [&](int) {
        DoNotOptimize(fixture.builder.HasField(fixture.field).value());
      },
      [&](int) {
        DoNotOptimize(
            fixture.reflection->HasField(*fixture.proto, fixture.field));
      });
}

void GetInt(State& state) {
  FieldFixture fixture("google.protobuf.Field", "number");
  CompareCallTimes(
      state,
      [&](int) {
        DoNotOptimize(fixture.builder.Get<int32_t>(fixture.field).value());
      },
      [&](int) {
        DoNotOptimize(
            fixture.reflection->GetInt32(*fixture.proto, fixture.field));
      });
}

void GetString(State& state) {
  FieldFixture fixture("google.protobuf.Field", "name");
  CheckOk(fixture.builder.SetField(fixture.field, kText));
  fixture.reflection->SetString(fixture.proto.get(), fixture.field,
                                std::string(kText));
  CompareCallTimes(
      state,
      [&](int) {
        DoNotOptimize(fixture.builder.Get<std::string>(fixture.field).value());
      },
      [&](int) {
        DoNotOptimize(
            fixture.reflection->GetString(*fixture.proto, fixture.field));
      });
}

void AddInt(State& state) {
  FieldFixture fixture("google.protobuf.SourceCodeInfo.Location", "path");
  CompareCallTimes(
      state,
      [&](int i) {
        if (i == 0) fixture.builder.Clear();
        CheckOk(fixture.builder.AddRepeatedField(fixture.field, i));
      },
      [&](int i) {
        if (i == 0) fixture.proto->Clear();
        fixture.reflection->AddInt32(fixture.proto.get(), fixture.field, i);
      });
}

void SetElement(State& state) {
  FieldFixture fixture("google.protobuf.SourceCodeInfo.Location", "path");
  fixture.FillRepeatedField();
  CompareCallTimes(
      state,
      [&](int i) {
        CheckOk(fixture.builder.SetRepeatedField(fixture.field, i, 7));
      },
      [&](int i) {
        fixture.reflection->SetRepeatedInt32(fixture.proto.get(), fixture.field,
                                             i, 7);
      });
}

void GetElement(State& state) {
  FieldFixture fixture("google.protobuf.SourceCodeInfo.Location", "path");
  fixture.FillRepeatedField();
  CompareCallTimes(
      state,
      [&](int i) {
        DoNotOptimize(fixture.builder.Get<int32_t>(fixture.field, i).value());
      },
      [&](int i) {
        DoNotOptimize(fixture.reflection->GetRepeatedInt32(*fixture.proto,
                                                           fixture.field, i));
      });
}

// The same, against a caller of Reflection who checks the index too.
void GetElementBothChecked(State& state) {
  FieldFixture fixture("google.protobuf.SourceCodeInfo.Location", "path");
  fixture.FillRepeatedField();
  CompareCallTimes(
      state,
      [&](int i) {
        DoNotOptimize(fixture.builder.Get<int32_t>(fixture.field, i).value());
      },
      [&](int i) {
        if (i >= fixture.reflection->FieldSize(*fixture.proto, fixture.field)) {
          return;
        }
        DoNotOptimize(fixture.reflection->GetRepeatedInt32(*fixture.proto,
                                                           fixture.field, i));
      });
}

void OpenChild(State& state) {
  FieldFixture fixture("google.protobuf.Type", "source_context");
  CompareCallTimes(
      state,
      [&](int) {
        CheckOk(fixture.builder.GetFieldBuilder(fixture.field).status());
      },
      [&](int) {
        DoNotOptimize(fixture.reflection->MutableMessage(fixture.proto.get(),
                                                         fixture.field));
      });
}

BENCHMARK(SetInt);
BENCHMARK(SetEnum);
BENCHMARK(SetString);
BENCHMARK(SetMessage);
BENCHMARK(ClearField);
BENCHMARK(HasField);
BENCHMARK(GetInt);
BENCHMARK(GetString);
BENCHMARK(AddInt);
BENCHMARK(SetElement);
BENCHMARK(GetElement);
BENCHMARK(GetElementBothChecked);
BENCHMARK(OpenChild);

// Runs `edit` `state.range(0)` times on one builder.
template <typename Edit>
void RunRepeatedEdits(State& state, absl::string_view type, const Edit& edit) {
  while (state.KeepRunning()) {
    Builder builder(GetWellKnownType(type));
    for (int i = 0; i < state.range(0); ++i) CheckOk(edit(builder, i));
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
}

void Appends(State& state) {
  const Value value = MakeSmallValue();
  RunRepeatedEdits(state, "google.protobuf.ListValue", [&](Builder& list, int) {
    return list.AddRepeatedField("values", value);
  });
}

void MapPuts(State& state) {
  const Value value = MakeSmallValue();
  RunRepeatedEdits(
      state, "google.protobuf.Struct", [&](Builder& object, int i) {
        return object.PutMapValue("fields", absl::StrCat(i), value);
      });
}

// Each merge adds a key to a map in a submessage.
void MessageMerges(State& state) {
  const Value value = MakeSmallValue();
  RunRepeatedEdits(state, "google.protobuf.Value", [&](Builder& outer, int i) {
    Builder part(outer.type());
    CheckOk(part.GetFieldBuilder("struct_value")
                ->PutMapValue("fields", absl::StrCat(i), value));
    return outer.MergeFrom(std::move(part).BuildPartial());
  });
}

// Each merge adds a list element and an unknown field.
void ByteMerges(State& state) {
  RunRepeatedEdits(state, "google.protobuf.ListValue", [](Builder& list, int) {
    return list.MergeFrom("\x0a\x02\x20\x01\x78\x01");
  });
}

void ConfigureEditCounts(benchmark::Benchmark* benchmark) {
  benchmark->RangeMultiplier(10)
      ->Range(10'000, 1'000'000)
      ->Unit(benchmark::kMillisecond);
}
BENCHMARK(Appends)->Apply(ConfigureEditCounts);
BENCHMARK(MapPuts)->Apply(ConfigureEditCounts);
BENCHMARK(MessageMerges)->Apply(ConfigureEditCounts);
BENCHMARK(ByteMerges)->Apply(ConfigureEditCounts);

// Switches a oneof between a string and a message, so each set frees the
// previous value.
void TenMillionSets(State& state) {
  Builder builder(GetWellKnownType("google.protobuf.Value"));
  const Value object =
      Message(builder.NewBuilderForField("struct_value").value().type());
  const auto measure_heap_after = [&](int set_count) {
    for (int i = 0; i < set_count; i += 2) {
      CheckOk(builder.SetField("string_value", kText));
      CheckOk(builder.SetField("struct_value", object));
    }
    return static_cast<double>(mallinfo2().uordblks);
  };
  while (state.KeepRunning()) {
    const double before = measure_heap_after(100);
    const double growth = measure_heap_after(10'000'000) - before;
    state.counters["heap_growth_bytes"] = growth;
  }
}
BENCHMARK(TenMillionSets)->Iterations(1)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace dynmsg

BENCHMARK_MAIN();
