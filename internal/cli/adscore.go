package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"sitelens/internal/adrisk"
	"sitelens/internal/adscore"
	"sitelens/internal/audience"
	"sitelens/internal/lookup"
)

func (a *app) adScores() (*adscore.Service, error) {
	return lazy(a, func() (_ *adscore.Service, err error) {
		s := &adscore.Service{Logger: a.logger()}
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

// scoreCommand makes a command of one method of the service.
func scoreCommand[T any](a *app, name, short string, columns []string,
	score func(*adscore.Service, context.Context, *lookup.Visit) (T, lookup.Freshness, error), show func(T) report,
) *cobra.Command {
	cmd := &cobra.Command{
		Use:     name + " [URL...]",
		Short:   short,
		Example: fmt.Sprintf("  sitelens %s example.com/page\n  sitelens %[1]s --input placements.csv --output %[1]s.csv", name),
	}
	return a.analysisCommand(cmd, analysis{prepare: func() (analyser, error) {
		scores, err := a.adScores()
		return analyser{columns: columns, run: func(ctx context.Context, v *lookup.Visit) (report, error) {
			result, _, err := score(scores, ctx, v)
			return show(result), err
		}}, err
	}})
}

func (a *app) audienceCommand() *cobra.Command {
	columns := strings.Fields(`audience_type age_bracket gender_skew income_level education_level life_stage household_composition
		employment_status home_ownership urbanicity company_size_employees seniority job_function industry
		interests_tier1 interests_tier2 purchase_intent content_type reading_level price_signals personas`)
	return scoreCommand(a, "audience", "Estimate who reads pages, without cookies", columns, (*adscore.Service).Audience, func(r audience.Result) report {
		rep, codes := report{json: r}, map[string][]string{}
		for _, f := range r.Evidence {
			codes[f.Field] = append(codes[f.Field], f.Code)
			rep.lines = append(rep.lines, [2]string{f.Field, f.Label + "  (" + f.Reason + ")"})
		}
		for _, p := range r.Personas {
			codes["personas"] = append(codes["personas"], p.Persona)
			rep.lines = append(rep.lines, [2]string{"personas", p.Persona})
		}
		if rep.lines == nil {
			rep.lines = [][2]string{{"audience", "no evidence"}}
		}
		for _, column := range columns {
			rep.cells = append(rep.cells, strings.Join(codes[column], "|"))
		}
		return rep
	})
}

func (a *app) mfaCommand() *cobra.Command {
	columns := strings.Fields("mfa_score mfa_risk monetization_observed ad_to_content_ratio content_word_count ad_technologies traits evidence")
	return scoreCommand(a, "mfa", "Score the risk that pages are made for advertising", columns, (*adscore.Service).MFA, func(r adrisk.MFA) report {
		rep := report{json: r, lines: [][2]string{{"score", fmt.Sprintf("%d  %s", r.Score, r.Risk)}}}
		if !r.Signals.Monetized {
			rep.lines = append(rep.lines, [2]string{"ads", "none seen"})
		} else if len(r.Technologies) > 0 {
			rep.lines = append(rep.lines, [2]string{"ads", strings.Join(r.Technologies, ", ")})
		}
		var present, evidence []string
		for _, t := range r.Traits {
			if t.Present {
				present, evidence = append(present, t.Name), append(evidence, t.Evidence...)
			}
			rep.lines = append(rep.lines, scoredLines(t.Name, t.Score, t.Max, t.Evidence)...)
		}
		rep.cells = []string{
			strconv.Itoa(r.Score), r.Risk, strconv.FormatBool(r.Signals.Monetized), fmt.Sprint(r.Signals.AdShare), strconv.Itoa(r.Signals.Words),
			strings.Join(r.Technologies, "|"), strings.Join(present, "|"), strings.Join(evidence, "|"),
		}
		return rep
	})
}

func (a *app) coppaCommand() *cobra.Command {
	names := strings.Fields("child_directed_content personal_data_collection tracking_identifiers privacy_controls_absent content_appropriateness")
	columns := slices.Concat([]string{"coppa_risk_score", "risk_level", "is_child_directed", "confidence"}, names, []string{"signals"})
	return scoreCommand(a, "coppa", "Score the risk that pages break children's privacy rules", columns, (*adscore.Service).COPPA, func(r adrisk.COPPA) report {
		directed, confidence := strconv.FormatBool(r.Classification.ChildDirected), fmt.Sprint(r.Classification.Confidence)
		rep := report{
			json: r, cells: []string{strconv.Itoa(r.Score), r.Level, directed, confidence},
			lines: [][2]string{{"score", fmt.Sprintf("%d  %s", r.Score, r.Level)}, {"is_child_directed", directed + "  (confidence " + confidence + ")"}},
		}
		var signals []string
		for i, part := range []adrisk.Part{r.Parts.ChildDirected, r.Parts.Collection, r.Parts.Tracking, r.Parts.ControlsAbsent, r.Parts.Appropriateness} {
			rep.cells, signals = append(rep.cells, strconv.Itoa(part.Score)), append(signals, part.Signals...)
			rep.lines = append(rep.lines, scoredLines(names[i], part.Score, part.Max, part.Signals)...)
		}
		rep.cells = append(rep.cells, strings.Join(signals, "|"))
		return rep
	})
}

func scoredLines(name string, score, most int, evidence []string) [][2]string {
	lines := [][2]string{{name, fmt.Sprintf("%d of %d", score, most)}}
	for _, item := range evidence {
		lines = append(lines, [2]string{name, item})
	}
	return lines
}
