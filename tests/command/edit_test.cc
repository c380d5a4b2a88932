// The verbs that edit, and where their output goes.

#include "tests/command/cases.h"

namespace dynmsg::test {
namespace {

constexpr OutputCase kEditCases[] = {
    {"QuotesInAScriptsPath",
     R"(shop edit -e 'del items[?sku!="sku"&&sku!="cup"]' -e 'set labels["a b"] c' \
          -e "set labels['\"d\"'] e" order.binpb > out.binpb
        shop get items.sku out.binpb; shop get 'keys(labels)' out.binpb)",
     "cup\na b\nchannel\nd\nregion\n"},
    {"EachVerb",
     R"(shop set 'labels["k"]' v -i order.binpb; shop add --at -1 items 'sku: "pot"' -i order.binpb
        shop del 'items[0]' -i order.binpb; shop merge customer '{"name": "G"}' -i order.binpb
        shop sub 'items[*].sku' '^(.)' '\1\1' -i order.binpb
        shop keep 'items[*].sku' customer.name,labels -i order.binpb; shop get . order.binpb)",
     R"(customer { name: "G" } items { sku: "tteapot" } items { sku: "ppot" } items { sku: "ccup" } )"
     R"(labels { key: "channel" value: "web" } labels { key: "k" value: "v" } labels { key: "region" value: "eu" })"
     "\n"},
    {"WholeList",
     "shop set 'items[0].tags' '[a, b]' order.binpb | shop get 'items[0].tags'",
     "a\nb\n"},
    {"TextKeepsComments",
     "dynmsg set 'items[1].quantity' 3 order.txtpb | diff order.txtpb - | grep "
     "'^>' || true",
     ">   quantity: 3  # The last one in stock.\n"},
    {"JsonKeepsStyle",
     R"(printf '{\r\n\t"card": {"last_digits": "1"}\r\n}' > a.json; shop set card.last_digits 2 a.json)",
     "{\r\n\t\"card\": {\r\n\t\t\"last_digits\": \"2\"\r\n\t}\r\n}"},
    {"NoChangeIsIdentical",
     R"(echo '{ "id" :1042 }' > a.json; gzip -1 -k order.binpb a.json
        for f in order.binpb order.txtpb a.json order.binpb.gz a.json.gz; do
          shop set id 1042 $f | cmp - $f; done)"},
    {"NoChangeTouchesNothing",
     "ln order.binpb same; shop set id 1042 -i order.binpb; test order.binpb "
     "-ef same"},
    {"KeepsCompression",
     "gzip order.binpb; shop set id 7 -i order.binpb.gz; gunzip "
     "order.binpb.gz; shop get id order.binpb",
     "7\n"},
    {"OutputNameConverts", "shop keep id order.binpb -o a.json; cat a.json",
     "{\n  \"id\": \"1042\"\n}\n"},
    {"OutputExtensionPrecedesInputFormat",
     "echo 'id: 1' > a.pb; shop set id 7 --from text a.pb -o b.pb; cat b.pb",
     "\x08\x07"},
    {"PlainNameIsNotCompressed",
     R"(gzip -c order.txtpb > z.txtpb.gz; shop set id 1042 z.txtpb.gz -o z.txtpb; cmp z.txtpb order.txtpb
        mv z.txtpb.gz z.txtpb; shop set id 7 z.txtpb -o z.txtpb; gzip -t < z.txtpb)"},
    {"TextKeepsWhatAMessageCannotCarry",
     R"(echo 'syntax = "proto3"; message R { reserved "old"; float f = 1; float g = 2; R r = 3; }' > r.proto
        echo 'old: 3 f: 1e50 g: 1e-60 r { old { a: 1 } f: 1 }' > r.txtpb
        dynmsg edit -d r.proto -t R -e 'set f 2' -e 'merge r f:3' r.txtpb; status dynmsg keep -d r.proto -t R r.f r.txtpb)",
     "old: 3 f: 2 g: 1e-60 r { old { a: 1 } f: 3 }\nexit 2\n",
     "reserves the name"},
    {"StreamShownAsText", "shop keep id orders.jsonl --to text | head -4",
     "# record 1\nid: 1042\n# record 2\nid: 1043\n"},
    {"OutputIsInput",
     "shop set id 7 order.binpb -o order.binpb; shop get id order.binpb",
     "7\n"},
    {"KeepsLinkAndMode",
     "chmod 640 order.binpb; ln -s order.binpb link; shop set id 7 -i link; "
     "stat -c %a order.binpb; shop get id order.binpb",
     "640\n7\n"},
    {"DryRun",
     "cp order.binpb old; shop set id 7 -i --dry-run order.binpb; cmp old "
     "order.binpb; shop del voucher --dry-run orders.jsonl",
     "~ id: 1042 -> 7\n- record 3: voucher: \"WELCOME\"\n"},
    {"UnmatchedStepChangesNothing",
     "shop del voucher order.binpb > out || echo $?; cmp out order.binpb; shop "
     "del voucher --allow-empty -i order.binpb",
     "1\n", "del voucher: matched nothing"},
    {"SkipsTargetsWithoutCreate",
     "shop set '..(Order).voucher' v order.binpb --allow-empty | status shop "
     "get voucher; shop set '..(Order).voucher' v --create order.binpb | shop "
     "get voucher",
     "exit 1\nv\n", "skipped 1 target"},
    {"ValueFiles",
     R"(shop get customer order.binpb -o c.binpb; printf 'a\\n\0\n' > blob; echo 7 > n; shop get signature order.binpb > line
        shop edit -n -e 'set customer --value-file c.binpb' -e 'set signature --value-file blob' -e 'set id --value-file n' -e 'set voucher --value-file n' | shop get .
        shop set signature --value-file - order.binpb < line | cmp - order.binpb)",
     R"(id: 7 customer { name: "Ada Lovelace" email: "ada@example.com" } voucher: "7\n" signature: "a\\n\000\n")"
     "\n"},
    {"Script",
     R"(printf '\xef\xbb\xbf# Note.\r\n\r\nset voucher "a \\"b\\" $c"  # d\r\nadd --at 0 items[0].tags \\\r\n x\\ y\r\n' > fix
        shop edit -f fix -e 'set id 7' -e 'del card --allow-empty' order.binpb | shop keep id,voucher 'items[0].tags[0]' -- | shop get .)",
     R"(id: 7 items { tags: "x y" } voucher: "a \"b\" $c")"
     "\n"},
    {"StepsMayMatchInDifferentRecords",
     "shop edit -e 'del voucher' -e 'del card' -i orders.jsonl; status shop "
     "get payment orders.jsonl",
     "exit 1\n"},
    {"NewMessage",
     "shop edit -n -e 'set id 7' -o new.txtpb; cat new.txtpb; shop edit -n "
     "--to json",
     "id: 7\n{}\n"},
    {"WherePassesOthersThrough",
     R"(printf '{ "id": 1 }\r\n\n{"id":2}\r\n{ "id":3}\n\n' > a.jsonl; shop set id 9 --where 'id == 2' a.jsonl)",
     "{ \"id\": 1 }\r\n\n{\"id\":9}\r\n{ \"id\":3}\n\n"},
    {"ManyFiles",
     "shop add 'items[0].tags' x -i order.binpb order.txtpb ./order.binpb; "
     "shop get 'count(items[0].tags)' order.binpb order.txtpb",
     "3\n3\n"},
    {"ThreadsKeepOrder",
     R"(seq 30000 | sed 's/.*/{"id":&}/' | shop cat -o many.tfrecord
        shop set -j 3 voucher v --where 'id > 29990' -i many.tfrecord
        shop get id many.tfrecord | cmp - <(seq 30000); shop get voucher many.tfrecord | wc -l)",
     "10\n"},
    {"ConcurrentRunsLoseNothing", R"(for run in a b; do
          for i in 1 2 3 4 5 6; do shop add 'items[1].tags' $run$i -i order.binpb; done & done; wait
        shop get 'count(items[1].tags)' order.binpb)",
     "13\n"},
    {"Partial",
     "echo 'name_part: \"a\" is_extension: true' | dynmsg del -t NamePart "
     "name_part --partial | xargs",
     "is_extension: true\n"},
};
INSTANTIATE_TABLE(Edit, CommandOutputTest, kEditCases);

