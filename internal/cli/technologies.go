package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"sitelens/internal/lookup"
	"sitelens/internal/techstack"
)

func (a *app) technologies() (*techstack.Service, error) {
	return lazy(a, func() (*techstack.Service, error) {
		network, err := a.network()
		if err != nil {
			return nil, err
		}
		fingerprints, err := sourceHandle(a, techstack.Source())
		return &techstack.Service{Fingerprints: fingerprints, Resolver: network.Resolver()}, err
	})
}

func (a *app) technologyRoutes(s *site) error {
	stack, err := a.technologies()
	if err == nil {
		s.v1.AddTechnologies(stack)
	}
	return err
}

func (a *app) technologiesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "technologies [URL...]",
		Short: "Name the software, services and mail and DNS providers behind sites",
		Example: `  sitelens technologies example.com
  sitelens technologies --html saved.html
  sitelens technologies --input sites.csv --output stacks.csv`,
	}
	return a.analysisCommand(cmd, analysis{prepare: func() (analyser, error) {
		stack, err := a.technologies()
		return analyser{
			columns: []string{"domain", "technologies", "versions", "confidences"},
			run: func(ctx context.Context, v *lookup.Visit) (report, error) {
				found, _, err := stack.Lookup(ctx, v)
				return technologyReport(v.Domain(), found), err
			},
		}, err
	}})
}

func technologyReport(domain string, found techstack.Report) report {
	rep := report{json: struct {
		Domain string `json:"domain"`
		techstack.Report
	}{domain, found}}
	var names, versions, confidences []string
	for _, t := range found.Technologies {
		kind, version := "", ""
		if len(t.Categories) > 0 {
			kind = t.Categories[0].Name
		}
		if t.Version != nil {
			version = *t.Version
		}
		names, versions, confidences = append(names, t.Name), append(versions, version), append(confidences, strconv.Itoa(t.Confidence))
		rep.lines = append(rep.lines, [2]string{kind, fmt.Sprintf("%3d  %s  (%s)", t.Confidence, strings.TrimSpace(t.Name+" "+version), t.Evidence)})
	}
	if names == nil {
		rep.lines = [][2]string{{"Technologies", "none found"}}
	}
	rep.cells = []string{domain, strings.Join(names, "|"), strings.Join(versions, "|"), strings.Join(confidences, "|")}
	return rep
}
