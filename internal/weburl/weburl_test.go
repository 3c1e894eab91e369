package weburl

import (
	"errors"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for raw, want := range map[string]string{
		"Example.COM":                              "//example.com/",
		" example.com:443/a ":                      "//example.com/a",
		"BÜCHER.example.":                          "//xn--bcher-kva.example/",
		"xn--bcher-kva.example":                    "//xn--bcher-kva.example/",
		"http://https://example.com/A?b=C#d":       "https://example.com/A?b=C",
		"HTTP://example.com:80?q=50% off":          "http://example.com/?q=50%25%20off",
		"http://bank.example@lure.example:8080/x":  "http://lure.example:8080/x",
		`http://lure.example\@bank.example`:        "http://lure.example/@bank.example",
		"https://a.example/x/../é%2Fb":             "https://a.example/%C3%A9%2Fb",
		"a.example/go?to=https://b.example":        "//a.example/go?to=https://b.example",
		"http://[2001:DB8::1]:81":                  "http://[2001:db8::1]:81/",
		"https://my_shop.example//double/?a=1;b=2": "https://my_shop.example//double/?a=1;b=2",
	} {
		got, err := Parse(raw)
		if err != nil || got.Key() != want {
			t.Errorf("Parse(%q) = %v, %v; want %s", raw, got.URL, err, want)
		}
	}
}

func TestParseRejects(t *testing.T) {
	for _, raw := range []string{
		"", "hello", "two words.example", "ftp://a.example", "file:///etc/hosts", "javascript:alert(1)", "a.example,http:",
		"http://", "a..example", "http://0x7f.1/", "http://2130706433/", "a.example:99999", "someone@a.example",
		"a.example/" + strings.Repeat("x", MaxLength),
	} {
		if got, err := Parse(raw); !errors.Is(err, ErrInvalid) {
			t.Errorf("Parse(%.40q) = %v, %v; want ErrInvalid", raw, got.URL, err)
		}
	}
}

func TestResolve(t *testing.T) {
	base, _ := Parse("http://a.example/dir/page")
	for ref, want := range map[string]string{
		"other?x=1 2": "http://a.example/dir/other?x=1%202", "//B.example": "http://b.example/",
		"https://bücher.example/#top": "https://xn--bcher-kva.example/", "mailto:x@a.example": "",
	} {
		got, err := Resolve(base.URL, ref)
		if (err != nil) != (want == "") || (err == nil && got.String() != want) {
			t.Errorf("Resolve(%q) = %v, %v; want %q", ref, got, err, want)
		}
	}
}

func TestRegistrable(t *testing.T) {
	for host, want := range map[string]string{
		"a.b.example.co.uk": "example.co.uk", "x.name.github.io": "name.github.io", "192.0.2.1": "192.0.2.1", "localhost": "localhost",
	} {
		if got := Registrable(host); got != want {
			t.Errorf("Registrable(%s) = %s, want %s", host, got, want)
		}
	}
}

func FuzzParseIsIdempotent(f *testing.F) {
	for _, seed := range []string{"BÜCHER.example.", "http://https://a.example/%zz/../b?c d", "http://[::1]:80/"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		first, err := Parse(raw)
		if err != nil || len(first.String()) > MaxLength {
			return
		}
		second, err := Parse(first.String())
		if err != nil || second.String() != first.String() {
			t.Fatalf("%q became %q, then %v, %v", raw, first, second.URL, err)
		}
	})
}
