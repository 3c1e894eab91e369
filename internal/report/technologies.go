package report

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"sitelens/internal/bulk"
	"sitelens/internal/lookup"
	"sitelens/internal/techstack"
)

// Technologies names what a site is built and hosted with.
func Technologies(stack *techstack.Service) Analyser {
	return Analyser{[]string{"domain", "technologies", "versions", "confidences"}, func(ctx context.Context, v *lookup.Visit) (bulk.Report, error) {
		found, _, err := stack.Lookup(ctx, v)
		return technologyReport(v.Domain(), found), err
	}}
}

func technologyReport(domain string, found techstack.Report) bulk.Report {
	rep := bulk.Report{JSON: struct {
		Domain string `json:"domain"`
		techstack.Report
	}{domain, found}}
	var names, versions, confidences []string
	for _, t := range found.Technologies {
		kind, version := "", ""
		if len(t.Categories) > 0 {
			kind = t.Categories[0].Name
		}
		if t.Version != nil {
			version = *t.Version
		}
		names, versions, confidences = append(names, t.Name), append(versions, version), append(confidences, strconv.Itoa(t.Confidence))
		rep.Lines = append(rep.Lines, [2]string{kind, fmt.Sprintf("%3d  %s  (%s)", t.Confidence, strings.TrimSpace(t.Name+" "+version), t.Evidence)})
	}
	if names == nil {
		rep.Lines = [][2]string{{"Technologies", "none found"}}
	}
	rep.Cells = []string{domain, strings.Join(names, "|"), strings.Join(versions, "|"), strings.Join(confidences, "|")}
	return rep
}
