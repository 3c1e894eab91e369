package report

import (
	"context"
	"fmt"
	"strings"

	"sitelens/internal/bulk"
	"sitelens/internal/catalog"
	"sitelens/internal/classify"
	"sitelens/internal/lookup"
	"sitelens/internal/scored"
	"sitelens/internal/wire"
)

// CategoryOptions adjust Categories.
type CategoryOptions struct {
	Explain, RootFallback bool
	// Further holds the taxonomies to give beside IAB's and the filtering one.
	Further catalog.Selection
}

// Categories gives a page or a text its categories.
func Categories(opts CategoryOptions) Analyser {
	columns := strings.Fields("domain language source iab_v3 iab_v3_confidence iab_v2 iab_v2_confidence filtering filtering_confidence")
	names := opts.Further.Names
	for _, name := range names {
		columns = append(columns, scored.Field(name), name+"_confidence")
	}
	return Analyser{columns, func(ctx context.Context, v *lookup.Visit) (bulk.Report, error) {
		v.Explain, v.RootFallback = opts.Explain, opts.RootFallback
		result, err := v.Categories(ctx)
		if err != nil {
			return bulk.Report{}, err
		}
		lists, err := opts.Further.Classify(ctx, v, result)
		return categoryReport(result, names, lists), err
	}}
}

func categoryReport(r lookup.Result, names []string, further [][]classify.Category) bulk.Report {
	rep := bulk.Report{
		JSON: wire.Merged{struct {
			wire.Categorization
			Source lookup.Source `json:"source"`
		}{wire.CategorizationOf(r), r.Source}, wire.TaxonomyFields(names, further)},
		Cells: []string{r.Domain, r.Language, string(r.Source)},
	}
	addCategories(&rep, "IAB v3", r.V3)
	addCategories(&rep, "IAB v2", r.V2)
	addCategories(&rep, "Filtering", r.Filtering)
	for i, list := range further {
		addCategories(&rep, names[i], list)
	}
	if r.Language != "" {
		rep.Lines = append(rep.Lines, [2]string{"Language", r.Language})
	}
	if r.Source != lookup.SourcePage {
		rep.Lines = append(rep.Lines, [2]string{"Source", string(r.Source)})
	}
	return rep
}

// addCategories adds two cells, the names and their confidences, and a line for each category.
func addCategories(r *bulk.Report, heading string, categories []classify.Category) {
	var names, confidences []string
	for _, c := range categories {
		names, confidences = append(names, c.Path), append(confidences, scored.FormatConfidence(c.Confidence))
		line := fmt.Sprintf("%.2f  %s", c.Confidence, c.Path)
		if len(c.Phrases) > 0 {
			line += "  (" + strings.Join(c.Phrases, ", ") + ")"
		}
		r.Lines, heading = append(r.Lines, [2]string{heading, line}), ""
	}
	r.Cells = append(r.Cells, strings.Join(names, "|"), strings.Join(confidences, "|"))
}
