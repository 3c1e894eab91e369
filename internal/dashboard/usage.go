package dashboard

import (
	"cmp"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"sitelens/internal/account"
	"sitelens/internal/store"
)

func (d *dashboard) addUsage() { d.page("usage", members, d.usagePage) }

func (d *dashboard) usagePage(r *request) error {
	days := cmp.Or(map[string]int{"7": 7, "90": 90}[r.Field("days")], 30)
	now := time.Now().UTC()
	first := now.AddDate(0, 0, 1-days)
	ledger, err := d.Accounts.Usage(r.ctx, r.Account.ID, first, now)
	if err != nil {
		return err
	}
	balance, err := d.Accounts.Balance(r.ctx, r.Account.ID)
	if err != nil {
		return err
	}
	chart := chartUsage(ledger, first, days)
	slices.Reverse(ledger)
	return r.show("usage", "Usage", struct {
		Days    int
		Balance account.Balance
		Ledger  []store.Usage
		Chart   usageChart
	}{days, balance, ledger, chart})
}

// usageChart is a stack of blocks for each day. Positions are shares of the plot, from its top left.
type usageChart struct {
	Blocks      []usageBlock
	BlockWidth  float64
	Scale, Days []tick
	// Endpoints holds the sums, in the order of their colours.
	Endpoints []usageSeries
}

type usageSeries struct {
	store.Usage
	Colour int
}

type usageBlock struct {
	usageSeries
	X, Y, Height float64
}

type tick struct {
	At    float64
	Label string
}

// chartUsage lays out a ledger, which is in the order of days.
func chartUsage(ledger []store.Usage, first time.Time, days int) usageChart {
	const gap, mostDayLabels, scaleSteps = 0.25, 4, 4
	chart := usageChart{BlockWidth: (1 - gap) / float64(days)}
	left := map[string]float64{}
	for i := range days {
		day := first.AddDate(0, 0, i)
		left[store.Day(day)] = (float64(i) + gap/2) / float64(days)
		if every := (days + mostDayLabels - 1) / mostDayLabels; (days-1-i)%every == 0 {
			chart.Days = append(chart.Days, tick{(float64(i) + 0.5) / float64(days), day.Format("2 Jan")})
		}
	}

	sums, busiest := map[string]int64{}, int64(0)
	for _, line := range ledger {
		sums[line.Day] += line.Credits
		busiest = max(busiest, sums[line.Day])
	}
	step := roundStep((busiest + scaleSteps - 1) / scaleSteps)
	steps := max((busiest+step-1)/step, 1)
	for i := range steps + 1 {
		value, prefix := humanize.ComputeSI(float64(step * i))
		chart.Scale = append(chart.Scale, tick{1 - float64(i)/float64(steps), humanize.Ftoa(value) + prefix})
	}

	top := float64(step * steps)
	for _, line := range ledger {
		chart.Blocks = append(chart.Blocks, usageBlock{
			usageSeries: usageSeries{line, chart.count(line)},
			X:           left[line.Day], Y: 1 - float64(sums[line.Day])/top, Height: float64(line.Credits) / top,
		})
		sums[line.Day] -= line.Credits
	}
	slices.SortFunc(chart.Endpoints, func(a, b usageSeries) int { return a.Colour - b.Colour })
	return chart
}

// count adds a line to its endpoint's sum. It returns the endpoint's colour, which is the same in every chart.
func (c *usageChart) count(line store.Usage) (colour int) {
	i := slices.IndexFunc(c.Endpoints, func(s usageSeries) bool { return s.Endpoint == line.Endpoint })
	if i < 0 {
		i = len(c.Endpoints)
		c.Endpoints = append(c.Endpoints, usageSeries{store.Usage{Endpoint: line.Endpoint}, slices.Index(account.PlanEndpoints(), line.Endpoint) + 1})
	}
	c.Endpoints[i].Calls += line.Calls
	c.Endpoints[i].Credits += line.Credits
	return c.Endpoints[i].Colour
}

// roundStep returns the first of 1, 2, 5, 10, 20 and so on that reaches least.
func roundStep(least int64) int64 {
	for power := int64(1); ; power *= 10 {
		for _, step := range []int64{power, 2 * power, 5 * power} {
			if step >= least {
				return step
			}
		}
	}
}
