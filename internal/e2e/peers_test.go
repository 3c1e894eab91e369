package e2e

import (
	"strings"
	"testing"
)

func TestDatabaseGivesSimilarDomains(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	in.web.HTML("https://own.example", soupPage())
	rows := "domain,iab_v3_tier1,iab_v3_tier2,web_filtering_category\nlabelled.example,Pets,Reptiles,Phishing / Suspicious\n"
	for _, name := range []string{"own", "blog.own", "peer", "listed", "moved"} {
		rows += name + ".example,Pets,Reptiles,\n"
	}
	in.run("db", "import", in.write("domains.csv", rows))
	in.run("data", "import", "phishing", in.write("list.txt", "listed.example\n"))
	in.run("overrides", "set", "moved.example", "--iab", "Cycling")
	got := jsonLines(t, in.run("enrich", "--standard", "own.example"))[0].at("data.Similar domains")
	if !strings.Contains(got, `"peer.example"`) || strings.Count(got, `.example"`) != 1 {
		t.Errorf("got %s", got)
	}
}
