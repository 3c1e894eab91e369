package knownsite

import (
	"regexp"
	"strings"
	"testing"

	"sitelens/internal/taxonomy"
)

func TestTableIsLargeAndInternational(t *testing.T) {
	abroad := 0
	for _, s := range All() {
		if s.Country != "US" {
			abroad++
		}
	}
	if n := len(All()); n < 3100 || abroad*100 < n*40 {
		t.Errorf("%d sites, %d outside the US: want at least 3100, and 40%%", n, abroad)
	}
}

func TestFilesAreWellFormed(t *testing.T) {
	row := regexp.MustCompile(`^[a-z0-9-]+(\.[a-z0-9-]+)+\t[^\t]+\t[A-Z]{2}(\t[^\t]+){3}(\tshared)?$`)
	entries, err := files.ReadDir("sites")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		data, err := files.ReadFile("sites/" + entry.Name())
		if err != nil {
			t.Fatal(err)
		}
		header, rest, _ := strings.Cut(string(data), "\n")
		if !strings.HasPrefix(header, "# Model-labelled") {
			t.Errorf("%s does not say that it is model-labelled", entry.Name())
		}
		for line := range strings.Lines(rest) {
			if !row.MatchString(strings.TrimSpace(line)) {
				t.Errorf("%s: malformed row %q", entry.Name(), line)
			}
		}
	}
}

func TestRowsAreDistinctAndValid(t *testing.T) {
	seen := map[string]bool{}
	for _, s := range All() {
		if seen[s.Domain] {
			t.Errorf("%s is listed twice", s.Domain)
		}
		seen[s.Domain] = true
		if m, ok := Lookup(s.Domain); !ok || m.Subdomain || m.Domain != s.Domain {
			t.Errorf("%s does not find its own row", s.Domain)
		}
		checkIDs(t, s.Domain, s.IAB, taxonomy.IABv3())
		checkIDs(t, s.Domain, s.Filtering, taxonomy.Filtering())
	}
}

func checkIDs(t *testing.T, domain string, ids []string, tree *taxonomy.Tree) {
	t.Helper()
	if len(ids) > 2 || (len(ids) == 2 && ids[0] == ids[1]) {
		t.Errorf("%s: want one or two different ids, got %v", domain, ids)
	}
	for _, id := range ids {
		if _, ok := tree.ByID(id); !ok {
			t.Errorf("%s: unknown id %q", domain, id)
		}
	}
}

func TestLookup(t *testing.T) {
	for _, c := range []struct {
		host, domain      string
		subdomain, shared bool
	}{
		{host: "google.com", domain: "google.com"},
		{host: "WWW.Google.com.", domain: "google.com"},
		{host: "mail.google.com", domain: "mail.google.com"},
		{host: "a.mail.google.com", domain: "mail.google.com", subdomain: true},
		{host: "en.wikipedia.org", domain: "wikipedia.org", subdomain: true},
		{host: "someone.github.io", domain: "github.io", subdomain: true, shared: true},
		{host: "www.gov.uk", domain: "gov.uk"},
		{host: "notgoogle.com"},
		{host: "google.com.example"},
		{host: "com"},
		{host: ""},
	} {
		m, ok := Lookup(c.host)
		if ok != (c.domain != "") || m.Domain != c.domain || m.Subdomain != c.subdomain || m.Shared != c.shared {
			t.Errorf("Lookup(%q) = %+v, %v; want %+v", c.host, m, ok, c)
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		load()
	}
}
