package report

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sitelens/internal/bulk"
	"sitelens/internal/enrichment"
	"sitelens/internal/lookup"
	"sitelens/internal/wire"
)

// Enrichment tells the company, technologies, topics, entities and readers behind a page.
func Enrichment(enricher *enrichment.Service, parts enrichment.Parts) Analyser {
	var columns []string
	for _, f := range enrichmentFields(enrichment.Result{}, enrichment.Traffic{}, wire.Profile{}) {
		columns = append(columns, f.column)
	}
	return Analyser{columns, func(ctx context.Context, v *lookup.Visit) (bulk.Report, error) {
		categories, err := v.Categories(ctx)
		if err != nil {
			return bulk.Report{}, err
		}
		r, err := enricher.Enrich(ctx, v, categories, parts)
		if err != nil {
			return bulk.Report{}, err
		}
		traffic, err := enricher.Traffic(ctx, v.Domain())
		return enrichmentReport(r, traffic), err
	}}
}

func enrichmentReport(r enrichment.Result, traffic enrichment.Traffic) bulk.Report {
	profile := wire.ProfileOf(r, traffic)
	fields := enrichmentFields(r, traffic, profile)
	profile.Technologies = nil // the full records take their place
	rep := bulk.Report{JSON: wire.Merged{profile, wire.ExpandedOf(r), map[string]any{"source": r.Categories.Source, "enrichment": r.Sources}}}
	for _, f := range fields {
		values := slices.DeleteFunc(slices.Clone(f.values), func(value string) bool { return value == "" })
		rep.Cells = append(rep.Cells, strings.Join(values, "|"))
		if len(values) > 0 {
			rep.Lines = append(rep.Lines, [2]string{f.column, strings.Join(values, "; ")})
		}
	}
	return rep
}

type enrichmentField struct {
	column string
	values []string
}

func enrichmentFields(r enrichment.Result, t enrichment.Traffic, profile wire.Profile) (fields []enrichmentField) {
	add := func(column string, values ...string) { fields = append(fields, enrichmentField{column, values}) }
	addEach := func(column string, n int, value func(int) string) {
		values := make([]string, n)
		for i := range values {
			values[i] = value(i)
		}
		add(column, values...)
	}
	addNames := func(column string, list []enrichment.Reasoned) {
		addEach(column, len(list), func(i int) string { return list[i].Name })
	}
	known := func(n int) string { return strings.TrimPrefix(strconv.Itoa(n), "0") }
	c, text, stack, flags := r.Company, r.Text, profile.Technologies, enrichment.Flags(r.Categories)
	add("domain", r.Categories.Domain)
	add("name", c.Name)
	add("legal_name", c.LegalName)
	add("description", c.Description)
	add("industry", c.Industry)
	add("founded_year", known(c.Founded))
	add("employee_range", c.Employees)
	add("revenue_range", c.Revenue)
	add("company_type", c.Type)
	add("funding_status", c.Funding)
	add("business_model", c.BusinessModel)
	add("city", c.Headquarters.City)
	add("state", c.Headquarters.State)
	add("country", c.Headquarters.Country)
	addEach("addresses", len(c.Addresses), func(i int) string { return c.Addresses[i].Text })
	add("emails", c.Emails...)
	add("phones", c.Phones...)
	addEach("people", len(c.People), func(i int) string { return fmt.Sprintf("%s (%s)", c.People[i].Name, c.People[i].Role) })
	addEach("social", len(c.Profiles), func(i int) string { return c.Profiles[i].URL })
	add("traffic_rank", known(t.Rank))
	add("monthly_visits", t.Visits)
	add("growth_trend", t.Trend)
	addEach("categories", len(r.Categories.V3), func(i int) string { return r.Categories.V3[i].Path })
	addEach("brand_safety_flags", len(flags), func(i int) string { return flags[i].Name() })
	addEach("technologies", len(stack), func(i int) string { return stack[i].Name })
	add("language", r.Categories.Language)
	add("summary", text.Summary)
	addEach("topics", len(text.Topics), func(i int) string { return text.Topics[i].Title })
	add("keywords", text.Keywords...)
	add("tags", text.Tags...)
	addEach("entities", len(text.Entities), func(i int) string { return fmt.Sprintf("%s (%s)", text.Entities[i].Name, text.Entities[i].Type) })
	sentiment := ""
	if text.Sentiment != nil {
		sentiment = string(text.Sentiment.Label)
	}
	add("sentiment", sentiment)
	addNames("personas", r.Personas)
	addEach("demographics", len(r.Demographics), func(i int) string { return r.Demographics[i].Label })
	addNames("similar_companies", r.Companies)
	addNames("similar_domains", r.Domains)
	add("source", string(r.Categories.Source))
	return fields
}
