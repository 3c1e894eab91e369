package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"sitelens/internal/account"
	"sitelens/internal/dashboard"
	"sitelens/internal/store"
	"sitelens/internal/user"
)

func (a *app) users() (*user.Service, error) {
	return lazy(a, func() (*user.Service, error) {
		accounts, err := a.accounts()
		if err != nil {
			return nil, err
		}
		db, err := a.store()
		return user.New(db, accounts), err
	})
}

func (a *app) usersCommand() *cobra.Command {
	var operator bool
	invite := a.linkCommand(&cobra.Command{
		Use: "invite ACCOUNT", Short: "Print a link that lets one person join an account", Args: cobra.ExactArgs(1),
		Example: "  sitelens users invite acme --public-url https://sitelens.example.com",
	}, func(ctx context.Context, users *user.Service, accounts *account.Service, args []string) (string, error) {
		owner, err := accounts.Find(ctx, args[0])
		if err != nil {
			return "", err
		}
		return users.Invite(ctx, owner.ID, operator)
	})
	invite.Flags().BoolVar(&operator, "operator", false, "let the person manage all accounts, plans and data sources")

	cmd := &cobra.Command{Use: "users", Short: "Invite people to the dashboard and reset their passwords"}
	cmd.AddCommand(invite,
		a.linkCommand(&cobra.Command{Use: "reset NAME", Short: "Print a link that sets a user's password", Args: cobra.ExactArgs(1)}, resetToken),
		a.linkCommand(&cobra.Command{Use: "setup", Short: "Print a link that creates the first operator", Args: cobra.NoArgs}, setupToken),
		&cobra.Command{Use: "list", Short: "List the users of all accounts", Args: cobra.NoArgs, RunE: a.withUsers(a.listUsers)},
		&cobra.Command{Use: "remove NAME", Short: "Remove a user; the account and its keys stay", Args: cobra.ExactArgs(1), RunE: a.withUsers(removeUser)},
	)
	return cmd
}

func (a *app) withUsers(run func(context.Context, *user.Service, *account.Service, []string) error) runFunc {
	return a.withAccounts(func(ctx context.Context, accounts *account.Service, args []string) error {
		users, err := a.users()
		if err != nil {
			return err
		}
		return run(ctx, users, accounts, args)
	})
}

// linkCommand makes cmd print the link of the token that issue returns, alone on standard output.
func (a *app) linkCommand(cmd *cobra.Command, issue func(context.Context, *user.Service, *account.Service, []string) (string, error)) *cobra.Command {
	server := serveSettings{maxRequests: 1} // so that check judges only the URL
	cmd.Flags().StringVar(&server.publicURL, "public-url", "http://127.0.0.1:8080", "`URL` that people reach the server at")
	cmd.RunE = a.withUsers(func(ctx context.Context, users *user.Service, accounts *account.Service, args []string) error {
		if err := server.check(); err != nil {
			return err
		}
		token, err := issue(ctx, users, accounts, args)
		if err == nil {
			_, err = fmt.Fprintln(a.stdout, dashboard.LinkURL(server.publicURL, token))
		}
		return err
	})
	return cmd
}

func resetToken(ctx context.Context, users *user.Service, _ *account.Service, args []string) (string, error) {
	u, err := users.Find(ctx, args[0])
	if err != nil {
		return "", err
	}
	return users.Reset(ctx, u.ID)
}

func setupToken(ctx context.Context, users *user.Service, _ *account.Service, _ []string) (string, error) {
	token, err := users.Setup(ctx)
	if err == nil && token == "" {
		err = errors.New(`there is an operator already: use "sitelens users reset NAME" or "sitelens users invite ACCOUNT --operator"`)
	}
	return token, err
}

func removeUser(ctx context.Context, users *user.Service, _ *account.Service, args []string) error {
	u, err := users.Find(ctx, args[0])
	if err != nil {
		return err
	}
	return users.Remove(ctx, u.ID)
}

func (a *app) listUsers(ctx context.Context, users *user.Service, accounts *account.Service, _ []string) error {
	all, err := users.List(ctx)
	if err != nil {
		return err
	}
	var rows [][]any
	for _, u := range all {
		owner, err := accounts.Get(ctx, u.AccountID)
		if err != nil {
			return err
		}
		role := "member"
		if u.Operator {
			role = "operator"
		}
		rows = append(rows, []any{u.Name, owner.Name, role, store.Day(u.CreatedAt)})
	}
	return a.printRows("NAME,ACCOUNT,ROLE,JOINED", rows)
}
