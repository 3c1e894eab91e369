package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sitelens/internal/bulk"
	"sitelens/internal/classify"
	"sitelens/internal/evaluation"
	"sitelens/internal/lookup"
	"sitelens/internal/taxonomy"
)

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
	format := cmd.Flags().StringP("format", "f", bulk.Table, "table or json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		chosen, known := map[string]evalTaxonomy{
			"iab":       {taxonomy.IABv3, func(r lookup.Result) []classify.Category { return r.V3 }},
			"iab-v2":    {taxonomy.IABv2, func(r lookup.Result) []classify.Category { return r.V2 }},
			"filtering": {taxonomy.Filtering, func(r lookup.Result) []classify.Category { return r.Filtering }},
		}[*name]
		if !known || (*format != bulk.Table && *format != "json") {
			return usageError("--taxonomy must be iab, iab-v2 or filtering, and --format table or json")
		}
		measured, err := a.evaluate(cmd.Context(), args[0], chosen)
		if err != nil {
			return err
		}
		if *format == bulk.Table {
			return measured.WriteTable(a.stdout)
		}
		encoder := json.NewEncoder(a.stdout)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(measured)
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
	type answered struct {
		evaluation.Example
		lookup.Result
		failure *lookup.Failure
	}
	var tally evaluation.Tally
	bar := a.progress("Measuring", 0)
	defer bar.stop()
	err = bulk.InOrder(ctx, evaluation.Read(file, chosen.tree()), defaultConcurrency,
		func(ctx context.Context, e evaluation.Example) (answered, error) {
			result, err := lookups.Categorize(ctx, lookup.Request{URL: e.URL, Text: e.Text})
			if failure, ok := errors.AsType[*lookup.Failure](err); ok {
				return answered{failure: failure}, nil
			}
			return answered{Example: e, Result: result}, err
		},
		func(row answered, _ bool) error {
			bar.add(1)
			if row.failure != nil {
				tally.Fail(bulk.Reason(row.failure))
			} else {
				tally.Add(row.Labels, chosen.answer(row.Result))
			}
			return nil
		})
	result := tally.Report()
	switch {
	case err != nil:
		return result, fmt.Errorf("%s: %w", path, err)
	case result.Answered+len(result.Failed) == 0:
		return result, fmt.Errorf("%s has no rows", path)
	case result.Answered == 0:
		return result, fmt.Errorf("%s: every row failed: %s", path, strings.Join(slices.Sorted(maps.Keys(result.Failed)), ", "))
	}
	return result, nil
}
