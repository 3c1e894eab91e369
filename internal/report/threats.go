package report

import (
	"context"
	"strings"

	"sitelens/internal/bulk"
	"sitelens/internal/lookup"
	"sitelens/internal/safety"
)

// Threats checks a URL for phishing, malware and scams.
func Threats(checker *safety.Checker) Analyser {
	return Analyser{[]string{"domain", "verdict", "findings", "malware"}, func(ctx context.Context, v *lookup.Visit) (bulk.Report, error) {
		found, err := checker.Check(ctx, v)
		if err == nil {
			found, err = found.Answer()
		}
		return threatReport(v.Domain(), found), err
	}}
}

func threatReport(domain string, found safety.Report) bulk.Report {
	var kinds []string
	for _, f := range found.Findings {
		kinds = append(kinds, string(f.Kind))
	}
	return bulk.Report{
		JSON: struct {
			Domain  string `json:"domain"`
			Malware string `json:"malware"`
			safety.Report
		}{domain, found.Text, found},
		Cells: []string{domain, string(found.Verdict), strings.Join(kinds, "|"), found.Text},
		Lines: [][2]string{{"Verdict", string(found.Verdict)}, {"Details", found.Text}},
	}
}
