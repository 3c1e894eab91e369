package cli

import (
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sitelens/internal/lookup"
)

type commandGroup struct {
	title    string
	commands []*cobra.Command
}

func (a *app) commandGroups() []commandGroup {
	return []commandGroup{
		{"Look at sites and texts", []*cobra.Command{
			a.categorizeCommand(), a.enrichCommand(), a.technologiesCommand(), a.checkCommand(),
			a.audienceCommand(), a.mfaCommand(), a.coppaCommand(), a.evalCommand(),
		}},
		{"Run the service", []*cobra.Command{a.serveCommand(), a.workerCommand(), a.mcpCommand(), a.backupCommand(), a.restoreCommand()}},
		{"Manage data", []*cobra.Command{a.dataCommand(), a.taxonomiesCommand(), a.overridesCommand(), a.dbCommand()}},
		{"Manage access", []*cobra.Command{a.accountsCommand(), a.keysCommand(), a.plansCommand(), a.usersCommand()}},
	}
}

// globalFlags declares the flags that every command takes.
func (a *app) globalFlags(flags *pflag.FlagSet) {
	a.coreFlags(flags)
	a.sourceFlags(flags)
	a.databaseFlags(flags)
	a.renderFlags(flags)
	a.languageModelFlags(flags)
	a.wikidataFlags(flags)
}

// layers lists what takes part in each categorization, the outermost first.
// A builder returns a nil layer when it has nothing to add.
func (a *app) layers() []func() (lookup.Layer, error) {
	return []func() (lookup.Layer, error){
		a.threatLayer, // first, so that no override hides a threat
		a.overrideLayer,
		a.ut1Layer,
		a.databaseLayer,
		a.knownSiteLayer,
	}
}

// routes lists what adds paths to the server.
func (a *app) routes() []func(*site) error {
	return []func(*site) error{
		a.accountRoutes,
		a.enrichmentRoutes,
		a.technologyRoutes,
		a.adScoreRoutes,
		a.malwareRoutes,
		a.feedRoutes,
		a.taxonomyRoutes,
		a.overrideRoutes,
		a.databaseRoutes,
		a.dashboardRoutes,
	}
}

// jobs lists what runs beside the server until ctx ends. An error stops the process.
func (a *app) jobs() []func(ctx context.Context) error {
	return []func(context.Context) error{
		a.serveMetrics,
		a.workQueues,
		a.pruneHourly,
		a.refreshSources,
		a.rebuildFeed,
	}
}
