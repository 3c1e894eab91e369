package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"sitelens/internal/dashboard"
	"sitelens/internal/taxonomy"
)

func (a *app) dashboardRoutes(s *site) error {
	users, userErr := a.users()
	accounts, accountErr := a.accounts()
	batches, batchErr := a.batches()
	webhooks, webhookErr := a.webhooks()
	overrides, overrideErr := a.overrides()
	data, sourceErr := a.sources()
	if err := errors.Join(userErr, accountErr, batchErr, webhookErr, overrideErr, sourceErr); err != nil {
		return err
	}
	return dashboard.Add(s.server, dashboard.Config{
		API: s.server, Users: users, Accounts: accounts, Batches: batches, Webhooks: webhooks, Overrides: overrides, Sources: data.Manager,
		Taxonomies: a.browsableTaxonomies, PublicURL: settings[serveSettings](a).publicURL, Version: programVersion(),
	})
}

func (a *app) browsableTaxonomies(ctx context.Context, accountID string) ([]dashboard.Taxonomy, error) {
	catalog, err := a.taxonomies()
	if err != nil {
		return nil, err
	}
	entries, err := catalog.List(ctx, accountID)
	all := make([]dashboard.Taxonomy, len(entries))
	for i, e := range entries {
		all[i] = dashboard.Taxonomy{Name: e.Name, Title: e.Title, Tree: func() (*taxonomy.Tree, error) { return catalog.Tree(ctx, accountID, e.Name) }}
	}
	return all, err
}

// offerSetup prints the link that creates the operator, at each start until someone has used one.
func (a *app) offerSetup(ctx context.Context, baseURL string) error {
	users, err := a.users()
	if err != nil {
		return err
	}
	token, err := users.Setup(ctx)
	if err != nil || token == "" {
		return err
	}
	_, err = fmt.Fprintf(a.stdout, "Set up the dashboard with this link, which works once, for 24 hours:\n\n  %s\n\n", dashboard.LinkURL(baseURL, token))
	return err
}

// pruneSignIns is for the hourly pruning.
func (a *app) pruneSignIns(ctx context.Context, now time.Time) error {
	users, err := a.users()
	if err != nil {
		return err
	}
	return users.Prune(ctx, now)
}
