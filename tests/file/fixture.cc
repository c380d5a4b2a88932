#include "tests/file/fixture.h"

#include <filesystem>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/status.h"
#include "dynmsg/file/edit_script.h"
#include "dynmsg/file/file_ref.h"
#include "dynmsg/file/query.h"
#include "dynmsg/file/reader.h"
#include "dynmsg/load/load.h"
#include "dynmsg/schema/schema.h"
#include "tests/support/files.h"
#include "tests/support/status.h"

namespace dynmsg::test {
namespace {

Type EnterShopDirectory() {
  const std::string directory = MakeTempDir();
  WriteBytes(directory + "/shop.proto", ReadBytes("proto/shop.proto"));
  for (const char* name : {"/order.binpb", "/order.txtpb", "/orders.jsonl"}) {
    WriteBytes(directory + name,
               ReadBytes(absl::StrCat("examples/data", name)));
  }
  std::filesystem::current_path(directory);
  return GetValueOrThrow(
      GetValueOrThrow(LoadSchema({"shop.proto"})).FindType("Order"));
}

}  // namespace

FileTest::FileTest() : order(EnterShopDirectory()) {}

FileTest::~FileTest() { std::filesystem::current_path(original_directory); }

std::string FileTest::GetValues(absl::string_view path,
                                const FileSource& file) const {
  const absl::Status status = QueryFiles(path, {file}, order, "values");
  if (GetErrorReason(status) == ErrorReason::kNoMatch) return "";
  EXPECT_OK(status);
  return absl::StrReplaceAll(ReadBytes("values"), {{"\n", " "}});
}

ReaderOptions FileTest::MakeWarningOptions() {
  return {.on_warning = [this](const absl::Status& warning) {
    warnings.push_back(warning);
  }};
}

EditScript ParseScript(absl::string_view text) {
  return GetValueOrThrow(EditScript::Parse(text));
}

}  // namespace dynmsg::test
