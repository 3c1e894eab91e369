package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"sitelens/internal/classify"
	"sitelens/internal/lookup"
	"sitelens/internal/scored"
	"sitelens/internal/wire"
)

func (a *app) categorizeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "categorize [URL...]",
		Short: "Give pages or texts their IAB and web-filtering categories",
		Example: `  sitelens categorize example.com https://example.org/some/page
  sitelens categorize --text "How to proof sourdough overnight"
  sitelens categorize --html saved.html --explain
  sitelens categorize --input sites.csv --output results.csv --resume`,
	}
	explain := cmd.Flags().Bool("explain", false, "show the phrases behind each category")
	fallback := cmd.Flags().Bool("root-fallback", false, "use the root domain when a subdomain has too little to read")
	names := cmd.Flags().StringSlice("taxonomies", nil, "further taxonomies, by `name`: iptc, google, shopify, marketplace or your own")
	return a.analysisCommand(cmd, analysis{takesText: true, prepare: func() (analyser, error) {
		further, err := a.furtherTaxonomies(*names)
		return analyser{
			columns: append([]string{"domain", "language", "source", "iab_v3", "iab_v3_confidence", "iab_v2", "iab_v2_confidence", "filtering", "filtering_confidence"}, further.columns()...),
			run: func(ctx context.Context, v *lookup.Visit) (report, error) {
				v.Explain, v.RootFallback = *explain, *fallback
				result, err := v.Categories(ctx)
				if err != nil {
					return report{}, err
				}
				return further.addTo(ctx, categoryReport(result), v, result)
			},
		}, err
	}})
}

func categoryReport(r lookup.Result) report {
	rep := report{
		json: struct {
			wire.Categorization
			Source lookup.Source `json:"source"`
		}{wire.CategorizationOf(r), r.Source},
		cells: []string{r.Domain, r.Language, string(r.Source)},
	}
	rep.addCategories("IAB v3", r.V3)
	rep.addCategories("IAB v2", r.V2)
	rep.addCategories("Filtering", r.Filtering)
	if r.Language != "" {
		rep.lines = append(rep.lines, [2]string{"Language", r.Language})
	}
	if r.Source != lookup.SourcePage {
		rep.lines = append(rep.lines, [2]string{"Source", string(r.Source)})
	}
	return rep
}

// addCategories adds two cells, the names and their confidences, and a line for each category.
func (r *report) addCategories(heading string, categories []classify.Category) {
	var names, confidences []string
	for _, c := range categories {
		names, confidences = append(names, c.Path), append(confidences, scored.FormatConfidence(c.Confidence))
		line := fmt.Sprintf("%.2f  %s", c.Confidence, c.Path)
		if len(c.Phrases) > 0 {
			line += "  (" + strings.Join(c.Phrases, ", ") + ")"
		}
		r.lines, heading = append(r.lines, [2]string{heading, line}), ""
	}
	r.cells = append(r.cells, strings.Join(names, "|"), strings.Join(confidences, "|"))
}
