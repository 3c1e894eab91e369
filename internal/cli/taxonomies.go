package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"sitelens/internal/catalog"
	"sitelens/internal/store"
	"sitelens/internal/table"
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

func (a *app) selectTaxonomies(names []string) (catalog.Selection, error) {
	if len(names) == 0 {
		return catalog.Selection{}, nil
	}
	taxonomies, err := a.taxonomies()
	if err != nil {
		return catalog.Selection{}, err
	}
	return taxonomies.Select(a.ctx, "", names)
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
