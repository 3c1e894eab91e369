package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"sitelens/internal/classify"
	"sitelens/internal/evaluation"
	"sitelens/internal/lookup"
	"sitelens/internal/table"
	"sitelens/internal/taxonomy"
	"sitelens/internal/urllist"
)

// evalListed is how many labels and confusions the table shows; JSON has them all.
const evalListed = 20

// evalTaxonomy is a tree, and where a result holds its categories.
type evalTaxonomy struct {
	tree   func() *taxonomy.Tree
	answer func(lookup.Result) []classify.Category
}

func (a *app) evalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval FILE",
		Short: "Measure the categories against your own labels",
		Long: `FILE is CSV or JSON Lines with a "label" column and a "text" or a "url" column; - is standard input.
A label is an id, a path or a category's name. Several right answers are joined by "|".`,
		Example: "  sitelens eval labelled.csv\n  sitelens eval --taxonomy filtering --format json sites.jsonl",
		Args:    cobra.ExactArgs(1),
	}
	name := cmd.Flags().String("taxonomy", "iab", "what the labels are from: iab, iab-v2 or filtering")
	format := cmd.Flags().StringP("format", "f", formatTable, "table or json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		chosen, known := map[string]evalTaxonomy{
			"iab":       {taxonomy.IABv3, func(r lookup.Result) []classify.Category { return r.V3 }},
			"iab-v2":    {taxonomy.IABv2, func(r lookup.Result) []classify.Category { return r.V2 }},
			"filtering": {taxonomy.Filtering, func(r lookup.Result) []classify.Category { return r.Filtering }},
		}[*name]
		if !known || (*format != formatTable && *format != "json") {
			return usageError("--taxonomy must be iab, iab-v2 or filtering, and --format table or json")
		}
		report, err := a.evaluate(cmd.Context(), args[0], chosen)
		if err != nil {
			return err
		}
		if *format == formatTable {
			return writeEvaluation(a.stdout, report)
		}
		encoder := json.NewEncoder(a.stdout)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(report)
	}
	return cmd
}

func (a *app) evaluate(ctx context.Context, path string, chosen evalTaxonomy) (evaluation.Report, error) {
	file, err := a.open(path)
	if err != nil {
		return evaluation.Report{}, err
	}
	defer file.Close()
	lookups, err := a.lookups()
	if err != nil {
		return evaluation.Report{}, err
	}
	worker := analyser{run: func(ctx context.Context, v *lookup.Visit) (report, error) {
		result, err := v.Categories(ctx)
		return report{json: chosen.answer(result)}, err
	}}
	var tally evaluation.Tally
	bar := a.progress("Measuring", 0)
	defer bar.stop()
	err = runInOrder(ctx, labelledItems(file, chosen.tree()), defaultConcurrency,
		func(ctx context.Context, it item) outcome { return worker.answer(ctx, lookups, it) },
		func(o outcome, _ bool) error {
			bar.add(1)
			if o.failure != nil {
				tally.Fail(o.failure.Reason)
				return nil
			}
			labels, err := evaluation.ParseLabels(chosen.tree(), o.label)
			answer, _ := o.json.([]classify.Category)
			tally.Add(labels, answer)
			return err
		})
	result := tally.Report()
	if err == nil && result.Answered == 0 {
		err = fmt.Errorf("no row was answered (failures: %v)", result.Failed)
	}
	if err != nil {
		return result, fmt.Errorf("%s: %w", path, err)
	}
	return result, nil
}

// labelledItems yields items whose label is the row's label cell. A bad row ends the
// measurement, since leaving rows out would skew it unseen.
func labelledItems(file io.Reader, tree *taxonomy.Tree) iter.Seq2[item, error] {
	return func(yield func(item, error) bool) {
		for row, err := range table.Read(file,
			table.Column{Names: []string{"label", "labels", "category", "categories", "expected"}, NeedsHeader: true},
			table.Column{Names: []string{"text", "content", "body"}, Optional: true},
			table.Column{Names: urllist.Column("").Names, Optional: true},
		) {
			var next item
			if err == nil {
				if next, err = labelledItem(tree, row.Values[0], row.Values[1], row.Values[2]); err != nil {
					err = &table.RowError{Line: row.Line, Err: err}
				}
			}
			if !yield(next, err) || err != nil {
				return
			}
		}
	}
}

func labelledItem(tree *taxonomy.Tree, labels, text, url string) (item, error) {
	if _, err := evaluation.ParseLabels(tree, labels); err != nil {
		return item{}, err
	}
	switch {
	case text != "":
		return item{label: labels, request: lookup.Request{Text: text}}, nil
	case url != "":
		return item{label: labels, request: lookup.Request{URL: url}}, nil
	}
	return item{}, errors.New(`the row has neither a "text" nor a "url"`)
}

func writeEvaluation(out io.Writer, r evaluation.Report) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "Rows answered\t%d\n", r.Answered)
	for _, reason := range slices.Sorted(maps.Keys(r.Failed)) {
		fmt.Fprintf(w, "Left out: %s\t%d\n", reason, r.Failed[reason])
	}
	fmt.Fprintf(w, "First answer right\t%.3f\nRight in the first three\t%.3f\nTier 1 right\t%.3f\nCalibration error\t%.3f\n",
		r.Accuracy, r.FirstThree, r.TierOne, r.CalibrationError)
	fmt.Fprint(w, "\nRows\tRight\tLabel\n")
	for _, label := range r.Labels[:min(len(r.Labels), evalListed)] {
		fmt.Fprintf(w, "%d\t%d\t%s\n", label.Rows, label.Right, label.Name)
	}
	if len(r.Confusions) > 0 {
		fmt.Fprint(w, "\nRows\tLabel\tWrong answer\n")
	}
	for _, c := range r.Confusions[:min(len(r.Confusions), evalListed)] {
		fmt.Fprintf(w, "%d\t%s\t%s\n", c.Rows, c.Label, c.Answer)
	}
	return w.Flush()
}
