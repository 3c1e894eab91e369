package cli

import (
	"sitelens/internal/adscore"
	"sitelens/internal/catalog"
	"sitelens/internal/rank"
	"sitelens/internal/sources"
	"sitelens/internal/techstack"
	"sitelens/internal/ut1"
)

// registerSources lists the data sources besides the threat lists.
func registerSources(m *sources.Manager) {
	sources.Register(m, adscore.Source())
	sources.Register(m, rank.Source())
	sources.Register(m, techstack.Source())
	sources.Register(m, ut1.Source())
	for _, taxonomy := range catalog.Sources() {
		sources.Register(m, taxonomy)
	}
}
