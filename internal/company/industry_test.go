package company_test

import (
	"hash/crc32"
	"strings"
	"testing"

	"sitelens/internal/company"
	"sitelens/internal/encoder"
	"sitelens/internal/testenv"
)

// The weights were chosen on the rows with an even checksum, so the others give the figure to report.
func TestIndustryAccuracy(t *testing.T) {
	enc, err := encoder.Load()
	testenv.Check(t, err)
	industries := company.NewIndustries(enc)
	var rows, answered, right [2]float64
	for _, row := range testenv.Dataset[testenv.Example](t, "company-industries", "dev") {
		half, got := crc32.ChecksumIEEE([]byte(row.Text))%2, industries.Estimate(company.Description{Summary: row.Text})
		rows[half]++
		if got != "" {
			answered[half]++
		}
		if strings.EqualFold(got, row.Labels[0]) {
			right[half]++
		}
	}
	for half, name := range []string{"tuning", "held out"} {
		t.Logf("%s: %.0f rows, %.3f answered, accuracy %.3f", name, rows[half], answered[half]/rows[half], right[half]/rows[half])
	}
	if right[1]/rows[1] < 0.40 {
		t.Error("the accuracy has fallen")
	}
}
