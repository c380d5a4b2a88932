// The verbs that read: get, cat and those that inspect.

#include "tests/command/cases.h"

namespace dynmsg::test {
namespace {

constexpr OutputCase kReadCases[] = {
    {"CheckWithAFilterContinues",
     R"(printf '{"id":\n{"id":\n' > bad.jsonl; status shop check --where 'id > 0' bad.jsonl | grep -c 'record [12]')",
     "2\n"},
    {"EveryFormat",
     R"(shop cat order.binpb -o a.json; shop cat a.json -o b.TXTPB.gz; cp a.json c
        shop get 'items[?price > 5].sku' order.binpb a.json b.TXTPB.gz c | xargs)",
     "teapot cup teapot cup teapot cup teapot cup\n"},
    {"ValueFormats",
     "for p in status 'items[0].price' signature card; do shop get $p "
     "order.binpb; done",
     "PAID\n4.5\n\\001\\002\\377\nbrand: \"visa\" last_digits: \"4242\"\n"},
    {"BytesStyles",
     "for s in hex base64 raw; do shop get --bytes $s signature order.binpb; "
     "done",
     "0102ff\nAQL/\n\1\2\377\n"},
    {"NulTerminators", "shop get -0 labels order.binpb | tr '\\0' ,",
     "web,eu,"},
    {"Paths", "shop get --paths 'items[-1].sku' order.binpb",
     "items[2].sku = cup\n"},
    {"PathsNameRecordAndFile",
     "shop get --paths --where 'id > 1043' id orders.jsonl; shop get --paths "
     "--head 2 id order.binpb orders.jsonl",
     "record 3: id = 1044\norder.binpb: id = 1042\norders.jsonl: record 1: id "
     "= 1042\n"},
    {"ValuesAsJson", "shop get --to json --proto-names card order.binpb",
     "{\"brand\":\"visa\",\"last_digits\":\"4242\"}\n"},
    {"ValuesAsBinary",
     R"(shop get customer order.binpb -o c.binpb; shop get items order.binpb -o i.tfrecord
        dynmsg get -d shop.proto -t Customer name c.binpb
        dynmsg get -d shop.proto -t Item quantity i.tfrecord)",
     "Ada Lovelace\n2\n1\n6\n"},
    {"CountsAreJsonNumbers",
     "shop get --to json 'count(items)' order.binpb; shop get --to json id "
     "order.binpb",
     "3\n\"1042\"\n"},
    {"OwnTypes",
     "dynmsg types -d shop.proto | cut -d. -f1 | uniq; dynmsg types | grep -c "
     "'[.]Any$'",
     "shop\n1\n"},
    {"ByNumberWithoutSchema", "dynmsg get '#3.#1:string' order.binpb",
     "Ada Lovelace\n"},
    {"NothingMatches",
     "status shop get voucher order.binpb; status shop cat --where 'id < 5' "
     "orders.jsonl",
     "exit 1\nexit 1\n"},
    {"ValuesAsTextFile",
     "shop get card order.txtpb -o c.txtpb; shop get items.sku order.binpb -o "
     "s.txt; cat c.txtpb s.txt",
     "brand: \"visa\"\nlast_digits: \"4242\"\ntea-green\nteapot\ncup\n"},
    {"PlainNameHasNoFraming",
     R"(for f in a.delimited a.tfrecord; do shop cat order.binpb -o $f; shop cat --head 1 $f -o one.pb; cmp one.pb order.binpb; done)"},
    {"EmptyStreamToOneMessage", ": > e.jsonl; status shop cat e.jsonl -o e.pb",
     "exit 1\n", "no message"},
    {"EveryFraming", R"(for f in delimited tfrecord grpc be32 jsonl; do
          shop cat orders.jsonl --to-framing $f --to-compression zstd | shop cat --framing $f --to json | cmp - orders.jsonl; done)"},
    {"FramingByContent",
     "shop cat orders.jsonl --to-framing tfrecord | shop cat --to json | shop "
     "get id",
     "1042\n1043\n1044\n"},
    {"StreamAsText", "shop keep id orders.jsonl | shop cat --head 2",
     "# record 1\nid: 1042\n# record 2\nid: 1043\n"},
    {"OneRecordOfAStream",
     "shop cat --where 'status == OPEN' orders.jsonl -o one.binpb; shop get id "
     "one.binpb",
     "1043\n"},
    {"ThreadsKeepOrder",
     R"(seq 30000 | sed 's/.*/{"id":&}/' | shop cat -o many.tfrecord
        shop get -j 3 id many.tfrecord | cmp - <(seq 30000))"},
    {"GoodRecordsBeforeATruncatedOne",
     "shop cat orders.jsonl -o a.tfrecord; truncate -s -3 a.tfrecord; status "
     "shop get id a.tfrecord",
     "1042\n1043\nexit 2\n", "a.tfrecord: record 3 at byte"},
    {"LivePipe", R"(mkfifo to from; shop get --framing jsonl id < to > from &
        exec 3> to 4< from
        for id in 1 2; do echo "{\"id\":$id}" >&3; read -t 60 -u 4 line; echo $line; done
        exec 3>&-; wait)",
     "1\n2\n"},
    {"HeadEndsAnEndlessPipe",
     R"(shop get --head 2 id < <(yes '{"id":7}' 2>&-))", "7\n7\n"},
    {"ClosedPipeIsQuiet", R"(shop get id < <(yes '{"id":7}' 2>&-) | head -1)",
     "7\n"},
    // The command blocks on its output while the file is truncated.
    {"FileThatShrinks", R"(seq -f '{"voucher":"%0900.0f"}' 4000 > big.jsonl
        status shop get voucher big.jsonl | { read; : > big.jsonl; tail -c 7; })",
     "exit 2\n", "big.jsonl: the file shrank"},
    {"UnknownFields",
     R"(printf '\x08\x07\xf8\x01\x05' > u.binpb; shop cat u.binpb; shop cat u.binpb --lossy --to json --indent 0)",
     "id: 7\n31: 5\n{\"id\":\"7\"}\n"},
    {"Force",
     "dynmsg get -d shop.proto -t Customer --force 'count(#*)' order.binpb > "
     "n; test $(< n) -gt 5"},
    {"WrongTypeIsAWarning",
     "dynmsg cat -d shop.proto -t Customer order.binpb | grep -c '^1: 1042'",
     "1\n", "it looks like shop.Order"},
    {"Types",
     "dynmsg types -d shop.proto '^shop.c'; status dynmsg types nothing",
     "shop.Card\nshop.Customer\nexit 1\n"},
    {"Describe",
     "dynmsg describe -d shop.proto Item | grep -c 'One line of an order'; "
     "shop describe card | grep -c last_digits",
     "1\n1\n"},
    {"Diff",
     "shop diff order.binpb order.txtpb; shop set id 7 order.binpb > b; status "
     "dynmsg diff order.txtpb b; shop diff --ignore id order.binpb b",
     "~ id: 1042 -> 7\nexit 1\n"},
    {"DiffStreams",
     "shop set status PAID --where 'id == 1043' orders.jsonl -o b.tfrecord; "
     "status shop diff orders.jsonl b.tfrecord",
     "~ record 2: status: OPEN -> PAID\nexit 1\n"},
    {"CheckContinues",
     R"(printf '\x08\x07\x3a\x01\xff' > bad.binpb; printf '{"id":x}\n{}\n' > bad.jsonl
        status shop check bad.binpb gone bad.jsonl order.binpb > log
        grep -c -e '^bad.binpb: byte .*voucher' -e '^bad.jsonl: record 1' log; tail -2 log)",
     "2\norder.binpb: ok\nexit 2\n", "gone"},
    {"Raw", "dynmsg raw order.binpb | grep -c '1: \"Ada Lovelace\"'", "1\n"},
    {"Guess",
     "dynmsg guess -d shop.proto --top 1 order.binpb orders.jsonl | grep -c "
     "shop.Order",
     "2\n"},
    {"GuessWithWrongSchema", "dynmsg guess order.binpb > ranks || true", "",
     "no type fits well"},
    {"DuOfATruncatedFile",
     "head -c 60 order.binpb > cut; status shop du cut > log; grep -c "
     "customer.name log; tail -1 log",
     "1\nexit 2\n", "cut: byte"},
    {"Du", "shop du order.binpb | grep -c -F 'items[*].sku'", "1\n"},
};
INSTANTIATE_TABLE(Read, CommandOutputTest, kReadCases);

