package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"sitelens/internal/lookup"
	"sitelens/internal/safety"
)

func (a *app) checker() (*safety.Checker, error) {
	s, err := a.sources()
	return &safety.Checker{Lists: s.threats}, err
}

func (a *app) threatLayer() (lookup.Layer, error) {
	checker, err := a.checker()
	return checker.Layer, err
}

func (a *app) malwareRoutes(s *site) error {
	checker, err := a.checker()
	if err == nil {
		s.form.AddMalware(checker)
	}
	return err
}

func (a *app) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [URL...]",
		Short: "Check URLs for phishing, malware and scams",
		Long: `Check URLs for phishing, malware and scams.

It searches the threat lists for each URL and its redirects, and reads the page
for what no list has yet. Run "sitelens data pull phishing" first: without a
list, no URL is called clean.`,
		Example: "  sitelens check https://example.com/login\n  sitelens check --input urls.csv --output verdicts.csv",
	}
	return a.analysisCommand(cmd, analysis{prepare: func() (analyser, error) {
		checker, err := a.checker()
		return analyser{
			columns: []string{"domain", "verdict", "findings", "malware"},
			run: func(ctx context.Context, v *lookup.Visit) (report, error) {
				found, err := checker.Check(ctx, v)
				if err == nil {
					found, err = found.Answer()
				}
				if err != nil {
					return report{}, err
				}
				return threatReport(v.Domain(), found), nil
			},
		}, err
	}})
}

func threatReport(domain string, found safety.Report) report {
	var kinds []string
	for _, f := range found.Findings {
		kinds = append(kinds, string(f.Kind))
	}
	return report{
		json: struct {
			Domain  string `json:"domain"`
			Malware string `json:"malware"`
			safety.Report
		}{domain, found.Text, found},
		cells: []string{domain, string(found.Verdict), strings.Join(kinds, "|"), found.Text},
		lines: [][2]string{{"Verdict", string(found.Verdict)}, {"Details", found.Text}},
	}
}
