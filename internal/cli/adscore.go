package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"sitelens/internal/adscore"
	"sitelens/internal/report"
)

func (a *app) adScores() (*adscore.Service, error) {
	return lazy(a, func() (_ *adscore.Service, err error) {
		s := adscore.New(a.logger())
		if s.Model, err = a.languageModel(); err != nil {
			return nil, err
		}
		if s.Fetcher, err = a.fetcher(); err != nil {
			return nil, err
		}
		s.List, err = sourceHandle(a, adscore.Source())
		return s, err
	})
}

func (a *app) adScoreRoutes(s *site) error {
	scores, err := a.adScores()
	if err == nil {
		s.form.AddAdScores(scores)
	}
	return err
}

func (a *app) audienceCommand() *cobra.Command {
	return a.scoreCommand("audience", "Estimate who reads pages, without cookies", report.Audience)
}

func (a *app) mfaCommand() *cobra.Command {
	return a.scoreCommand("mfa", "Score the risk that pages are made for advertising", report.MFA)
}

func (a *app) coppaCommand() *cobra.Command {
	return a.scoreCommand("coppa", "Score the risk that pages break children's privacy rules", report.COPPA)
}

func (a *app) scoreCommand(name, short string, analyser func(*adscore.Service) report.Analyser) *cobra.Command {
	cmd := &cobra.Command{
		Use:     name + " [URL...]",
		Short:   short,
		Example: fmt.Sprintf("  sitelens %s example.com/page\n  sitelens %[1]s --input placements.csv --output %[1]s.csv", name),
	}
	return a.analysisCommand(cmd, analysis{prepare: func() (report.Analyser, error) {
		scores, err := a.adScores()
		return analyser(scores), err
	}})
}
