// Package dashboard serves the pages that people sign in to. They are rendered
// here, from embedded templates, and work without their one script.
package dashboard

import (
	"context"
	"net/http"

	"sitelens/internal/account"
	"sitelens/internal/batch"
	"sitelens/internal/override"
	"sitelens/internal/sources"
	"sitelens/internal/user"
	"sitelens/internal/webhook"
	"sitelens/internal/wire"
)

// Root is the path under which all pages lie.
const Root = "/dashboard/"

// Config holds what the pages work with.
type Config struct {
	// API answers the calls of Explore, so that a report holds, and costs, just what a program would get.
	API       http.Handler
	Users     *user.Service
	Accounts  *account.Service
	Batches   *batch.Service
	Webhooks  *webhook.Service
	Overrides *override.Service
	Sources   *sources.Manager
	// Taxonomies lists those that an account can use besides the built-in ones.
	Taxonomies func(ctx context.Context, accountID string) ([]Taxonomy, error)
	// PublicURL is the base of links and curl lines. Empty means each request's own address.
	PublicURL string
	Version   string
}

type dashboard struct {
	Config
	router  wire.Router
	origins *http.CrossOriginProtection
}

// Add registers the pages.
func Add(router wire.Router, cfg Config) error {
	d := &dashboard{Config: cfg, router: router, origins: http.NewCrossOriginProtection()}
	if err := d.trustPublicURL(); err != nil {
		return err
	}
	router.Handle("GET /{$}", http.RedirectHandler(Root, http.StatusFound))
	router.Handle("GET "+Root+"static/{file}", http.HandlerFunc(serveStatic))
	d.page("", anyone, func(*request) error { return errNoPage })

	d.addSignIn()
	d.addExplore()
	d.addBatches()
	d.addOverrides()
	d.addTaxonomies()
	d.addKeys()
	d.addUsage()
	d.addWebhooks()
	d.addAccounts()
	d.addPlans()
	d.addSources()
	return nil
}

// A handler writes its reply through the request, unless it returns an error.
type handler func(*request) error

// page serves h by GET, at a pattern below Root.
func (d *dashboard) page(pattern string, who access, h handler) {
	d.router.Handle("GET "+Root+pattern, d.guarded(who, h))
}

// form serves act by POST. If the person made a mistake, the page that holds
// the form is shown again, with the reason and with what they typed.
func (d *dashboard) form(pattern string, who access, act, page handler) {
	d.router.Handle("POST "+Root+pattern, d.guarded(who, func(r *request) error {
		err := r.readForm()
		if err == nil {
			err = act(r)
		}
		if err == nil {
			return nil
		}
		if r.Problem = r.explain(err); r.Problem.Status >= http.StatusInternalServerError {
			return err
		}
		return page(r)
	}))
}
