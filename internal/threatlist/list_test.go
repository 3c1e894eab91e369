package threatlist

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sitelens/internal/sortedlines"
	"sitelens/internal/sources"
	"sitelens/internal/sources/sourcestest"
	"sitelens/internal/testenv"
	"sitelens/internal/weburl"
)

func install(t *testing.T, source, contents string) (*List, sources.Outcome) {
	t.Helper()
	m := sourcestest.Manager(t)
	set := Register(m)
	outcome := sourcestest.Import(t, m, source, contents)
	lists, err := set.Installed(t.Context())
	testenv.Check(t, err)
	return lists[0].Value, outcome
}

func find(t *testing.T, l *List, address string) (Entry, bool) {
	t.Helper()
	target, err := weburl.Parse(address)
	testenv.Check(t, err)
	return l.Find(PlaceOf(target.URL))
}

func TestWhatAnEntryCovers(t *testing.T) {
	list, outcome := install(t, "phishing", `https://sites.google.com/view/zz-lure
zz-lure.github.io
http://bank.example@lure.example:8080/x
a.example,http:
github.io
docs.google.com
co.uk
wordpress.com
https://docs.google.com/forms/viewform?id=7&amp;x=1
https://bit.ly/zzLure
https://www.google.com/url?q=zz
https://zz-kit.wordpress.com/a/b.php
https://storage.googleapis.com/zz-bucket/a%20b.html
bad.parent.example
www.wide.example
BÜCHER.example.
http://198.51.100.7:81/bin.sh
http://[2001:db8::7]/i
`)
	if outcome.Rejected != 1 || !strings.Contains(outcome.Problems[0], "line 4:") {
		t.Errorf("%+v", outcome)
	}
	for want, addresses := range map[bool]string{
		true: `sites.google.com/view/zz-lure https://sites.google.com/view/zz-lure/home?a=1 zz-lure.github.io/page lure.example
			docs.google.com/forms/viewform?id=7&x=1 bit.ly/zzLure?utm=1 google.com/url?q=zz zz-kit.wordpress.com
			storage.googleapis.com/zz-bucket/%61%20b.html a.b.bad.parent.example wide.example xn--bcher-kva.example 198.51.100.7 [2001:db8::7]`,
		false: `sites.google.com sites.google.com/view/zz-lure2 sites.google.com/view/other github.io other.github.io bank.example a.example
			docs.google.com docs.google.com/forms/viewform?id=8 shop.co.uk bit.ly bit.ly/zzlure www.google.com www.google.com/url?q=other
			other.wordpress.com storage.googleapis.com/other parent.example notbad.parent.example mail.wide.example`,
	} {
		for address := range strings.FieldsSeq(addresses) {
			if entry, got := find(t, list, address); got != want {
				t.Errorf("%s: listed is %v (%+v)", address, got, entry)
			}
		}
	}
	want := strings.Fields("bad.parent.example lure.example www.wide.example xn--bcher-kva.example zz-kit.wordpress.com zz-lure.github.io")
	if got := slices.Collect(list.Names()); !slices.Equal(got, want) {
		t.Errorf("names are %v", got)
	}
}

func TestFormats(t *testing.T) {
	for _, contents := range []string{
		"a.example\nb.example",
		"\uFEFFA.example  \r\n\r\n*.b.example # a note\r\n",
		"#Title\n127.0.0.1 localhost\n::1 localhost\n0.0.0.0 0.0.0.0\n0.0.0.0 a.example\n0.0.0.0 b.example\n",
		"0.0.0.0\ta.example\n0.0.0.0\tb.example\n",
		"[Adblock Plus]\n! Title\n||a.example^\n||b.example^$all\n",
		"hxxps://a[.]example/\nb[.]example\n",
		"Our list\nReason;Domain\nfake shop;a.example\nlure;b.example\n",
		"domain,category,dns_status\na.example,phishing/malware,resolves\nb.example,phishing/malware,resolves\n",
		`[{"url":"http://a.example/x"},{"url":"http://b.example/y"}]`,
		"####\n# abuse.ch dump #\n#\n# id,dateadded,url,urlhaus_link\n" +
			`"1","2025-04-21 12:35:06","http://a.example/x","https://c.example/1"` + "\n" + `"2","2025-04-21 12:35:06","http://b.example/x","https://c.example/2"`,
	} {
		list, outcome := install(t, "blocklist", contents)
		if got := slices.Collect(list.Names()); !slices.Equal(got, []string{"a.example", "b.example"}) || outcome.Rejected > 0 {
			t.Errorf("%q gives %v, %+v", contents, got, outcome)
		}
	}
}

