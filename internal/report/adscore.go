package report

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sitelens/internal/adrisk"
	"sitelens/internal/adscore"
	"sitelens/internal/audience"
	"sitelens/internal/bulk"
	"sitelens/internal/lookup"
)

func ofScore[T any](columns []string, score func(context.Context, *lookup.Visit) (T, lookup.Freshness, error), show func(T) bulk.Report) Analyser {
	return Analyser{columns, func(ctx context.Context, v *lookup.Visit) (bulk.Report, error) {
		result, _, err := score(ctx, v)
		return show(result), err
	}}
}

// Audience estimates who reads a page.
func Audience(scores *adscore.Service) Analyser {
	columns := strings.Fields(`audience_type age_bracket gender_skew income_level education_level life_stage household_composition
		employment_status home_ownership urbanicity company_size_employees seniority job_function industry
		interests_tier1 interests_tier2 purchase_intent content_type reading_level price_signals personas`)
	return ofScore(columns, scores.Audience, func(r audience.Result) bulk.Report {
		rep, codes := bulk.Report{JSON: r}, map[string][]string{}
		for _, f := range r.Evidence {
			codes[f.Field] = append(codes[f.Field], f.Code)
			rep.Lines = append(rep.Lines, [2]string{f.Field, f.Label + "  (" + f.Reason + ")"})
		}
		for _, p := range r.Personas {
			codes["personas"] = append(codes["personas"], p.Persona)
			rep.Lines = append(rep.Lines, [2]string{"personas", p.Persona})
		}
		if rep.Lines == nil {
			rep.Lines = [][2]string{{"audience", "no evidence"}}
		}
		for _, column := range columns {
			rep.Cells = append(rep.Cells, strings.Join(codes[column], "|"))
		}
		return rep
	})
}

// MFA scores the risk that a page is made for advertising.
func MFA(scores *adscore.Service) Analyser {
	columns := strings.Fields("mfa_score mfa_risk monetization_observed ad_to_content_ratio content_word_count ad_technologies traits evidence")
	return ofScore(columns, scores.MFA, func(r adrisk.MFA) bulk.Report {
		rep := bulk.Report{JSON: r, Lines: [][2]string{{"score", fmt.Sprintf("%d  %s", r.Score, r.Risk)}}}
		if !r.Signals.Monetized {
			rep.Lines = append(rep.Lines, [2]string{"ads", "none seen"})
		} else if len(r.Technologies) > 0 {
			rep.Lines = append(rep.Lines, [2]string{"ads", strings.Join(r.Technologies, ", ")})
		}
		var present, evidence []string
		for _, t := range r.Traits {
			if t.Present {
				present, evidence = append(present, t.Name), append(evidence, t.Evidence...)
			}
			rep.Lines = append(rep.Lines, scoredLines(t.Name, t.Score, t.Max, t.Evidence)...)
		}
		rep.Cells = []string{
			strconv.Itoa(r.Score), r.Risk, strconv.FormatBool(r.Signals.Monetized), fmt.Sprint(r.Signals.AdShare), strconv.Itoa(r.Signals.Words),
			strings.Join(r.Technologies, "|"), strings.Join(present, "|"), strings.Join(evidence, "|"),
		}
		return rep
	})
}

// COPPA scores the risk that a page breaks children's privacy rules.
func COPPA(scores *adscore.Service) Analyser {
	names := strings.Fields("child_directed_content personal_data_collection tracking_identifiers privacy_controls_absent content_appropriateness")
	columns := slices.Concat([]string{"coppa_risk_score", "risk_level", "is_child_directed", "confidence"}, names, []string{"signals"})
	return ofScore(columns, scores.COPPA, func(r adrisk.COPPA) bulk.Report {
		directed, confidence := strconv.FormatBool(r.Classification.ChildDirected), fmt.Sprint(r.Classification.Confidence)
		rep := bulk.Report{
			JSON: r, Cells: []string{strconv.Itoa(r.Score), r.Level, directed, confidence},
			Lines: [][2]string{{"score", fmt.Sprintf("%d  %s", r.Score, r.Level)}, {"is_child_directed", directed + "  (confidence " + confidence + ")"}},
		}
		var signals []string
		for i, part := range []adrisk.Part{r.Parts.ChildDirected, r.Parts.Collection, r.Parts.Tracking, r.Parts.ControlsAbsent, r.Parts.Appropriateness} {
			rep.Cells, signals = append(rep.Cells, strconv.Itoa(part.Score)), append(signals, part.Signals...)
			rep.Lines = append(rep.Lines, scoredLines(names[i], part.Score, part.Max, part.Signals)...)
		}
		rep.Cells = append(rep.Cells, strings.Join(signals, "|"))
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
