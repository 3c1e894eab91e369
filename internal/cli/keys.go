package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"sitelens/internal/account"
	"sitelens/internal/store"
)

func (a *app) keysCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "keys", Short: "Create, rotate and revoke API keys"}
	cmd.AddCommand(a.keysRotateCommand(),
		&cobra.Command{Use: "list ACCOUNT", Short: "List an account's keys", Args: cobra.ExactArgs(1), RunE: a.withAccount(a.listKeys)},
		&cobra.Command{
			Use: "create ACCOUNT NAME", Short: "Add a key and print it, once", Args: cobra.ExactArgs(2),
			Example: "  sitelens keys create acme staging",
			RunE: a.withAccount(func(ctx context.Context, s *account.Service, owner store.Account, rest []string) error {
				_, key, err := s.CreateKey(ctx, owner.ID, rest[0])
				return a.printKey(key, err)
			}),
		},
		&cobra.Command{
			Use: "revoke ACCOUNT KEY", Short: "End the key with this id, or all with this name", Args: cobra.ExactArgs(2),
			RunE: a.withAccount(func(ctx context.Context, s *account.Service, owner store.Account, rest []string) error {
				return s.RevokeKey(ctx, owner.ID, rest[0])
			}),
		},
	)
	return cmd
}

func (a *app) keysRotateCommand() *cobra.Command {
	var grace time.Duration
	cmd := &cobra.Command{
		Use: "rotate ACCOUNT KEY", Short: "Print a new key for this name or id; the old one works for a while", Args: cobra.ExactArgs(2),
		Example: "  sitelens keys rotate acme default --grace 1h",
		RunE: a.withAccount(func(ctx context.Context, s *account.Service, owner store.Account, rest []string) error {
			_, key, err := s.RotateKey(ctx, owner.ID, rest[0], grace)
			return a.printKey(key, err)
		}),
	}
	cmd.Flags().DurationVar(&grace, "grace", account.DefaultGrace, "how long the old key goes on working, such as 90m or 168h")
	return cmd
}

// printKey puts a new key alone on standard output, for scripts to capture.
func (a *app) printKey(key string, err error) error {
	if err == nil {
		_, err = fmt.Fprintln(a.stdout, key)
	}
	return err
}

func (a *app) listKeys(ctx context.Context, s *account.Service, owner store.Account, _ []string) error {
	keys, err := s.Keys(ctx, owner.ID)
	if err != nil {
		return err
	}
	var rows [][]any
	for _, k := range keys {
		state := "active"
		switch {
		case k.Revoked:
			state = "revoked"
		case !k.Active(time.Now()):
			state = "expired"
		case !k.ExpiresAt.IsZero():
			state = "until " + k.ExpiresAt.Format(time.RFC3339)
		}
		rows = append(rows, []any{k.ID, k.Name, k.Prefix + "...", store.Day(k.CreatedAt), state})
	}
	return a.printRows("ID,NAME,KEY,CREATED,STATE", rows)
}
