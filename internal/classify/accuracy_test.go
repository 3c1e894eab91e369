package classify_test

import (
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sitelens/internal/classify"
	"sitelens/internal/taxonomy"
	"sitelens/internal/testenv"
)

// tally counts hits and, when the test ends, logs their share and holds it to a floor.
type tally struct{ hits, rows int }

func newTally(t *testing.T, name string, floor float64) *tally {
	t.Helper()
	count := new(tally)
	t.Cleanup(func() {
		share := float64(count.hits) / float64(count.rows)
		t.Logf("%s: %d of %d, %.3f", name, count.hits, count.rows, share)
		if !t.Skipped() && (count.rows == 0 || share < floor) {
			t.Errorf("%s is below %.3f", name, floor)
		}
	})
	return count
}

func (c *tally) add(hit bool) bool {
	c.rows++
	if hit {
		c.hits++
	}
	return hit
}

// rows reads a table of testdata.
func rows(t *testing.T, name string) (table [][]string) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	testenv.Check(t, err)
	for line := range strings.Lines(string(data)) {
		if !strings.HasPrefix(line, "#") {
			table = append(table, strings.Split(strings.TrimSpace(line), "\t"))
		}
	}
	return table
}

func inFirstThree(categories []classify.Category, id string) bool {
	return slices.ContainsFunc(categories[:min(3, len(categories))], func(c classify.Category) bool { return c.ID == id })
}

func TestHeldOutTopicPassages(t *testing.T) {
	model := load(t)
	for file, floor := range map[string]float64{"passages-topics.tsv": 0.95, "passages-oblique.tsv": 0.7} {
		found := newTally(t, file+": IAB v3 category in the first three", floor)
		for _, row := range rows(t, file) {
			found.add(inFirstThree(text(t, model, row[1]).V3, row[0]))
		}
		if want := len(taxonomy.IABv3().Nodes()); found.rows != want {
			t.Errorf("%s has %d passages, want %d", file, found.rows, want)
		}
	}
}

func TestHeldOutFilteringPassages(t *testing.T) {
	model := load(t)
	found := newTally(t, "filtering category in the first three", 0.98)
	for _, row := range rows(t, "passages-filtering.tsv") {
		if got := text(t, model, row[1]).Filtering; !found.add(inFirstThree(got, row[0])) {
			t.Logf("%s: got %v", row[0], got)
		}
	}
}

// No output may be out of reach. The text is what the model was trained on, so this measures nothing else.
func TestEveryCategoryCanBeReturned(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(testenv.Root(t), "train", "catalog", "topics", "*.txt"))
	testenv.Check(t, err)
	model, returned := load(t), map[taxonomy.Node]bool{}
	for _, file := range files {
		data, err := os.ReadFile(file)
		testenv.Check(t, err)
		for line := range strings.Lines(string(data)) {
			result, _ := model.Text(line, classify.Options{})
			for _, c := range slices.Concat(result.V3, result.V2) {
				returned[c.Node] = true
			}
		}
	}
	for _, node := range slices.Concat(taxonomy.IABv3().Nodes(), taxonomy.IABv2().Nodes()) {
		if !returned[node] {
			t.Errorf("%s %s was never returned", node.ID, node.Path)
		}
	}
}

func TestAdultPages(t *testing.T) {
	examples, model := testenv.Dataset[testenv.Example](t, "weborganizer", "dev"), load(t)
	caught, spared := newTally(t, "Adult first on adult rows", 0.85), newTally(t, "not first on other rows", 0.99)
	for _, row := range examples {
		if inReportHalf := crc32.ChecksumIEEE([]byte(row.Text))%2 == 1; !inReportHalf {
			continue
		}
		isFirst := text(t, model, row.Text).Filtering[0].Path == taxonomy.Adult
		if row.Labels[0] == "Adult" {
			caught.add(isFirst)
		} else {
			spared.add(!isFirst)
		}
	}
}
