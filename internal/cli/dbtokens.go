package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"sitelens/internal/offline"
	"sitelens/internal/store"
	"sitelens/internal/table"
)

func (a *app) dbTokensCommand() *cobra.Command {
	withStore := func(run func(ctx context.Context, db *store.DB, args []string) error) runFunc {
		return func(cmd *cobra.Command, args []string) error {
			db, err := a.store()
			if err == nil {
				err = run(cmd.Context(), db, args)
			}
			if errors.Is(err, store.ErrExists) || errors.Is(err, store.ErrNotFound) {
				return fmt.Errorf("token %q: %w", args[0], err)
			}
			return err
		}
	}
	cmd := &cobra.Command{Use: "tokens", Short: "Manage the tokens by which resolvers subscribe to block lists"}
	cmd.AddCommand(
		&cobra.Command{
			Use: "create NAME", Short: "Add a token and print it, once", Args: cobra.ExactArgs(1),
			Example: `  curl "http://127.0.0.1:8080/v1/lists/hosts?category=adult,gambling&token=$(sitelens db tokens create pihole)"`,
			RunE: withStore(func(ctx context.Context, db *store.DB, args []string) error {
				return a.printKey(offline.NewToken(ctx, db, table.OneLine(args[0])))
			}),
		},
		&cobra.Command{
			Use: "list", Short: "List the tokens' names", Args: cobra.NoArgs,
			RunE: withStore(func(ctx context.Context, db *store.DB, _ []string) error {
				tokens, err := db.ListTokens(ctx)
				var rows [][]any
				for _, t := range tokens {
					rows = append(rows, []any{t.Name, store.Day(t.CreatedAt)})
				}
				return errors.Join(err, a.printRows("NAME,CREATED", rows))
			}),
		},
		&cobra.Command{
			Use: "revoke NAME", Short: "End a token", Args: cobra.ExactArgs(1),
			RunE: withStore(func(ctx context.Context, db *store.DB, args []string) error { return db.DeleteListToken(ctx, args[0]) }),
		})
	return cmd
}
