package cli

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sitelens/internal/account"
	"sitelens/internal/store"
)

func (a *app) accountsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "accounts", Short: "Create accounts and assign their plans and credits"}
	cmd.AddCommand(a.accountsCreateCommand(), a.accountsSetCommand(), a.accountsWebhookCommand(), a.accountsDeleteCommand(),
		&cobra.Command{Use: "list", Short: "List accounts with this month's credits", Args: cobra.NoArgs, RunE: a.withAccounts(a.listAccounts)},
		&cobra.Command{Use: "usage NAME", Short: "Show this month's calls by day and endpoint", Args: cobra.ExactArgs(1), RunE: a.withAccount(a.showUsage)},
	)
	return cmd
}

type runFunc = func(cmd *cobra.Command, args []string) error

// withAccounts makes a command of a function that needs the account service.
func (a *app) withAccounts(run func(ctx context.Context, s *account.Service, args []string) error) runFunc {
	return func(cmd *cobra.Command, args []string) error {
		s, err := a.accounts()
		if err != nil {
			return err
		}
		return run(cmd.Context(), s, args)
	}
}

// withAccount is withAccounts for a command whose first argument names an account.
func (a *app) withAccount(run func(ctx context.Context, s *account.Service, owner store.Account, rest []string) error) runFunc {
	return a.withAccounts(func(ctx context.Context, s *account.Service, args []string) error {
		owner, err := s.Find(ctx, args[0])
		if err != nil {
			return err
		}
		return run(ctx, s, owner, args[1:])
	})
}

// printRows prints aligned columns under a heading whose words are separated by commas.
func (a *app) printRows(heading string, rows [][]any) error {
	w := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, strings.ReplaceAll(heading, ",", "\t"))
	for _, row := range rows {
		fmt.Fprintf(w, strings.Repeat("%v\t", len(row)-1)+"%v\n", row...)
	}
	return w.Flush()
}

// declareAssignments adds the flags that fill set, each only if it is given.
func declareAssignments(f *pflag.FlagSet, set *account.Settings) {
	f.Func("plan", "`name` of the plan (a new account gets "+account.DefaultPlan+")", func(name string) error {
		set.Plan = &name
		return nil
	})
	f.Func("credits", "`number` of credits a month in place of the plan's, or \"plan\" for the plan's", func(text string) error {
		n, err := strconv.ParseInt(text, 10, 64)
		if text == "plan" {
			n = account.PlanCredits
		} else if err != nil || n < 0 {
			return fmt.Errorf("want a whole number of 0 or more, or %q", "plan")
		}
		set.Credits = &n
		return nil
	})
	f.BoolFunc("feed", "subscribe to the phishing feed; --feed=false ends it", optionalBool(&set.Feed))
}

func optionalBool(field **bool) func(string) error {
	return func(text string) error {
		on, err := strconv.ParseBool(text)
		*field = &on
		return err
	}
}

func (a *app) accountsCreateCommand() *cobra.Command {
	var set account.Settings
	cmd := &cobra.Command{
		Use: "create NAME", Short: "Create an account and print its key, once", Args: cobra.ExactArgs(1),
		Example: "  sitelens accounts create acme --plan starter",
		RunE: a.withAccounts(func(ctx context.Context, s *account.Service, args []string) error {
			_, key, err := s.Create(ctx, args[0], set)
			return a.printKey(key, err)
		}),
	}
	declareAssignments(cmd.Flags(), &set)
	return cmd
}

func (a *app) accountsSetCommand() *cobra.Command {
	var set account.Settings
	cmd := &cobra.Command{
		Use: "set NAME", Short: "Change an account's plan, credits or feed, or disable it", Args: cobra.ExactArgs(1),
		Example: "  sitelens accounts set acme --plan business --feed",
		RunE: a.withAccount(func(ctx context.Context, s *account.Service, owner store.Account, _ []string) error {
			if set == (account.Settings{}) {
				return usageError("give at least one of --plan, --credits, --feed and --disabled")
			}
			owner, err := s.Update(ctx, owner.ID, set)
			if err != nil {
				return err
			}
			return a.printAccounts(ctx, s, owner)
		}),
	}
	declareAssignments(cmd.Flags(), &set)
	cmd.Flags().BoolFunc("disabled", "stop all of its keys from working; --disabled=false undoes it", optionalBool(&set.Disabled))
	return cmd
}

func (a *app) accountsDeleteCommand() *cobra.Command {
	var sure bool
	cmd := &cobra.Command{
		Use: "delete NAME", Short: "Delete an account and all that it owns, for good", Args: cobra.ExactArgs(1),
		Example: "  sitelens accounts delete acme --yes",
		RunE: a.withAccount(func(ctx context.Context, s *account.Service, owner store.Account, _ []string) error {
			if !sure {
				return usageError("this deletes %q with its keys, users, usage, batches, overrides and taxonomies: give --yes, "+
					"or only stop it with `sitelens accounts set --disabled`", owner.Name)
			}
			return s.Delete(ctx, owner.ID)
		}),
	}
	cmd.Flags().BoolVar(&sure, "yes", false, "confirm the deletion")
	return cmd
}

func (a *app) accountsWebhookCommand() *cobra.Command {
	var rotate bool
	cmd := &cobra.Command{
		Use: "webhook NAME [URL]", Short: "Show the webhook URL and secret, or set the URL (\"\" for none)", Args: cobra.RangeArgs(1, 2),
		Example: "  sitelens accounts webhook acme https://acme.example/hooks/sitelens",
		RunE: a.withAccount(func(ctx context.Context, _ *account.Service, owner store.Account, rest []string) error {
			webhooks, err := a.webhooks()
			if err == nil && len(rest) > 0 {
				owner, err = webhooks.SetURL(ctx, owner.ID, rest[0])
			}
			if err == nil && rotate {
				owner, err = webhooks.RotateSecret(ctx, owner.ID)
			}
			if err != nil {
				return err
			}
			return a.printRows("URL,SECRET", [][]any{{cmp.Or(owner.WebhookURL, "-"), owner.WebhookSecret}})
		}),
	}
	cmd.Flags().BoolVar(&rotate, "rotate-secret", false, "replace the secret that signs deliveries")
	return cmd
}

func (a *app) listAccounts(ctx context.Context, s *account.Service, _ []string) error {
	all, err := s.List(ctx)
	if err != nil {
		return err
	}
	return a.printAccounts(ctx, s, all...)
}

func (a *app) printAccounts(ctx context.Context, s *account.Service, accounts ...store.Account) error {
	var rows [][]any
	for _, owner := range accounts {
		b, err := s.Balance(ctx, owner.ID)
		if err != nil {
			return err
		}
		rows = append(rows, []any{owner.Name, owner.Plan.Name, b.Total, b.Used, b.Reserved, b.Remaining(), owner.Feed, owner.Disabled})
	}
	return a.printRows("NAME,PLAN,CREDITS,USED,RESERVED,REMAINING,FEED,DISABLED", rows)
}

func (a *app) showUsage(ctx context.Context, s *account.Service, owner store.Account, _ []string) error {
	now := time.Now()
	ledger, err := s.Usage(ctx, owner.ID, account.MonthStart(now), now)
	if err != nil {
		return err
	}
	var rows [][]any
	for _, u := range ledger {
		rows = append(rows, []any{u.Day, u.Endpoint, u.Calls, u.Credits})
	}
	return a.printRows("DAY,ENDPOINT,CALLS,CREDITS", rows)
}
