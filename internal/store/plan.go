package store

import (
	"context"
	"slices"
	"strings"
)

// AllEndpoints in a plan's list stands for every endpoint, those of later releases too.
const AllEndpoints = "*"

// Plan is a named set of limits.
type Plan struct {
	Name           string
	MonthlyCredits int64
	RateLimit      int // requests a second; 0 is no limit
	Endpoints      []string
}

// Includes reports whether the plan lists endpoint.
func (p Plan) Includes(endpoint string) bool {
	return slices.Contains(p.Endpoints, AllEndpoints) || slices.Contains(p.Endpoints, endpoint)
}

const planColumns = `p.name, p.monthly_credits, p.rate_limit, p.endpoints`

func planFields(p *Plan) []any {
	return []any{&p.Name, &p.MonthlyCredits, &p.RateLimit, (*commaList)(&p.Endpoints)}
}

// commaList scans text joined by commas.
type commaList []string

func (l *commaList) Scan(value any) error {
	text, _ := value.(string)
	*l = strings.FieldsFunc(text, func(r rune) bool { return r == ',' })
	return nil
}

// Plans lists all plans, smallest first.
func (q Queries) Plans(ctx context.Context) ([]Plan, error) {
	return queryAll(ctx, q, planFields, `SELECT `+planColumns+` FROM plans p ORDER BY p.monthly_credits, p.name`)
}

// PutPlan creates a plan or replaces the one of that name.
func (q Queries) PutPlan(ctx context.Context, p Plan) error {
	return q.exec(ctx, `INSERT INTO plans (name, monthly_credits, rate_limit, endpoints) VALUES ($1, $2, $3, $4)
		ON CONFLICT (name) DO UPDATE SET monthly_credits = $2, rate_limit = $3, endpoints = $4`,
		p.Name, p.MonthlyCredits, p.RateLimit, strings.Join(p.Endpoints, ","))
}

// DeletePlan removes a plan. ErrNotFound also covers a plan that an account is on.
func (q Queries) DeletePlan(ctx context.Context, name string) error {
	return q.execOr(ctx, ErrNotFound,
		`DELETE FROM plans WHERE name = $1 AND NOT EXISTS (SELECT 1 FROM accounts WHERE plan = $1)`, name)
}
