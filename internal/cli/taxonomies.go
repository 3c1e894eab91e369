package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"sitelens/internal/catalog"
	"sitelens/internal/lookup"
	"sitelens/internal/store"
	"sitelens/internal/table"
	"sitelens/internal/wire"
)

func (a *app) taxonomies() (*catalog.Service, error) {
	return lazy(a, func() (*catalog.Service, error) {
		s, err := a.sources()
		if err != nil {
			return nil, err
		}
		model, err := a.model()
		if err != nil {
			return nil, err
		}
		return catalog.New(catalog.Config{Model: model, Sources: s.Manager, Store: a.existingStore})
	})
}

func (a *app) taxonomyRoutes(s *site) error {
	taxonomies, err := a.taxonomies()
	if err == nil {
		s.form.AddTaxonomies(taxonomies)
		s.v1.AddTaxonomies(taxonomies)
	}
	return err
}

// furtherTaxonomies is what --taxonomies adds to a categorization.
type furtherTaxonomies struct{ catalog.Selection }

func (a *app) furtherTaxonomies(names []string) (f furtherTaxonomies, _ error) {
	if len(names) == 0 {
		return f, nil
	}
	taxonomies, err := a.taxonomies()
	if err == nil {
		f.Selection, err = taxonomies.Select(a.ctx, "", names)
	}
	return f, err
}

func (f furtherTaxonomies) columns() (columns []string) {
	for _, name := range f.Names {
		columns = append(columns, name+"_taxonomy", name+"_confidence")
	}
	return columns
}

func (f furtherTaxonomies) addTo(ctx context.Context, rep report, v *lookup.Visit, r lookup.Result) (report, error) {
	lists, err := f.Classify(ctx, v, r)
	if len(lists) > 0 {
		rep.json = wire.Merged{rep.json, wire.TaxonomyFields(f.Names, lists)}
	}
	for i, list := range lists {
		rep.addCategories(f.Names[i], list)
	}
	return rep, err
}

func (a *app) taxonomiesCommand() *cobra.Command {
	sub := func(cmd *cobra.Command, run func(ctx context.Context, s *catalog.Service, owner string, args []string) error) *cobra.Command {
		return a.withOwner(cmd, func(ctx context.Context, owner string, args []string) error {
			s, err := a.taxonomies()
			if err != nil {
				return err
			}
			return run(ctx, s, owner, args)
		})
	}
	cmd := &cobra.Command{Use: "taxonomies", Short: "List the optional taxonomies, and add your own"}
	cmd.AddCommand(
		sub(&cobra.Command{Use: "list", Short: "List the names that --taxonomies takes", Args: cobra.NoArgs}, a.listTaxonomies),
		sub(&cobra.Command{Use: "show NAME", Short: "Print a taxonomy's ids and paths as CSV", Args: cobra.ExactArgs(1)}, a.showTaxonomy),
		sub(&cobra.Command{
			Use: "add NAME FILE", Aliases: []string{"import"}, Args: cobra.ExactArgs(2),
			Short:   "Add or replace a taxonomy, from a table of paths with optional descriptions and examples",
			Example: "  sitelens taxonomies add desks desks.csv\n  sitelens categorize --taxonomies desks --text \"My parcel never came\"",
		}, a.addTaxonomy),
		sub(&cobra.Command{Use: "remove NAME", Short: "Remove a taxonomy that was added", Args: cobra.ExactArgs(1)},
			func(ctx context.Context, s *catalog.Service, owner string, args []string) error {
				err := s.Delete(ctx, owner, args[0])
				if errors.Is(err, store.ErrNotFound) {
					return fmt.Errorf("there is no custom taxonomy %q", args[0])
				}
				return err
			}))
	return cmd
}

func (a *app) listTaxonomies(ctx context.Context, s *catalog.Service, owner string, _ []string) error {
	entries, err := s.List(ctx, owner)
	if err != nil {
		return err
	}
	var rows [][]any
	for _, e := range entries {
		row := []any{e.Name, e.Categories, e.Title}
		if !e.Installed {
			row[1] = "not installed"
		}
		rows = append(rows, row)
	}
	return a.printRows("NAME,CATEGORIES,TITLE", rows)
}

func (a *app) showTaxonomy(ctx context.Context, s *catalog.Service, owner string, args []string) error {
	tree, err := s.Tree(ctx, owner, strings.ToLower(args[0]))
	if err != nil {
		return err
	}
	out := table.NewWriter(a.stdout)
	_ = out.Write("id", "path") // Flush reports the first error
	for _, node := range tree.Nodes() {
		_ = out.Write(node.ID, node.Path)
	}
	return out.Flush()
}

func (a *app) addTaxonomy(ctx context.Context, s *catalog.Service, owner string, args []string) error {
	file, err := a.open(args[1])
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := a.store(); err != nil { // creates it
		return err
	}
	entry, err := s.Put(ctx, owner, args[0], file)
	if err == nil {
		_, err = fmt.Fprintf(a.stdout, "Added %s, with %d categories\n", entry.Name, entry.Categories)
	}
	return err
}
