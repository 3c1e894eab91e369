package urllist

import (
	"fmt"
	"strings"
	"testing"
)

func readAll(input, column string) string {
	var got []string
	for row, err := range Read(strings.NewReader(input), column) {
		if err != nil {
			got = append(got, fmt.Sprintf("<%v>", err))
		} else {
			got = append(got, row.Value)
		}
	}
	return strings.Join(got, " ")
}

func TestEveryFormatGivesTheSameList(t *testing.T) {
	for name, input := range map[string]string{
		"plain":          "a.example\nhttps://b.example/x,y\n",
		"windows":        "\uFEFFa.example \r\n\r\n# a note\r\nhttps://b.example/x,y",
		"old mac":        "a.example\rhttps://b.example/x,y\r",
		"one column":     "URL\na.example\n\"https://b.example/x,y\"\n",
		"csv":            "name,Domain Name\nA,a.example\n,\nB,\"https://b.example/x,y\"\n",
		"title":          "sep=;\nOur clients;;\n\nname;Website;\nA;a.example;\nB;https://b.example/x,y;\n",
		"tabs":           "url\tnote\na.example\t\nhttps://b.example/x,y\tgood\n",
		"ranked":         "1,a.example\n2,\"https://b.example/x,y\"\n",
		"unknown header": "Firma;Internet\nA;a.example\nB;https://b.example/x,y\n",
		"jsonl":          "{\"id\":1,\"URL\":\"a.example\"}\n\n{\"url\":\"https://b.example/x,y\"}\n",
		"json list":      "[\n \"a.example\",\n {\"domain\": \"https://b.example/x,y\"}\n]",
		"pasted":         "```json\n// sites\n[\"a.example\", \"https://b.example/x,y\"]\n```\n",
		"json object":    `{"domains":["a.example","https://b.example/x,y"]}`,
	} {
		if got := readAll(input, ""); got != "a.example https://b.example/x,y" {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestFaultsNameTheirCause(t *testing.T) {
	for _, c := range []struct{ input, column, want string }{
		{"", "", ""},
		{"oops\na.example\n", "", "oops a.example"},
		{"a.example,b.example\nc.example,d.example\n", "", "<line 1: cannot tell which part"},
		{"https://a.example/x,Sports\nhttps://b.example/y,Food\n", "", "<line 1: cannot tell which part"},
		{"from,to\na.example,b.example\n", "To", "b.example"},
		{"url\na.example\n", "target", `<no header row found: it must name "target">`},
		{"{\"url\":\"a.example\"}\n{broken\n{\"url\":\"b.example\"}", "", "a.example <line 2: not valid JSON"},
		{"url,note\na.example,\"open\nb.example,x\n", "", "<line 2: a quotation mark is never closed>"},
		{"note,url\nx,https://a.example/1,2\ny,b.example\n", "", "<line 2: more cells than the header"},
		{"PK\x03\x04\x14\x00", "", "<this is not a text file"},
	} {
		if got := readAll(c.input, c.column); !strings.HasPrefix(got, c.want) || (c.want == "" && got != "") {
			t.Errorf("%q: got %s, want %s", c.input, got, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"url;x\na.example;\"1\n2\"", "[\"a\",{\"url\":[1]}]", "1,a.example\r2,b.example", "url\n\"a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		for row, err := range Read(strings.NewReader(input), "") {
			if err == nil && row.Line < 1 {
				t.Fatalf("%+v has no line number", row)
			}
		}
	})
}
