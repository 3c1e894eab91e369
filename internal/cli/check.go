package cli

import (
	"github.com/spf13/cobra"

	"sitelens/internal/lookup"
	"sitelens/internal/report"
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
	return a.analysisCommand(cmd, analysis{prepare: func() (report.Analyser, error) {
		checker, err := a.checker()
		return report.Threats(checker), err
	}})
}
