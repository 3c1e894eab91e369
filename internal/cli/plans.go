package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sitelens/internal/account"
	"sitelens/internal/store"
)

func (a *app) plansCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "plans", Short: "Define plans: credits, rate limit and endpoints"}
	cmd.AddCommand(a.plansSetCommand(),
		&cobra.Command{
			Use: "list", Short: "List the plans", Args: cobra.NoArgs,
			RunE: a.withAccounts(func(ctx context.Context, s *account.Service, _ []string) error {
				plans, err := s.Plans(ctx)
				if err != nil {
					return err
				}
				return a.printPlans(plans...)
			}),
		},
		&cobra.Command{
			Use: "delete NAME", Short: "Delete a plan that no account is on", Args: cobra.ExactArgs(1),
			RunE: a.withAccounts(func(ctx context.Context, s *account.Service, args []string) error { return s.DeletePlan(ctx, args[0]) }),
		},
	)
	return cmd
}

func (a *app) plansSetCommand() *cobra.Command {
	var plan store.Plan
	cmd := &cobra.Command{
		Use: "set NAME", Short: "Create a plan, or change one for all of its accounts", Args: cobra.ExactArgs(1),
		Example: "  sitelens plans set trial --credits 200 --rate 5 --endpoints categorize,batch",
	}
	f := cmd.Flags()
	f.Int64Var(&plan.MonthlyCredits, "credits", 0, "credits a month")
	f.IntVar(&plan.RateLimit, "rate", 0, "requests a second on each node; 0 is no limit")
	f.StringSliceVar(&plan.Endpoints, "endpoints", []string{store.AllEndpoints}, "any of "+strings.Join(account.PlanEndpoints(), ", ")+", or * for all")

	cmd.RunE = a.withAccounts(func(ctx context.Context, s *account.Service, args []string) error {
		plans, err := s.Plans(ctx)
		if err != nil {
			return err
		}
		plan.Name = args[0]
		for i, endpoint := range plan.Endpoints {
			plan.Endpoints[i] = strings.ToLower(strings.TrimSpace(endpoint))
		}
		if i := slices.IndexFunc(plans, func(p store.Plan) bool { return p.Name == plan.Name }); i >= 0 {
			if !f.Changed("credits") {
				plan.MonthlyCredits = plans[i].MonthlyCredits
			}
			if !f.Changed("rate") {
				plan.RateLimit = plans[i].RateLimit
			}
			if !f.Changed("endpoints") {
				plan.Endpoints = plans[i].Endpoints
			}
		} else if !f.Changed("credits") || !f.Changed("rate") {
			return usageError("there is no plan %q yet, and a new one needs --credits and --rate", plan.Name)
		}
		if err := s.PutPlan(ctx, plan); err != nil {
			return err
		}
		return a.printPlans(plan)
	})
	return cmd
}

func (a *app) printPlans(plans ...store.Plan) error {
	var rows [][]any
	for _, p := range plans {
		var rate any = p.RateLimit
		if p.RateLimit == 0 {
			rate = "no limit"
		}
		rows = append(rows, []any{p.Name, p.MonthlyCredits, rate, cmp.Or(strings.Join(p.Endpoints, ","), "-")})
	}
	return a.printRows("NAME,CREDITS,RATE,ENDPOINTS", rows)
}
