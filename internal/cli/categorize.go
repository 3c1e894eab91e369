package cli

import (
	"github.com/spf13/cobra"

	"sitelens/internal/report"
)

func (a *app) categorizeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "categorize [URL...]",
		Short: "Give pages or texts their IAB and web-filtering categories",
		Example: `  sitelens categorize example.com https://example.org/some/page
  sitelens categorize --text "How to proof sourdough overnight"
  sitelens categorize --html saved.html --explain
  sitelens categorize --input sites.csv --output results.csv --resume`,
	}
	var opts report.CategoryOptions
	cmd.Flags().BoolVar(&opts.Explain, "explain", false, "show the phrases behind each category")
	cmd.Flags().BoolVar(&opts.RootFallback, "root-fallback", false, "use the root domain when a subdomain has too little to read")
	names := cmd.Flags().StringSlice("taxonomies", nil, "further taxonomies, by `name`: iptc, google, shopify, marketplace or your own")
	return a.analysisCommand(cmd, analysis{takesText: true, prepare: func() (_ report.Analyser, err error) {
		opts.Further, err = a.selectTaxonomies(*names)
		return report.Categories(opts), err
	}})
}