constexpr char kUnknown[] = R"(printf '\x08\x07\xf8\x01\x05' > u.binpb)";

constexpr ErrorCase kReadErrorCases[] = {
    {"TypeThatFitsOnlyAtTheTop",
     "dynmsg set -d two.proto -t One part.name x -i many.binpb",
     "One.part is not repeated; it looks like Many",
     R"(echo 'syntax = "proto3"; message One { Part part = 1; } message Part { string name = 1; }
          message Many { repeated Node nodes = 1; }
          message Node { string name = 1; int32 a = 2; int32 b = 3; }' > two.proto
        dynmsg edit -d two.proto -t Many -n -e 'add nodes "name:'"'p'"' a:1 b:2" a:3' -o many.binpb)"},
    {"NumbersInJson", "dynmsg get '#1' orders.jsonl", "with -d and -t"},
    {"CurlyQuotes", "shop cat a.txtpb", "found \"“\"; quotes must be straight",
     "echo 'voucher: “a”' > a.txtpb"},
    {"CheckpointAsOutput",
     "shop cat --framing tf-table checkpoint -o checkpoint", "read-only"},
    {"MisspelledField", "shop get 'items[0].skuu' order.binpb",
     "did you mean \"sku\""},
    {"PathBeforeData", "shop get nope gone.binpb", "\"nope\""},
    {"BadWhere", "shop get --where 'id >' id orders.jsonl", "record filter"},
    {"KeyWithoutCheckpoint", "shop get --where '@key == \"a\"' id orders.jsonl",
     "@key"},
    {"StreamWithoutFraming", "shop get id stream", "--framing delimited",
     "shop cat orders.jsonl --to-framing delimited -o stream"},
    {"CheckpointWithoutFraming", "shop cat table", "tf-bundle",
     R"(printf '\0\x57\xfb\x80\x8b\x24\x75\x47\xdb' > table)"},
    {"TruncatedFile", "shop cat cut.binpb", "cut.binpb",
     "head -c 60 order.binpb > cut.binpb"},
    {"TruncatedFileToBinary", "shop cat cut.binpb -o out.binpb", "cut.binpb",
     "head -c 60 order.binpb > cut.binpb"},
    {"WrongTypeOfJson", "dynmsg cat -d shop.proto -t Item orders.jsonl",
     "shop.Order"},
    {"UnknownFieldsToJson", "shop cat u.binpb --to json", "--lossy", kUnknown},
    {"UnknownFieldsToTextFile", "shop cat u.binpb -o u.txtpb", "--lossy",
     kUnknown},
    {"UnknownFieldsReadBack", "shop cat u.binpb | shop get id", "31", kUnknown},
    {"CommentsToTextFile", "shop cat order.txtpb -o order.txtpb", "comment"},
    {"GetCommentsToTextFile", "shop get . order.txtpb -o a.txtpb", "comment"},
    {"GetPartOverItsInput", "shop get card order.txtpb -o order.txtpb",
     "comment"},
    {"GetUnknownFieldsToTextFile", "shop get . u.binpb -o u.txtpb", "--lossy",
     kUnknown},
    {"GetSeveralToTextFile", "shop get items order.binpb -o a.txtpb",
     "--to-framing"},
    {"ReportOverItsInput", "shop diff order.binpb order.txtpb -o order.binpb",
     "would replace"},
    {"TextNamedAsBinary", "shop get id a.pb", "--from text",
     "cp order.txtpb a.pb"},
    {"BinaryNamedAsText", "shop get id a.txt", "--from binary",
     "cp order.binpb a.txt"},
    {"JsonArray", "echo '[{}, {}]' | shop cat", "jq -c"},
    {"ReadsNoXz", R"(printf '\3757zXZ\0' | shop cat)", "xz -dc"},
    {"WritesNoXz", "shop cat order.binpb -o a.pb.xz", "does not write .xz"},
    {"SeveralToBinary", "shop get items --to binary order.binpb",
     "--to-framing"},
    {"StreamToTextFile", "shop cat orders.jsonl -o all.txtpb", "--to-framing"},
    {"MissingRequiredField",
     "echo 'name_part: \"a\"' | dynmsg cat -t NamePart --to binary",
     "--partial"},
    {"JsonFlagForText", "shop cat --defaults order.binpb", "--to json"},
    {"FullStandardOutput", "shop cat order.binpb > /dev/full",
     "standard output"},
};
INSTANTIATE_TABLE(Read, CommandErrorTest, kReadErrorCases);

}  // namespace
}  // namespace dynmsg::test
