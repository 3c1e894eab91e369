package e2e

import (
	"hash/crc32"
	"os"
	"slices"
	"strings"
	"testing"

	"sitelens/internal/testenv"
)

func TestLabelledPages(t *testing.T) {
	t.Parallel()
	pages, in := testenv.Pages(t), newInstall(t)
	in.web.Replay(pages)
	data, err := os.ReadFile("testdata/page-labels.tsv")
	testenv.Check(t, err)
	var labels [][]string
	var list strings.Builder
	for line := range strings.Lines(string(data)) {
		if row := strings.Split(strings.TrimSpace(line), "\t"); !strings.HasPrefix(line, "#") {
			labels = append(labels, row)
			list.WriteString(pages[slices.IndexFunc(pages, func(p testenv.SavedPage) bool { return p.File == row[0] })].URL + "\n")
		}
	}
	answers := jsonLines(t, in.try(list.String(), "categorize").stdout)

	for column, field := range []string{"categories.0.name", "filtering_categories.0.name"} {
		var right, firstLabel, unseen, unseenRight int
		for i, row := range labels {
			answer, _, _ := strings.Cut(answers[i].at(field), " > ")
			position := slices.Index(strings.Split(row[1+column], "|"), answer)
			// Errors were studied only on the pages with an even hash.
			isUnseen := int(crc32.ChecksumIEEE([]byte(row[0])) % 2)
			unseen += isUnseen
			if position >= 0 {
				right++
				unseenRight += isUnseen
			}
			if position == 0 {
				firstLabel++
			}
		}
		t.Logf("%s: %d of %d; by the first label only %d; on the half not studied %d of %d", field, right, len(labels), firstLabel, unseenRight, unseen)
		if right*100 < 75*len(labels) {
			t.Errorf("%s is right on under 75%% of the pages", field)
		}
	}
}
