// Package audience estimates who reads a page, from its content alone: no cookie
// and no visitor is involved. Every finding is a code of a closed vocabulary.
package audience

import "slices"

// The fields that the code singles out.
const (
	interests    = "interests_tier1"
	subInterests = "interests_tier2"
	intent       = "purchase_intent"
	industry     = "industry"
	audienceType = "audience_type"
	genderSkew   = "gender_skew"
)

// Confidence is low, medium or high. A block without evidence is empty and low.
type Confidence string

// The levels of confidence.
const (
	Low    Confidence = "low"
	Medium Confidence = "medium"
	High   Confidence = "high"
)

// Result is a page's audience. A value that is unknown is nil or empty.
type Result struct {
	VocabularyVersion string            `json:"vocab_version"`
	AudienceType      *string           `json:"audience_type"`
	Demographics      Demographics      `json:"demographics"`
	B2B               B2B               `json:"b2b"`
	Interests         Interests         `json:"interests"`
	PurchaseIntent    PurchaseIntent    `json:"purchase_intent"`
	Personas          []Persona         `json:"personas"`
	ContentContext    ContentContext    `json:"content_context"`
	Labels            map[string]string `json:"labels,omitzero"`
	Evidence          []Finding         `json:"evidence"` // one for each code above
}

// Demographics is an estimate of the typical reader.
type Demographics struct {
	AgeBracket           []string   `json:"age_bracket"`
	GenderSkew           *string    `json:"gender_skew"`
	IncomeLevel          *string    `json:"income_level"`
	EducationLevel       *string    `json:"education_level"`
	LifeStage            []string   `json:"life_stage"`
	HouseholdComposition *string    `json:"household_composition"`
	EmploymentStatus     *string    `json:"employment_status"`
	HomeOwnership        *string    `json:"home_ownership"`
	Urbanicity           *string    `json:"urbanicity"`
	Confidence           Confidence `json:"confidence"`
}

// B2B describes those who read the page for their work.
type B2B struct {
	CompanySize *string    `json:"company_size_employees"`
	Seniority   []string   `json:"seniority"`
	JobFunction []string   `json:"job_function"`
	Industry    []string   `json:"industry"`
	Confidence  Confidence `json:"confidence"`
}

// Interests holds INT codes; Tier1 has the parent of every code in Tier2.
type Interests struct {
	Tier1      []string   `json:"tier1"`
	Tier2      []string   `json:"tier2"`
	Confidence Confidence `json:"confidence"`
}

// PurchaseIntent holds PI codes, only for a page that sells or compares something.
type PurchaseIntent struct {
	Codes      []string   `json:"codes"`
	Confidence Confidence `json:"confidence"`
}

// Persona is a likely reader, with the path of the IAB category that suggests it.
type Persona struct {
	Persona    string `json:"persona"`
	MappedFrom string `json:"mapped_from"`
	Source     string `json:"source"`
}

// ContentContext describes the page itself.
type ContentContext struct {
	ContentType  *string `json:"content_type"`
	ReadingLevel *string `json:"reading_level"`
	PriceSignals *string `json:"price_signals"`
}

// Finding is one code of a Result with the reason for it.
type Finding struct {
	Field  string `json:"field"`
	Code   string `json:"code,omitempty"`
	Label  string `json:"label"`
	Reason string `json:"reason"`
}

// DemographicFindings returns the findings about who the readers are, at home and at work.
func (r Result) DemographicFindings() []Finding {
	about := []string{audienceType, interests, subInterests, intent, "content_type", "reading_level", "price_signals"}
	findings := slices.DeleteFunc(slices.Clone(r.Evidence), func(f Finding) bool { return slices.Contains(about, f.Field) })
	// Out of their block, labels such as "IT" or "Manager" do not say what they are.
	prefixes := map[string]string{"company_size_employees": "Company size: ", "seniority": "Seniority: ", "job_function": "Job function: ", industry: "Industry: ", "education_level": "Education: "}
	for i, f := range findings {
		findings[i].Label = prefixes[f.Field] + f.Label
	}
	return findings
}

// Legacy returns the same findings with labels in place of codes.
func (r Result) Legacy() Result {
	legacy := arrange(r.Evidence, func(f Finding) string { return f.Label })
	legacy.Personas = r.Personas
	legacy.Demographics.Confidence, legacy.B2B.Confidence = r.Demographics.Confidence, r.B2B.Confidence
	legacy.Interests.Confidence, legacy.PurchaseIntent.Confidence = r.Interests.Confidence, r.PurchaseIntent.Confidence
	for i := range legacy.Evidence {
		legacy.Evidence[i].Code = ""
	}
	return legacy
}

// arrange puts each finding, as write spells it, into its field.
func arrange(findings []Finding, write func(Finding) string) Result {
	many := func(field string) []string {
		values := []string{}
		for _, f := range findings {
			if f.Field == field {
				values = append(values, write(f))
			}
		}
		return values
	}
	one := func(field string) *string {
		if values := many(field); len(values) > 0 {
			return &values[0]
		}
		return nil
	}
	return Result{
		VocabularyVersion: VocabularyVersion,
		AudienceType:      one(audienceType),
		Demographics: Demographics{
			AgeBracket: many("age_bracket"), GenderSkew: one(genderSkew), IncomeLevel: one("income_level"),
			EducationLevel: one("education_level"), LifeStage: many("life_stage"), HouseholdComposition: one("household_composition"),
			EmploymentStatus: one("employment_status"), HomeOwnership: one("home_ownership"), Urbanicity: one("urbanicity"),
		},
		B2B:            B2B{CompanySize: one("company_size_employees"), Seniority: many("seniority"), JobFunction: many("job_function"), Industry: many(industry)},
		Interests:      Interests{Tier1: many(interests), Tier2: many(subInterests)},
		PurchaseIntent: PurchaseIntent{Codes: many(intent)},
		ContentContext: ContentContext{ContentType: one("content_type"), ReadingLevel: one("reading_level"), PriceSignals: one("price_signals")},
		Evidence:       append([]Finding{}, findings...),
	}
}