func TestEntryKeepsItsDateAndFile(t *testing.T) {
	list, _ := install(t, "blocklist", "url,submission_time\nhttp://a.example/x?token=1,2018-12-23T11:48:12+00:00\n")
	if got, _ := find(t, list, "a.example/x?token=1"); got != (Entry{Listed: "a.example/x", Date: "2018-12-23", File: "blocklist.txt"}) {
		t.Errorf("%+v", got)
	}
}

func TestOnlyTheOperatorCondemnsAKnownSite(t *testing.T) {
	for source, want := range map[string]bool{"phishing": false, "blocklist": true} {
		list, _ := install(t, source, "facebook.com\n")
		if _, got := find(t, list, "m.facebook.com"); got != want {
			t.Errorf("%s: listed is %v", source, got)
		}
	}
}

func TestPopularSitesAreNoThreatList(t *testing.T) {
	m := sourcestest.Manager(t)
	Register(m)
	var ranks strings.Builder
	for i, name := range strings.Fields(strings.Repeat("google facebook microsoft apple youtube amazon netflix linkedin yahoo bing ", 5)) {
		fmt.Fprintf(&ranks, "%d,%s.com\n", i+1, name)
	}
	path := sourcestest.File(t, "top.csv", ranks.String())
	if _, err := m.Import(t.Context(), "phishing", path); err == nil || !strings.Contains(err.Error(), "well-known") {
		t.Errorf("a rank list as a public threat list: %v", err)
	}
	if _, err := m.Import(t.Context(), "blocklist", path); err != nil {
		t.Errorf("as the operator's own: %v", err)
	}
}

func TestPublishedFiles(t *testing.T) {
	m := sourcestest.Manager(t)
	Register(m)
	for path, entries := range map[string]int{
		"feeds/phishing-database-domains-active-part2.txt": 21280, "feeds/phishtank-online-valid.sample.csv": 100,
		"feeds/urlhaus-recent.sample.csv": 100, "categories/blocklistproject/scam.txt": 8520,
	} {
		outcome, err := m.ForceImport(t.Context(), "phishing", testenv.Shared(t, "reference", path))
		if err != nil || outcome.Entries < entries {
			t.Errorf("%s: %+v, %v", path, outcome, err)
		}
	}
}

func FuzzEntry(f *testing.F) {
	for _, seed := range []string{"0.0.0.0 a.example", "||a.example^", "http://u@a.example:1/%0a%09?x", "a.example,http:", "[::1]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		place, err := parseEntry(line)
		if err != nil {
			return
		}
		for _, row := range appendRows(nil, place, "") {
			if row.Key == "" || strings.ContainsFunc(row.Key, func(r rune) bool { return r <= ' ' }) {
				t.Errorf("%q gives the key %q", line, row.Key)
			}
		}
	})
}

// BenchmarkFind looks for an unlisted page among 500,000 names.
func BenchmarkFind(b *testing.B) {
	var rows []sortedlines.Row
	for i := range 500_000 {
		rows = appendRows(rows, Place{Host: fmt.Sprintf("n%x.example", i*2654435761%(1<<32))}, "")
	}
	list := &List{}
	list.rows, _ = sortedlines.Build(rows)
	places := make([]Place, 4096)
	for i := range places {
		places[i] = Place{Host: fmt.Sprintf("www.n%xz.example", i*40503), Path: "/news/today"}
	}
	for i := 0; b.Loop(); i++ {
		list.Find(places[i%len(places)])
	}
}
