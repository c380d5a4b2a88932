#include "absl/status/statusor.h"
#include "dynmsg/base/status.h"
#include "dynmsg/file/query.h"
#include "dynmsg/format/value_text.h"
#include "tools/command/flags.h"
#include "tools/command/library_options.h"
#include "tools/command/options.h"
#include "tools/command/verb.h"

namespace dynmsg::command {
namespace {

absl::StatusOr<ExitStatus> RunGetVerb(const Options& options) {
  ABSL_RETURN_IF_ERROR(
      QueryFiles(options.operands[0], GetInputSources(options),
                 MakeTypeResolver(options), GetOutputTarget(options.output),
                 {.reader = MakeReaderOptions(options),
                  .writer = MakeWriterOptions(options, options.output),
                  .with_paths = options.has(Flag::kPaths),
                  .null_terminated = options.has(Flag::kNull),
                  .bytes = options.bytes.value_or(BytesStyle::kEscaped)}));
  return ExitStatus::kSuccess;
}

}  // namespace

constexpr Verb kGet = {
    .name = "get",
    .summary = "Print the values at a field path.",
    .operands = {"PATH", 1, WordKind::kPath},
    .flags = kInputFlags | kOutputFlags |
             FlagSet{Flag::kPaths, Flag::kNull, Flag::kBytes, Flag::kHead},
    .details =
        "Each value gets a line: strings bare, integers in decimal, enums by "
        "name, bytes with C escapes, messages in text format. --to json gives "
        "JSON Lines. --to binary gives a message's own bytes; several need "
        "--to-framing. A file whose name says text format gets one message, as "
        "cat writes it.\n"
        "A path of field numbers needs no schema.",
    .examples =
        "dynmsg get -d shop.proto -t Order customer.name order.binpb\n"
        "dynmsg get -d shop.proto -t Order --paths 'items[?price > 5].sku' "
        "order.binpb\n"
        "dynmsg get -d shop.proto -t Order --where 'status == OPEN' id "
        "orders.jsonl\n"
        "dynmsg get '#3.#1:string' order.binpb",
    .run = RunGetVerb,
};

}  // namespace dynmsg::command
