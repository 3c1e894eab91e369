package fetch

import (
	"strings"
	"testing"

	"sitelens/internal/testenv"
)

func TestDecode(t *testing.T) {
	padding := strings.Repeat(" ", 2000)
	for _, c := range []struct{ name, contentType, body, want string }{
		{"header", "text/html; charset=windows-1251", "\xe4\xe0", "да"},
		{"meta tag", "text/html", "<meta charset=gbk>\xd6\xd0", "<meta charset=gbk>中"},
		{"header over meta tag", "text/html; charset=utf-8", "<meta charset=gbk>中", "<meta charset=gbk>中"},
		{"undeclared UTF-8 after ASCII", "", padding + "café", padding + "café"},
		{"undeclared Windows-1252", "", "caf\xe9 noir", "café noir"},
		{"UTF-8 mark over header", "text/html; charset=iso-8859-1", "\uFEFFcafé", "café"},
		{"UTF-16 mark", "", "\xff\xfeh\x00\xe9\x00", "hé"},
		{"one byte", "", "a", "a"},
		{"nothing", "", "", ""},
	} {
		if got := Decode([]byte(c.body), c.contentType); got != c.want {
			t.Errorf("%s: got %.40q, want %.40q", c.name, got, c.want)
		}
	}
}

func TestSavedPagesDecodeWithoutTheirHeader(t *testing.T) {
	var misread []string
	for _, p := range testenv.Pages(t) {
		if got := Decode(p.Body, ""); got != strings.TrimPrefix(p.HTML(), "\uFEFF") && (p.Encoding != "utf-8" || got != string(p.Body)) {
			misread = append(misread, p.File)
		}
	}
	if len(misread) > 6 { // these declare a wrong charset, or theirs too late
		t.Errorf("misread: %v", misread)
	}
}
