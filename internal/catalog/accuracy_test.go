package catalog

import (
	"hash/crc32"
	"slices"
	"strings"
	"testing"

	"sitelens/internal/classify"
	"sitelens/internal/lookup"
	"sitelens/internal/taxonomy"
	"sitelens/internal/testenv"
)

// gs1Departments maps each GS1 segment, by the first two digits of its code, to
// the top levels of Google's taxonomy that hold its products.
var gs1Departments = map[string]string{
	"10": "Animals & Pet Supplies", "89": "Animals & Pet Supplies", "47": "Home & Garden", "50": "Food, Beverages & Tobacco",
	"51": "Health & Beauty", "53": "Health & Beauty", "54": "Baby & Toddler", "60": "Media", "61": "Arts & Entertainment",
	"62": "Office Supplies|Arts & Entertainment", "63": "Apparel & Accessories", "64": "Apparel & Accessories|Luggage & Bags",
	"65": "Electronics|Software", "66": "Electronics", "67": "Apparel & Accessories", "68": "Electronics|Cameras & Optics|Media",
	"70": "Arts & Entertainment", "71": "Sporting Goods", "72": "Home & Garden", "73": "Home & Garden", "74": "Sporting Goods",
	"75": "Furniture|Home & Garden", "77": "Vehicles & Parts", "78": "Hardware|Electronics|Home & Garden", "79": "Hardware",
	"80": "Hardware", "81": "Home & Garden", "82": "Hardware", "83": "Hardware", "84": "Hardware", "85": "Business & Industrial",
	"86": "Toys & Games", "87": "Hardware", "88": "Hardware|Vehicles & Parts", "91": "Home & Garden|Cameras & Optics",
	"92": "Business & Industrial", "93": "Home & Garden",
}

var bbcTopics = map[string]string{
	"business": "economy, business and finance", "entertainment": "arts, culture, entertainment and media",
	"politics": "politics and government", "sport": "sport", "tech": "science and technology",
}

// tally counts right answers, in all and for each class.
type tally struct {
	right, all map[string]float64
	confidence float64
}

func (t *tally) add(class string, right bool, confidence float64) {
	if t.all == nil {
		t.right, t.all = map[string]float64{}, map[string]float64{}
	}
	t.all[class]++
	t.confidence += confidence
	if right {
		t.right[class]++
	}
}

func (t *tally) shares() (overall, byClass, rows float64) {
	for class, n := range t.all {
		overall, byClass, rows = overall+t.right[class], byClass+t.right[class]/n, rows+n
	}
	return overall / rows, byClass / float64(len(t.all)), rows
}

func firstTiers(path string, n int) string {
	tiers := strings.Split(strings.ToLower(path), " > ")
	return strings.Join(tiers[:min(n, len(tiers))], " > ")
}

// TestAccuracy scores the rows whose text has an odd CRC-32. The weights were chosen on the others.
func TestAccuracy(t *testing.T) {
	s := withPublished(t, "google", "iptc")
	lookups := lookup.New(lookup.Config{Model: s.cfg.Model})
	if _, err := s.Put(t.Context(), "", "sections", strings.NewReader("business\nentertainment\npolitics\nsport\ntech\n")); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name, dataset, taxonomy string
		judge                   func(label, got string) (class string, right bool)
		least, leastByClass     float64
	}{
		{"two levels", "products-google", "google", func(label, got string) (string, bool) {
			return firstTiers(label, 2), firstTiers(label, 2) == firstTiers(got, 2)
		}, 0.88, 0.65},
		{"full path", "products-google", "google", func(label, got string) (string, bool) { return label, strings.EqualFold(label, got) }, 0.65, 0},
		{"the path or one above it", "products-google", "google", func(label, got string) (string, bool) {
			return label, got != "" && taxonomy.Node{Path: label}.Within(strings.ToLower(got))
		}, 0.8, 0},
		{"five bare names", "bbc-news", "sections", func(label, got string) (string, bool) { return label, label == got }, 0.75, 0},
		{"top level", "products-gs1", "google", func(label, got string) (string, bool) {
			return label[:2], slices.Contains(strings.Split(strings.ToLower(gs1Departments[label[:2]]), "|"), firstTiers(got, 1))
		}, 0.75, 0.5},
		{"top level", "bbc-news", "iptc", func(label, got string) (string, bool) { return label, bbcTopics[label] == firstTiers(got, 1) }, 0.85, 0},
	} {
		selection, err := s.Select(t.Context(), "", []string{c.taxonomy})
		if err != nil {
			t.Fatal(err)
		}
		var score tally
		for _, row := range testenv.Dataset[testenv.Example](t, c.dataset, "dev") {
			if crc32.ChecksumIEEE([]byte(row.Text))%2 == 0 {
				continue
			}
			got := append(classifyOne(t, lookups, selection, lookup.Request{Text: row.Text}), classify.Category{})[0]
			class, right := c.judge(row.Labels[0], got.Path)
			score.add(class, right, got.Confidence)
		}
		overall, byClass, rows := score.shares()
		t.Logf("%s, %s: %.1f%% of %.0f rows, %.1f%% by class (%d), mean confidence %.2f", c.dataset, c.name, 100*overall, rows, 100*byClass, len(score.all), score.confidence/rows)
		if overall < c.least || byClass < c.leastByClass {
			t.Errorf("%s, %s: want at least %v, and %v by class", c.dataset, c.name, c.least, c.leastByClass)
		}
	}
}
