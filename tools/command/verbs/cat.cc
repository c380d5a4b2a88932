#include "absl/status/statusor.h"
#include "dynmsg/base/status.h"
#include "dynmsg/file/query.h"
#include "tools/command/flags.h"
#include "tools/command/library_options.h"
#include "tools/command/options.h"
#include "tools/command/verb.h"

namespace dynmsg::command {
namespace {

absl::StatusOr<ExitStatus> RunCatVerb(const Options& options) {
  ABSL_RETURN_IF_ERROR(
      ConvertFiles(GetInputSources(options), MakeTypeResolver(options),
                   GetOutputTarget(options.output),
                   {.reader = MakeReaderOptions(options),
                    .writer = MakeWriterOptions(options, options.output)}));
  return ExitStatus::kSuccess;
}

}  // namespace

constexpr Verb kCat = {
    .name = "cat",
    .summary = "Show or convert messages.",
    .flags = kInputFlags | kOutputFlags | FlagSet{Flag::kHead, Flag::kPartial},
    .details =
        "Standard output gets text format, with unknown fields by number and a "
        "comment line before each record. A file gets the encoding that --to, "
        "--to-framing or its extension names.\n"
        "A conversion that would lose something fails, unless --lossy is "
        "given.",
    .examples =
        "dynmsg cat -d shop.proto -t Order order.binpb\n"
        "dynmsg cat -d shop.proto -t Order order.binpb -o order.json\n"
        "dynmsg cat -d shop.proto -t Order --where 'status == PAID' "
        "orders.jsonl -o paid.tfrecord.gz",
    .run = RunCatVerb,
};

}  // namespace dynmsg::command
