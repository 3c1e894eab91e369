package dashboard

import (
	"fmt"
	"math"
	"slices"

	"sitelens/internal/account"
	"sitelens/internal/store"
)

func (d *dashboard) addPlans() {
	d.page("operator/plans", operators, d.plansPage)
	d.form("operator/plans", operators, d.putPlan, d.plansPage)
	d.form("operator/plans/delete", operators, d.deletePlan, d.plansPage)
}

func (d *dashboard) plansPage(r *request) error {
	plans, err := d.Accounts.Plans(r.ctx)
	if err != nil {
		return err
	}
	accounts, err := d.Accounts.List(r.ctx)
	if err != nil {
		return err
	}
	members := map[string]int{}
	for _, a := range accounts {
		members[a.Plan.Name]++
	}
	edited := store.Plan{Endpoints: []string{store.AllEndpoints}}
	if i := slices.IndexFunc(plans, func(p store.Plan) bool { return p.Name == r.Field("edit") }); i >= 0 {
		edited = plans[i]
	}
	if r.values().Has("credits") {
		edited.Endpoints = r.values()["endpoint"]
	}
	return r.show("plans", "Plans", struct {
		Plans     []store.Plan
		Members   map[string]int
		Kept      map[string]bool
		Endpoints []string
		Edited    store.Plan
	}{plans, members, map[string]bool{account.DefaultPlan: true, account.OperatorID: true}, account.PlanEndpoints(), edited})
}

func (d *dashboard) putPlan(r *request) (err error) {
	plan := store.Plan{Name: r.Field("name"), Endpoints: r.values()["endpoint"]}
	if plan.MonthlyCredits, err = r.number("credits", "credits a month"); err != nil {
		return err
	}
	rate, err := r.number("rate", "requests a second")
	if err != nil {
		return err
	}
	plan.RateLimit = int(min(rate, math.MaxInt32))
	if slices.Equal(plan.Endpoints, account.PlanEndpoints()) {
		plan.Endpoints = []string{store.AllEndpoints}
	}
	plans, err := d.Accounts.Plans(r.ctx)
	if err != nil {
		return err
	}
	// PutPlan would change the limits of every account on a plan that was only meant to be added.
	if plan.Name != r.Field("edit") && slices.ContainsFunc(plans, func(p store.Plan) bool { return p.Name == plan.Name }) {
		return fmt.Errorf("plan %q: %w", plan.Name, store.ErrExists)
	}
	return r.finish(d.Accounts.PutPlan(r.ctx, plan), "operator/plans", saved)
}

func (d *dashboard) deletePlan(r *request) error {
	return r.finish(d.Accounts.DeletePlan(r.ctx, r.Field("plan")), "operator/plans", removed)
}
