package dashboard

import (
	"slices"

	"sitelens/internal/lookup"
	"sitelens/internal/sources"
)

func (d *dashboard) addSources() {
	d.page("operator/sources", operators, d.sourcesPage)
	d.form("operator/sources/{id}/refresh", operators, d.refreshSource, d.sourcesPage)
}

func (d *dashboard) sourcesPage(r *request) error {
	all, err := d.Sources.List(r.ctx)
	if err != nil {
		return err
	}
	// A download that was just asked for may not have begun.
	r.follow(r.Notice() != "" || slices.ContainsFunc(all, func(s sources.Status) bool { return s.Refreshing }))
	return r.show("sources", "Data sources", all)
}

func (d *dashboard) refreshSource(r *request) error {
	if err := d.Sources.Refresh(r.pathID()); err != nil {
		return lookup.Invalid("%v", err)
	}
	return r.finish(nil, "operator/sources", refreshStarted)
}
