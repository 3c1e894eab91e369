package cli

import (
	"github.com/spf13/cobra"

	"sitelens/internal/report"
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
	return a.analysisCommand(cmd, analysis{prepare: func() (report.Analyser, error) {
		stack, err := a.technologies()
		return report.Technologies(stack), err
	}})
}