constexpr ErrorCase kEditErrorCases[] = {
    {"BadValue", "shop set 'items[0].quantity' -3 -i order.binpb", "quantity"},
    {"MisspelledEnum", "shop set status PAYD -i order.txtpb", "\"PAID\""},
    {"IndexOutOfRange", "shop set 'items[9].sku' x order.binpb -o out",
     "items"},
    {"BadScriptLine", "shop edit -f fix -i order.binpb",
     "fix:3: ", R"(printf 'set id 7\n\nset nope 1\n' > fix)"},
    {"ScriptFailsLate", "shop edit -f fix -i order.txtpb", "fix:2",
     R"(printf 'set id 7\nset items[9].sku x\n' > fix)"},
    {"OpenQuote", "shop edit -e \"set voucher 'a\" order.binpb", "not closed"},
    {"ReadInScript", "shop edit -e 'get id' order.binpb", "expected a verb"},
    {"FileFlagInScript", "shop edit -e 'del id -i' order.binpb",
     "a step's options are"},
    {"Utf16Script", "shop edit -f fix order.binpb", "UTF-16",
     R"(printf '\xff\xfed\0e\0l\0' > fix)"},
    {"NewLacksRequiredField",
     "dynmsg edit -t NamePart -n -e 'set name_part a' -o new.txtpb",
     "is_extension"},
    {"RemovesRequiredField",
     "echo 'name_part: \"a\" is_extension: true' | dynmsg del -t NamePart "
     "name_part",
     "--partial"},
    {"OneBadFileOfSeveral", "shop set id 7 -i order.binpb cut.binpb",
     "cut.binpb", "head -c 60 order.binpb > cut.binpb"},
    {"TruncatedStream", "shop set id 7 -i a.tfrecord", "record 3",
     "shop cat orders.jsonl -o a.tfrecord; truncate -s -3 a.tfrecord"},
    {"SeveralFilesToOneOutput", "shop set id 7 order.binpb order.binpb",
     "--to-framing"},
    {"StreamToPlainName", "shop set id 7 a.delimited -o b.pb", "--to-framing",
     "shop cat orders.jsonl -o a.delimited"},
    {"AnyWithoutType", "shop set extra text:1 order.binpb", "names the type"},
    {"JsonInTextFile", "shop set id 7 -i a.txtpb", "--from json",
     "shop cat order.binpb --to json > a.txtpb"},
    {"Checkpoint", "shop set id 7 --framing tf-table -i order.binpb",
     "read-only"},
    {"FileTooLarge",
     "(ulimit -f 1; shop set voucher --value-file long -i order.binpb)",
     "order.binpb", "seq 2000 > long"},
    {"FullStandardOutput", "shop set id 7 order.binpb > /dev/full",
     "standard output"},
};
INSTANTIATE_TABLE(Edit, CommandErrorTest, kEditErrorCases);

}  // namespace
}  // namespace dynmsg::test
