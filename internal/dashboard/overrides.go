package dashboard

import (
	"slices"
	"strings"

	"sitelens/internal/override"
	"sitelens/internal/taxonomy"
)

// overridePages manages one set of rules: the account's own, or those of the whole install.
type overridePages struct {
	overrides *override.Service
	Path      string
	Everyone  bool
}

func (d *dashboard) addOverrides() {
	for who, p := range map[access]overridePages{members: {d.Overrides, "overrides", false}, operators: {d.Overrides, "operator/overrides", true}} {
		d.page(p.Path, who, p.list)
		d.form(p.Path, who, p.put, p.list)
		d.form(p.Path+"/{id}/delete", who, p.remove, p.list)
	}
}

func (p overridePages) owner(r *request) string {
	if p.Everyone {
		return override.Everyone
	}
	return r.Account.ID
}

func (p overridePages) list(r *request) error {
	set, err := p.overrides.Rules(r.ctx, p.owner(r))
	if err != nil {
		return err
	}
	words, matches := searchOf(r), newPaged[override.Rule](r)
	for _, rule := range set.Rules {
		texts := []string{rule.Pattern, rule.Note}
		for _, node := range slices.Concat(rule.IAB, rule.Filtering) {
			texts = append(texts, node.Path)
		}
		if words.finds(texts...) {
			matches.add(rule)
		}
	}
	title := "Overrides"
	if p.Everyone {
		title = "Shared overrides"
	}
	return r.show("overrides", title, struct {
		overridePages
		Any            bool
		Matches        *paged[override.Rule]
		IAB, Filtering []taxonomy.Node
	}{p, len(set.Rules) > 0, matches, taxonomy.IABv3().Nodes(), taxonomy.Filtering().Nodes()})
}

func (p overridePages) put(r *request) error {
	list := func(name string) []string {
		return strings.FieldsFunc(r.Field(name), func(c rune) bool { return c == '|' })
	}
	_, err := p.overrides.Put(r.ctx, p.owner(r), override.Draft{
		Pattern: r.Field("pattern"), Scope: r.Field("scope"), IAB: list("category"), Filtering: list("filtering"), Note: r.Field("note"),
	})
	return r.finish(err, p.Path, overrideSaved)
}

func (p overridePages) remove(r *request) error {
	return r.finish(p.overrides.Delete(r.ctx, p.owner(r), r.pathID()), p.Path, removed)
}
