package threat

import (
	"hash/crc32"
	"net/url"
	"os"
	"strings"
	"testing"

	"sitelens/internal/page"
	"sitelens/internal/testenv"
	"sitelens/internal/weburl"
)

// flagged returns the share of each label's rows that InAddress reports. Only
// rows with an odd checksum count: the others were looked at while the signs were written.
func flagged(t *testing.T, dataset string) map[string]float64 {
	hits, rows := map[string]float64{}, map[string]float64{}
	for _, row := range testenv.Dataset[testenv.Example](t, dataset, "dev") {
		if crc32.ChecksumIEEE([]byte(row.URL))%2 == 0 {
			continue
		}
		rows[row.Labels[0]]++
		bare := strings.TrimPrefix(strings.TrimPrefix(row.URL, "http://"), "https://")
		if target, err := weburl.Parse(bare); err == nil {
			if _, ok := InAddress(target.URL); ok {
				hits[row.Labels[0]]++
			}
		}
	}
	for label, n := range rows {
		t.Logf("%s: %.0f of %.0f %s rows flagged (%.2f%%)", dataset, hits[label], n, label, 100*hits[label]/n)
		hits[label] /= n
	}
	return hits
}

func TestAddressAccuracy(t *testing.T) {
	share := flagged(t, "phishing-urls")
	if share["phishing"] < 0.25 || share["benign"] > 0.005 {
		t.Errorf("want a quarter of phishing at no more than 0.5%% false alarms, got %v", share)
	}
	flagged(t, "phishing-jpcert")
}

func realPages(tb testing.TB) (pages []*page.Page) {
	for _, saved := range testenv.Pages(tb) {
		u, err := url.Parse(saved.URL)
		testenv.Check(tb, err)
		pages = append(pages, page.Parse(u, saved.HTML()))
	}
	return pages
}

func TestNoRealPageIsAccused(t *testing.T) {
	for _, p := range realPages(t) {
		if found := InPage(p); len(found) > 0 {
			t.Errorf("%s: %v", p.URL, found)
		}
		if finding, ok := InAddress(p.URL); ok {
			t.Errorf("%s: %v", p.URL, finding)
		}
	}
}

func BenchmarkEvidence(b *testing.B) {
	pages := realPages(b)
	for name, work := range map[string]func(*page.Page){
		"parse":   func(p *page.Page) { page.Parse(p.URL, p.HTML) },
		"page":    func(p *page.Page) { InPage(p) },
		"address": func(p *page.Page) { InAddress(p.URL) },
	} {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				work(pages[i%len(pages)])
			}
		})
	}
}

// Popular domains are a harder test than the benign URLs: many are brands' lesser domains.
func TestPopularHostsAreNotLookalikes(t *testing.T) {
	data, err := os.ReadFile(testenv.Shared(t, "reference", "rank", "tranco-top-10k.sample.csv"))
	testenv.Check(t, err)
	lines, suspicious := strings.Fields(string(data)), 0
	for _, line := range lines {
		_, host, _ := strings.Cut(line, ",")
		if finding, ok := InAddress(&url.URL{Host: host}); finding.Certain {
			t.Error(finding.Detail)
		} else if ok {
			suspicious++
		}
	}
	t.Logf("%d of %d popular domains are called suspicious", suspicious, len(lines))
}
