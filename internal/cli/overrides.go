package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"sitelens/internal/lookup"
	"sitelens/internal/override"
	"sitelens/internal/sources"
	"sitelens/internal/store"
	"sitelens/internal/table"
	"sitelens/internal/ut1"
)

// layerSettings is for the commands whose results are kept, and so must not
// hold what overrides and the offline database say at the moment.
type layerSettings struct{ modelOnly bool }

func (a *app) overrides() (*override.Service, error) {
	return lazy(a, func() (*override.Service, error) {
		db, err := a.store()
		return override.New(db), err
	})
}

func (a *app) overrideLayer() (lookup.Layer, error) {
	if !a.hasStore() || settings[layerSettings](a).modelOnly {
		return nil, nil
	}
	return func(ctx context.Context, v *lookup.Visit, next func() (lookup.Result, error)) (lookup.Result, error) {
		if v.Target.URL == nil {
			return next() // a text need not wait for the database to open
		}
		s, err := a.overrides()
		if err != nil {
			return lookup.Result{}, err
		}
		return s.Layer(ctx, v, next)
	}, nil
}

func (a *app) ut1Layer() (lookup.Layer, error) {
	lists, err := sourceHandle(a, ut1.Source())
	return ut1.Layer(func(ctx context.Context) (*ut1.Lists, error) {
		current, err := lists.Get(ctx)
		if errors.Is(err, sources.ErrMissing) {
			return nil, nil
		}
		return current.Value, err
	}), err
}

func (a *app) overrideRoutes(s *site) error {
	overrides, err := a.overrides()
	if err == nil {
		s.v1.AddOverrides(overrides)
	}
	return err
}

// withOwner gives a command an --account flag, and runs it for that account's
// id, or for "" (the whole install) without the flag.
func (a *app) withOwner(cmd *cobra.Command, run func(ctx context.Context, owner string, args []string) error) *cobra.Command {
	name := cmd.Flags().String("account", "", "`name` of the one account that it is for (default: the whole install)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *name == "" {
			return run(cmd.Context(), "", args)
		}
		accounts, err := a.accounts()
		if err != nil {
			return err
		}
		owner, err := accounts.Find(cmd.Context(), *name)
		if err != nil {
			return err
		}
		return run(cmd.Context(), owner.ID, args)
	}
	return cmd
}

func (a *app) overridesCommand() *cobra.Command {
	sub := func(cmd *cobra.Command, run func(ctx context.Context, s *override.Service, owner string, args []string) error) *cobra.Command {
		return a.withOwner(cmd, func(ctx context.Context, owner string, args []string) error {
			s, err := a.overrides()
			if err != nil {
				return err
			}
			return run(ctx, s, owner, args)
		})
	}
	var draft override.Draft
	set := sub(&cobra.Command{
		Use: "set PATTERN", Aliases: []string{"add"}, Short: "Set the categories of a domain, host or path", Args: cobra.ExactArgs(1),
		Example: `  sitelens overrides set clinic.example --filtering Health
  sitelens overrides set paper.example/food/ --iab "Food & Drink" --filtering Food --account acme`,
	}, func(ctx context.Context, s *override.Service, owner string, args []string) error {
		draft.Pattern = args[0]
		rule, err := s.Put(ctx, owner, draft)
		if err == nil {
			_, err = fmt.Fprintf(a.stdout, "Set the %s %s\n", rule.Scope, rule.Pattern)
		}
		return err
	})
	set.Flags().StringArrayVar(&draft.IAB, "iab", nil, "IAB v3 `category`, by id, path or name; can be repeated")
	set.Flags().StringArrayVar(&draft.Filtering, "filtering", nil, "web-filtering `category`; can be repeated")
	set.Flags().StringVar(&draft.Note, "note", "", "`text` that says why")
	remove := sub(&cobra.Command{Use: "remove PATTERN", Short: "Remove an override", Args: cobra.ExactArgs(1)},
		func(ctx context.Context, s *override.Service, owner string, args []string) error {
			err := s.DeleteAt(ctx, owner, args[0], draft.Scope)
			if errors.Is(err, store.ErrNotFound) {
				return fmt.Errorf("there is no override for %s: see `sitelens overrides list`", table.OneLine(args[0]))
			}
			return err
		})
	for _, cmd := range []*cobra.Command{set, remove} {
		cmd.Flags().StringVar(&draft.Scope, "scope", "", "`domain` (with its subdomains), host or path (default: path if the pattern has one, else domain)")
	}
	cmd := &cobra.Command{Use: "overrides", Short: "Correct the categories of domains, hosts and paths"}
	cmd.AddCommand(set, remove,
		sub(&cobra.Command{Use: "list", Short: "Print the overrides as CSV, which import reads", Args: cobra.NoArgs}, a.listOverrides),
		sub(&cobra.Command{Use: "import FILE", Short: "Set all overrides of a file, or none if a line is bad", Args: cobra.ExactArgs(1)}, a.importOverrides))
	return cmd
}

func (a *app) listOverrides(ctx context.Context, s *override.Service, owner string, _ []string) error {
	set, err := s.Rules(ctx, owner)
	if err != nil {
		return err
	}
	return set.WriteCSV(a.stdout)
}

func (a *app) importOverrides(ctx context.Context, s *override.Service, owner string, args []string) error {
	file, err := a.open(args[0])
	if err != nil {
		return err
	}
	defer file.Close()
	count, err := s.Import(ctx, owner, file)
	if err == nil {
		_, err = fmt.Fprintf(a.stdout, "Imported %d overrides\n", count)
	}
	return err
}
